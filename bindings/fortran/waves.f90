! The Helmholtz equation. Every rank gives and gets whole arrays. A model has the shape (nz, nx) or
! (nz, ny, nx). Points are columns of (x, z) or (x, y, z), as the spacing and the origin are.
module lytikos_waves
  use lytikos_outcome
  use mpi_f08, only: MPI_Comm
  implicit none
  private
  public :: lytikos_helmholtz_create, lytikos_helmholtz_destroy, lytikos_helmholtz_solve, &
    lytikos_helmholtz_gradient, lytikos_helmholtz_set_values, lytikos_helmholtz_error_estimate

  integer, parameter :: dp = c_double

  type, public :: lytikos_model
    private
    integer, allocatable :: extents(:)
    real(dp), allocatable :: spacing(:), origin(:), values(:), density(:), quality(:)
    integer(c_int) :: holds_indices = 0
    logical :: shapes_agree = .true.
  end type

  type, public :: lytikos_helmholtz
    private
    type(c_ptr) :: handle = c_null_ptr
    integer :: axes = 0
    ! nz, ny and nx. In 2D, ny is 1.
    integer :: extents(3) = 0
  end type

  type, bind(c) :: c_model
    integer(c_int) :: axes = 0
    integer(c_int64_t) :: nodes(3) = 0
    real(dp) :: spacing(3) = 0, origin(3) = 0
    type(c_ptr) :: values = c_null_ptr
    integer(c_int) :: holds_indices = 0
    type(c_ptr) :: density = c_null_ptr, quality = c_null_ptr
  end type

  type, bind(c) :: c_survey
    integer(c_int64_t) :: shots
    type(c_ptr) :: sources = c_null_ptr
    integer(c_int64_t) :: listeners = 0
    type(c_ptr) :: receivers = c_null_ptr
    integer(c_int) :: plane_waves = 0
  end type

  interface lytikos_model
    module procedure model_2d, model_3d
  end interface
  interface lytikos_helmholtz_create
    module procedure waves_of_integer, waves_of_comm
  end interface
  interface lytikos_helmholtz_set_values
    module procedure set_values_2d, set_values_3d
  end interface

  interface
    integer(c_int) function c_create(comm, model, frequency, options, waves) &
        bind(c, name="lytikos_f_helmholtz_create")
      import
      integer(c_int), value :: comm
      type(c_model) :: model
      real(dp), value :: frequency
      character(kind=c_char), intent(in) :: options(*)
      type(c_ptr), intent(out) :: waves
    end function

    subroutine c_destroy(waves) bind(c, name="lytikos_helmholtz_destroy")
      import
      type(c_ptr), value :: waves
    end subroutine

    integer(c_int) function c_solve(waves, survey, data, fields) &
        bind(c, name="lytikos_helmholtz_solve")
      import
      type(c_ptr), value :: waves, data, fields
      type(c_survey) :: survey
    end function

    integer(c_int) function c_gradient(waves, survey, observed, misfit, gradient) &
        bind(c, name="lytikos_helmholtz_gradient")
      import
      type(c_ptr), value :: waves
      type(c_survey) :: survey
      complex(dp), intent(in) :: observed(*)
      real(dp), intent(out) :: misfit, gradient(*)
    end function

    real(dp) function c_error_estimate(waves) bind(c, name="lytikos_helmholtz_error_estimate")
      import
      type(c_ptr), value :: waves
    end function

    integer(c_int) function c_set_values(waves, values) bind(c, name="lytikos_helmholtz_set_values")
      import
      type(c_ptr), value :: waves
      real(dp), intent(in) :: values(*)
    end function
  end interface

contains

  function model_2d(values, spacing, origin, density, quality, holds_indices) result(model)
    real(dp), intent(in) :: values(:, :)
    real(dp), intent(in), optional :: density(:, :), quality(:, :)
    include "model.inc"
  end function

  function model_3d(values, spacing, origin, density, quality, holds_indices) result(model)
    real(dp), intent(in) :: values(:, :, :)
    real(dp), intent(in), optional :: density(:, :, :), quality(:, :, :)
    include "model.inc"
  end function

  ! The estimated relative error of the last solve or gradient, or NaN.
  real(dp) function lytikos_helmholtz_error_estimate(waves)
    type(lytikos_helmholtz), intent(in) :: waves
    lytikos_helmholtz_error_estimate = c_error_estimate(waves%handle)
  end function

  subroutine waves_of_integer(comm, model, frequency, waves, options, status)
    integer, intent(in) :: comm
    type(lytikos_model), intent(in), target :: model
    real(dp), intent(in) :: frequency
    type(lytikos_helmholtz), intent(out) :: waves
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    type(c_model) :: c
    call require(model%shapes_agree, "the density and Q need the model's shape, and the spacing " &
                 // "and the origin a number for each of its axes")
    if (allocated(model%extents) .and. model%shapes_agree) then
      c%axes = size(model%extents)
      c%nodes(:c%axes) = model%extents(c%axes:1:-1)
      c%spacing(:c%axes) = model%spacing
      if (allocated(model%origin)) c%origin(:c%axes) = model%origin
      c%values = address(model%values)
      if (allocated(model%density)) c%density = address(model%density)
      if (allocated(model%quality)) c%quality = address(model%quality)
      c%holds_indices = model%holds_indices
      waves%axes = c%axes
      waves%extents = [model%extents(1), merge(model%extents(2), 1, c%axes == 3), int(c%nodes(1))]
    end if
    call conclude(c_create(comm, c, frequency, c_text(options), waves%handle), status)
  end subroutine

  subroutine waves_of_comm(comm, model, frequency, waves, options, status)
    type(MPI_Comm), intent(in) :: comm
    type(lytikos_model), intent(in) :: model
    real(dp), intent(in) :: frequency
    type(lytikos_helmholtz), intent(out) :: waves
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call waves_of_integer(comm%MPI_VAL, model, frequency, waves, options, status)
  end subroutine

  subroutine lytikos_helmholtz_destroy(waves)
    type(lytikos_helmholtz), intent(inout) :: waves
    call c_destroy(waves%handle)
    waves%handle = c_null_ptr
  end subroutine

  ! It allocates data(receivers, shots) and fields(nz, ny, nx, shots), if they are asked for.
  subroutine lytikos_helmholtz_solve(waves, sources, receivers, data, fields, plane_waves, status)
    type(lytikos_helmholtz), intent(in) :: waves
    real(dp), intent(in) :: sources(:, :)
    real(dp), intent(in), optional :: receivers(:, :)
    complex(dp), allocatable, target, intent(out), optional :: data(:, :), fields(:, :, :, :)
    logical, intent(in), optional :: plane_waves
    integer, intent(out), optional :: status
    real(dp), allocatable, target :: points(:)
    type(c_survey) :: survey
    type(c_ptr) :: to_data, to_fields
    integer :: fault
    call pack_survey(waves, sources, receivers, plane_waves, points, survey)
    to_data = c_null_ptr
    to_fields = c_null_ptr
    if (present(data)) then
      allocate (data(survey%listeners, survey%shots))
      if (min(survey%listeners, survey%shots) > 0) to_data = c_loc(data)
    end if
    if (present(fields)) then
      allocate (fields(waves%extents(1), waves%extents(2), waves%extents(3), survey%shots), stat=fault)
      call require(fault == 0, "the fields of so many shots do not fit in memory")
      if (fault == 0 .and. survey%shots > 0) to_fields = c_loc(fields)
    end if
    call conclude(c_solve(waves%handle, survey, to_data, to_fields), status)
  end subroutine

  ! It allocates gradient(nz, ny, nx).
  subroutine lytikos_helmholtz_gradient(waves, sources, receivers, observed, misfit, gradient, &
                                        plane_waves, status)
    type(lytikos_helmholtz), intent(in) :: waves
    real(dp), intent(in) :: sources(:, :), receivers(:, :)
    complex(dp), intent(in) :: observed(:, :)
    real(dp), intent(out) :: misfit
    real(dp), allocatable, intent(out) :: gradient(:, :, :)
    logical, intent(in), optional :: plane_waves
    integer, intent(out), optional :: status
    real(dp), allocatable, target :: points(:)
    type(c_survey) :: survey
    call require(all(shape(observed) == [size(receivers, 2), size(sources, 2)]), &
                 "the observed data need the shape (receivers, shots)")
    call pack_survey(waves, sources, receivers, plane_waves, points, survey)
    allocate (gradient(waves%extents(1), waves%extents(2), waves%extents(3)))
    call conclude(c_gradient(waves%handle, survey, observed, misfit, gradient), status)
  end subroutine

  subroutine set_values_2d(waves, values, status)
    type(lytikos_helmholtz), intent(in) :: waves
    real(dp), intent(in) :: values(:, :)
    integer, intent(out), optional :: status
    call set_values_3d(waves, reshape(values, [size(values, 1), 1, size(values, 2)]), status)
  end subroutine

  subroutine set_values_3d(waves, values, status)
    type(lytikos_helmholtz), intent(in) :: waves
    real(dp), intent(in) :: values(:, :, :)
    integer, intent(out), optional :: status
    call require(all(shape(values) == waves%extents), "the values need the model's shape")
    call conclude(c_set_values(waves%handle, values), status)
  end subroutine

  ! The survey points into `points`, since the caller's arrays may have gaps.
  subroutine pack_survey(waves, sources, receivers, plane_waves, points, survey)
    type(lytikos_helmholtz), intent(in) :: waves
    real(dp), intent(in) :: sources(:, :)
    real(dp), intent(in), optional :: receivers(:, :)
    logical, intent(in), optional :: plane_waves
    real(dp), allocatable, target, intent(out) :: points(:)
    type(c_survey), intent(out) :: survey
    character(*), parameter :: complaint = " need a column of coordinates for each point"
    call require(size(sources, 1) == waves%axes, "the sources" // complaint)
    points = pack(sources, .true.)
    survey = c_survey(size(sources, 2), plane_waves=c_flag(plane_waves))
    if (present(receivers)) then
      call require(size(receivers, 1) == waves%axes, "the receivers" // complaint)
      points = [points, pack(receivers, .true.)]
      survey%listeners = size(receivers, 2)
      survey%receivers = address(points(size(sources) + 1:))
    end if
    survey%sources = address(points)
  end subroutine

  type(c_ptr) function address(array)
    real(dp), pointer, intent(in) :: array(:)
    address = c_null_ptr
    if (size(array, kind=c_int64_t) > 0) address = c_loc(array(lbound(array, 1)))
  end function

end module

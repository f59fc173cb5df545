! Grids of ranks, and the caller's block-cyclic arrays on them.
module lytikos_layout
  use lytikos_outcome
  use mpi_f08, only: MPI_Comm
  implicit none

  integer, parameter :: LYTIKOS_ROWS = 0, LYTIKOS_COLUMNS = 1
  integer, parameter, private :: FLOAT = 0, DOUBLE = 1, COMPLEX_FLOAT = 2, COMPLEX_DOUBLE = 3

  type :: lytikos_grid
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: c_matrix
    integer(c_int) :: scalar = 0
    integer(c_int64_t) :: rows = 0, columns = 0, block = 0
    type(c_ptr) :: local = c_null_ptr
    integer(c_int64_t) :: stride = 0
    integer(c_int) :: first_row = 0, first_column = 0, on_device = 0
  end type

  type :: lytikos_matrix
    type(lytikos_grid) :: grid
    type(c_matrix) :: c
    logical :: has_room = .true.
  end type

  interface lytikos_grid_create
    module procedure grid_of_integer, grid_of_comm
  end interface

  ! `local` is a contiguous target, which holds this rank's entries column by column. In a matrix
  ! the stride is the first extent, and in a vector by default the number of local rows.
  interface lytikos_describe
    module procedure s1, s2, d1, d2, c1, c2, z1, z2
  end interface

  ! Each is spelt out, since gfortran 12 drops `value` from an abstract interface.
  interface
    integer(c_int64_t) function c_local_size(grid, axis, number, block, first) &
        bind(c, name="lytikos_local_size")
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis, first
      integer(c_int64_t), value :: number, block
    end function

    integer(c_int64_t) function c_global_index(grid, axis, number, block, first) &
        bind(c, name="lytikos_global_index")
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: axis, first
      integer(c_int64_t), value :: number, block
    end function

    integer(c_int) function c_grid_create(comm, rows, columns, options, grid) &
        bind(c, name="lytikos_f_grid_create")
      import
      integer(c_int), value :: comm, rows, columns
      character(kind=c_char), intent(in) :: options(*)
      type(c_ptr), intent(out) :: grid
    end function

    subroutine c_grid_destroy(grid) bind(c, name="lytikos_grid_destroy")
      import
      type(c_ptr), value :: grid
    end subroutine
  end interface

contains

  subroutine grid_of_integer(comm, grid, rows, columns, options, status)
    integer, intent(in) :: comm
    type(lytikos_grid), intent(out) :: grid
    integer, intent(in), optional :: rows, columns
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(c_grid_create(comm, or_zero(rows), or_zero(columns), c_text(options), &
                                grid%handle), status)
  end subroutine

  subroutine grid_of_comm(comm, grid, rows, columns, options, status)
    type(MPI_Comm), intent(in) :: comm
    type(lytikos_grid), intent(out) :: grid
    integer, intent(in), optional :: rows, columns
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call grid_of_integer(comm%MPI_VAL, grid, rows, columns, options, status)
  end subroutine

  subroutine lytikos_grid_destroy(grid)
    type(lytikos_grid), intent(inout) :: grid
    call c_grid_destroy(grid%handle)
    grid%handle = c_null_ptr
  end subroutine

  integer function lytikos_local_size(grid, axis, total, block, first)
    type(lytikos_grid), intent(in) :: grid
    integer, intent(in) :: axis, total, block
    integer, intent(in), optional :: first
    lytikos_local_size = int(c_local_size(grid%handle, axis, int(total, c_int64_t), &
                                          int(block, c_int64_t), or_zero(first)))
  end function

  ! Both indices count from 1. Nonsense gives 0.
  integer function lytikos_global_index(grid, axis, local, block, first)
    type(lytikos_grid), intent(in) :: grid
    integer, intent(in) :: axis, local, block
    integer, intent(in), optional :: first
    lytikos_global_index = 1 + int(c_global_index(grid%handle, axis, int(local - 1, c_int64_t), &
                                                  int(block, c_int64_t), or_zero(first)))
  end function

  subroutine measure(matrix, extents)
    type(lytikos_matrix), intent(inout) :: matrix
    integer(c_int64_t), intent(in) :: extents(:)
    integer(c_int64_t) :: rows, columns
    associate (a => matrix%c, grid => matrix%grid%handle)
      rows = c_local_size(grid, LYTIKOS_ROWS, a%rows, a%block, a%first_row)
      columns = c_local_size(grid, LYTIKOS_COLUMNS, a%columns, a%block, a%first_column)
      if (a%stride == 0) a%stride = merge(extents(1), rows, size(extents) == 2)
      matrix%has_room = min(rows, columns) <= 0 .or. &
                        product(extents) >= a%stride * (columns - 1) + rows
    end associate
  end subroutine

  ! The descriptor, for the next call of C.
  type(c_matrix) function checked(matrix)
    type(lytikos_matrix), intent(in) :: matrix
    call require(matrix%has_room, "the local array is too small for its part of the matrix")
    checked = matrix%c
  end function

  function s1(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    real(c_float), pointer, contiguous, intent(in) :: local(:)
    integer, parameter :: scalar = FLOAT
    include "describe.inc"
  end function

  function s2(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    real(c_float), pointer, contiguous, intent(in) :: local(:, :)
    integer, parameter :: scalar = FLOAT
    include "describe.inc"
  end function

  function d1(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    real(c_double), pointer, contiguous, intent(in) :: local(:)
    integer, parameter :: scalar = DOUBLE
    include "describe.inc"
  end function

  function d2(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    real(c_double), pointer, contiguous, intent(in) :: local(:, :)
    integer, parameter :: scalar = DOUBLE
    include "describe.inc"
  end function

  function c1(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    complex(c_float), pointer, contiguous, intent(in) :: local(:)
    integer, parameter :: scalar = COMPLEX_FLOAT
    include "describe.inc"
  end function

  function c2(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    complex(c_float), pointer, contiguous, intent(in) :: local(:, :)
    integer, parameter :: scalar = COMPLEX_FLOAT
    include "describe.inc"
  end function

  function z1(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    complex(c_double), pointer, contiguous, intent(in) :: local(:)
    integer, parameter :: scalar = COMPLEX_DOUBLE
    include "describe.inc"
  end function

  function z2(grid, local, rows, columns, block, stride, first_row, first_column, on_device) &
      result(matrix)
    complex(c_double), pointer, contiguous, intent(in) :: local(:, :)
    integer, parameter :: scalar = COMPLEX_DOUBLE
    include "describe.inc"
  end function

end module

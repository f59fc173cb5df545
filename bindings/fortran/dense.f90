! LU, Cholesky and LDLT, in the memory that a lytikos_matrix describes.
module lytikos_dense
  use lytikos_outcome
  use lytikos_layout
  implicit none
  private
  public :: lytikos_lu, lytikos_cholesky, lytikos_ldlt, lytikos_factor_destroy, lytikos_solve, &
    lytikos_inverse, lytikos_log_determinant, lytikos_reciprocal_condition, lytikos_inertia

  integer, parameter, public :: LYTIKOS_PLAIN = 0, LYTIKOS_TRANSPOSE = 1, LYTIKOS_ADJOINT = 2

  type, public :: lytikos_factor
    private
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface
    integer(c_int) function c_lu(grid, a, options, factor) &
        bind(c, name="lytikos_lu")
      import
      type(c_ptr), value :: grid
      type(c_matrix) :: a
      character(kind=c_char), intent(in) :: options(*)
      type(c_ptr), intent(out) :: factor
    end function

    integer(c_int) function c_cholesky(grid, a, options, factor) &
        bind(c, name="lytikos_cholesky")
      import
      type(c_ptr), value :: grid
      type(c_matrix) :: a
      character(kind=c_char), intent(in) :: options(*)
      type(c_ptr), intent(out) :: factor
    end function

    integer(c_int) function c_ldlt(grid, a, options, factor) &
        bind(c, name="lytikos_ldlt")
      import
      type(c_ptr), value :: grid
      type(c_matrix) :: a
      character(kind=c_char), intent(in) :: options(*)
      type(c_ptr), intent(out) :: factor
    end function

    integer(c_int) function c_inertia(factor, counts) bind(c, name="lytikos_inertia")
      import
      type(c_ptr), value :: factor
      integer(c_int64_t), intent(out) :: counts(3)
    end function

    integer(c_int) function c_log_determinant(factor, number) &
        bind(c, name="lytikos_log_determinant")
      import
      type(c_ptr), value :: factor
      real(c_double), intent(out) :: number
    end function

    integer(c_int) function c_reciprocal_condition(factor, number) &
        bind(c, name="lytikos_reciprocal_condition")
      import
      type(c_ptr), value :: factor
      real(c_double), intent(out) :: number
    end function

    subroutine c_factor_destroy(factor) bind(c, name="lytikos_factor_destroy")
      import
      type(c_ptr), value :: factor
    end subroutine

    integer(c_int) function c_solve(factor, op, b) bind(c, name="lytikos_solve")
      import
      type(c_ptr), value :: factor
      integer(c_int), value :: op
      type(c_matrix) :: b
    end function

    integer(c_int) function c_inverse(factor, inverse) bind(c, name="lytikos_inverse")
      import
      type(c_ptr), value :: factor
      type(c_matrix) :: inverse
    end function
  end interface

contains

  subroutine lytikos_lu(a, factor, options, status)
    type(lytikos_matrix), intent(in) :: a
    type(lytikos_factor), intent(out) :: factor
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(c_lu(a%grid%handle, checked(a), c_text(options), factor%handle), status)
  end subroutine

  subroutine lytikos_cholesky(a, factor, options, status)
    type(lytikos_matrix), intent(in) :: a
    type(lytikos_factor), intent(out) :: factor
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(c_cholesky(a%grid%handle, checked(a), c_text(options), factor%handle), status)
  end subroutine

  subroutine lytikos_ldlt(a, factor, options, status)
    type(lytikos_matrix), intent(in) :: a
    type(lytikos_factor), intent(out) :: factor
    character(*), intent(in), optional :: options
    integer, intent(out), optional :: status
    call conclude(c_ldlt(a%grid%handle, checked(a), c_text(options), factor%handle), status)
  end subroutine

  subroutine lytikos_factor_destroy(factor)
    type(lytikos_factor), intent(inout) :: factor
    call c_factor_destroy(factor%handle)
    factor%handle = c_null_ptr
  end subroutine

  subroutine lytikos_solve(factor, b, op, status)
    type(lytikos_factor), intent(in) :: factor
    type(lytikos_matrix), intent(in) :: b
    integer, intent(in), optional :: op
    integer, intent(out), optional :: status
    call conclude(c_solve(factor%handle, or_zero(op), checked(b)), status)
  end subroutine

  subroutine lytikos_inverse(factor, inverse, status)
    type(lytikos_factor), intent(in) :: factor
    type(lytikos_matrix), intent(in) :: inverse
    integer, intent(out), optional :: status
    call conclude(c_inverse(factor%handle, checked(inverse)), status)
  end subroutine

  subroutine lytikos_log_determinant(factor, number, status)
    type(lytikos_factor), intent(in) :: factor
    real(c_double), intent(out) :: number
    integer, intent(out), optional :: status
    call conclude(c_log_determinant(factor%handle, number), status)
  end subroutine

  subroutine lytikos_reciprocal_condition(factor, number, status)
    type(lytikos_factor), intent(in) :: factor
    real(c_double), intent(out) :: number
    integer, intent(out), optional :: status
    call conclude(c_reciprocal_condition(factor%handle, number), status)
  end subroutine

  subroutine lytikos_inertia(factor, counts, status)
    type(lytikos_factor), intent(in) :: factor
    integer, intent(out) :: counts(3)
    integer, intent(out), optional :: status
    integer(c_int64_t) :: wide(3)
    wide = 0
    call conclude(c_inertia(factor%handle, wide), status)
    counts = int(wide)
  end subroutine

end module

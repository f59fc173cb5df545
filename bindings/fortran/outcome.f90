! Statuses and messages, and what the other modules need to call C.
module lytikos_outcome
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none

  integer, parameter :: LYTIKOS_OK = 0, LYTIKOS_SINGULAR = 1, LYTIKOS_NOT_POSITIVE_DEFINITE = 2, &
    LYTIKOS_NOT_FINITE = 3, LYTIKOS_BREAKDOWN = 4, LYTIKOS_NOT_CONVERGED = 5, &
    LYTIKOS_INACCURATE = 6, LYTIKOS_INVALID_ARGUMENT = -1, LYTIKOS_OUT_OF_MEMORY = -2, &
    LYTIKOS_ERROR = -3

  interface
    type(c_ptr) function c_message() bind(c, name="lytikos_message")
      import
    end function

    subroutine c_complain(complaint) bind(c, name="lytikos_f_complain")
      import
      character(kind=c_char), intent(in) :: complaint(*)
    end subroutine

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! Why the last call failed, or else its warnings.
  function lytikos_message() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_message(), letters, [strlen(c_message())])
    allocate (character(size(letters)) :: message)
    if (size(letters) > 0) message = transfer(letters, message)
  end function

  subroutine conclude(code, status)
    integer(c_int), intent(in) :: code
    integer, intent(out), optional :: status
    character(:), allocatable :: message
    if (present(status)) then
      status = code
      return
    end if
    message = lytikos_message()
    if (len(message) > 0) write (error_unit, "(2a)") "lytikos: ", message
    if (code /= LYTIKOS_OK) error stop 1
  end subroutine

  ! Unless the condition holds, the next call of C fails on all ranks.
  subroutine require(condition, complaint)
    logical, intent(in) :: condition
    character(*), intent(in) :: complaint
    if (.not. condition) call c_complain(complaint // c_null_char)
  end subroutine

  function c_text(text)
    character(*), intent(in), optional :: text
    character(:), allocatable :: c_text
    c_text = c_null_char
    if (present(text)) c_text = text // c_null_char
  end function

  integer(c_int) function or_zero(number)
    integer, intent(in), optional :: number
    or_zero = 0
    if (present(number)) or_zero = number
  end function

  integer(c_int) function c_flag(flag)
    logical, intent(in), optional :: flag
    c_flag = 0
    if (present(flag)) c_flag = merge(1, 0, flag)
  end function

end module

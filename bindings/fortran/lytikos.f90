! Lytikos for Fortran 2008, over the calls of lytikos.h, which has their details.
!
! Each call with a communicator or a handle is collective. A communicator may be that of `mpi` or of
! `mpi_f08`. A call without its optional `status` prints its warnings, and stops the program if it
! fails.
module lytikos
  use lytikos_outcome, only: lytikos_message, LYTIKOS_OK, LYTIKOS_SINGULAR, &
    LYTIKOS_NOT_POSITIVE_DEFINITE, LYTIKOS_NOT_FINITE, LYTIKOS_BREAKDOWN, LYTIKOS_NOT_CONVERGED, &
    LYTIKOS_INACCURATE, LYTIKOS_INVALID_ARGUMENT, LYTIKOS_OUT_OF_MEMORY, LYTIKOS_ERROR
  use lytikos_layout, only: lytikos_grid, lytikos_grid_create, lytikos_grid_destroy, &
    lytikos_local_size, lytikos_global_index, lytikos_matrix, lytikos_describe, LYTIKOS_ROWS, &
    LYTIKOS_COLUMNS
  use lytikos_dense
  use lytikos_waves
  implicit none
end module

! Solves a dense system in block-cyclic memory, and finds the field of a point source.
program solve
  use mpi_f08
  use lytikos
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp) :: errors(2)

  call MPI_Init()
  errors = [dense_error(), wave_error()]
  print "(a, 2es9.1)", "errors:", errors
  call MPI_Finalize()
  if (.not. all(errors < [1d-10, 1d-2])) error stop 1

contains

  ! The solution is all ones. It returns the largest error on this rank.
  real(dp) function dense_error()
    integer, parameter :: n = 300, block = 32
    type(lytikos_grid) :: grid
    type(lytikos_factor) :: factor
    real(dp), allocatable, target :: a(:, :), x(:)
    integer :: i, j, row

    call lytikos_grid_create(MPI_COMM_WORLD, grid)
    allocate (a(lytikos_local_size(grid, LYTIKOS_ROWS, n, block), &
                lytikos_local_size(grid, LYTIKOS_COLUMNS, n, block)))
    allocate (x(size(a, 1)))
    do i = 1, size(a, 1)
      row = lytikos_global_index(grid, LYTIKOS_ROWS, i, block)
      do j = 1, size(a, 2)
        a(i, j) = merge(2d0, real(row, dp) / n, row == lytikos_global_index(grid, LYTIKOS_COLUMNS, j, block))
      end do
      x(i) = 2 + real(row, dp) / n * (n - 1)
    end do

    call lytikos_lu(lytikos_describe(grid, a, n, n, block), factor)
    call lytikos_solve(factor, lytikos_describe(grid, x, n, 1, block))
    call lytikos_factor_destroy(factor)

    dense_error = 0
    if (lytikos_local_size(grid, LYTIKOS_COLUMNS, 1, block) == 1) dense_error = maxval(abs(x - 1))
    call lytikos_grid_destroy(grid)
  end function

  ! In water, 100 m from the source, against exp(ikr) / 4 pi r.
  real(dp) function wave_error()
    real(dp), parameter :: pi = acos(-1d0)
    real(dp), allocatable :: speeds(:, :, :)
    real(dp) :: source(3, 1), receiver(3, 1)
    type(lytikos_helmholtz) :: waves
    complex(dp), allocatable :: heard(:, :)

    allocate (speeds(21, 21, 21), source=1500d0)
    source(:, 1) = [50, 100, 100]
    receiver(:, 1) = [150, 100, 100]

    call lytikos_helmholtz_create(MPI_COMM_WORLD, lytikos_model(speeds, [10d0, 10d0, 10d0]), 20d0, waves)
    call lytikos_helmholtz_solve(waves, source, receiver, heard)
    call lytikos_helmholtz_destroy(waves)

    wave_error = abs(heard(1, 1) * 400 * pi - exp((0, 2) * pi * 20 / 1500 * 100))
  end function

end program

! Each call of the Fortran module, on two ranks. With an argument, one fails without a status.
program calls
  use mpi
  use lytikos
  implicit none
  integer, parameter :: sp = kind(1.0), dp = kind(1d0)
  integer :: rank, status

  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  call dense()
  call waves_in_2d()
  call MPI_Finalize(status)
  print *, "passed"

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print *, "wrong: ", what, "; ", lytikos_message()
    error stop 2
  end subroutine

  subroutine expect_refused(cause)
    character(*), intent(in) :: cause
    character(:), allocatable :: message
    message = lytikos_message()
    call expect(status == LYTIKOS_INVALID_ARGUMENT .and. index(message, cause) > 0, cause)
  end subroutine

  ! Each rank has one row of [i, 2; 0, -4], the second rank the first.
  subroutine dense()
    type(lytikos_grid) :: grid
    type(lytikos_factor) :: factor
    complex(sp), target :: a(3, 2), b(1), inverse(2)
    real(dp), target :: negative(1, 2)
    real(dp), allocatable, target :: short(:)
    real(dp) :: figure

    call lytikos_grid_create(MPI_COMM_WORLD, grid, rows=2)
    call expect(lytikos_global_index(grid, LYTIKOS_ROWS, 1, 1, first=1) == 2 - rank, "index")
    a(1, :) = merge([(0, 1), (2, 0)], [(0, 0), (-4, 0)], rank == 1)
    b = merge((0, -1), (-2, 0), rank == 1)
    call lytikos_lu(lytikos_describe(grid, a, 2, 2, 1, first_row=1), factor, "pivoting=partial")
    call lytikos_solve(factor, lytikos_describe(grid, b, 2, 1, 1, first_row=1), LYTIKOS_ADJOINT)
    call expect(abs(b(1) - 1) < 1e-6, "solve")
    call lytikos_inverse(factor, lytikos_describe(grid, inverse, 2, 2, 1, first_row=1))
    call expect(abs(inverse(2) - merge((0, -0.5), (-0.25, 0), rank == 1)) < 1e-6, "inverse")
    call lytikos_log_determinant(factor, figure)
    call expect(abs(figure - log(4d0)) < 1d-6, "determinant")
    call lytikos_reciprocal_condition(factor, figure)
    call expect(figure > 0.16d0 .and. figure < 0.23d0, "condition")

    negative = -1
    call lytikos_solve(factor, lytikos_describe(grid, negative, 2, 1, 1, first_row=1), status=status)
    call expect_refused("scalar type")
    call lytikos_factor_destroy(factor)
    call lytikos_factor_destroy(factor)
    allocate (short(2 - rank))
    call lytikos_lu(lytikos_describe(grid, short, 2, 2, 1), factor, status=status)
    call expect_refused("too small")
    if (command_argument_count() > 0) call lytikos_cholesky(lytikos_describe(grid, negative, 2, 2, 1), factor)
    call lytikos_cholesky(lytikos_describe(grid, negative, 2, 2, 1), factor, status=status)
    call expect(status == LYTIKOS_NOT_POSITIVE_DEFINITE, "Cholesky")
    block
      integer :: counts(3)
      negative(1, :) = [rank, 1 - rank]
      call lytikos_ldlt(lytikos_describe(grid, negative, 2, 2, 1), factor)
      call lytikos_inertia(factor, counts)
      call expect(all(counts == [1, 0, 1]), "inertia")
      call lytikos_factor_destroy(factor)
    end block
    call lytikos_grid_destroy(grid)
  end subroutine

  subroutine waves_in_2d()
    real(dp), parameter :: pi = acos(-1d0), kr = 2 * pi * 15 / 1500 * 200
    real(dp) :: speeds(20, 30), points(3, 2), misfit
    real(dp), allocatable :: gradient(:, :, :)
    complex(dp), allocatable :: data(:, :), fields(:, :, :, :)
    type(lytikos_helmholtz) :: waves

    speeds = 2000
    points = reshape([1040, 50, -1, 1240, 50, -1], [3, 2])
    call lytikos_helmholtz_create(MPI_COMM_WORLD, lytikos_model(speeds, [10d0, 10d0], density=speeds(:, 2:)), &
                                  15d0, waves, status=status)
    call expect_refused("model's shape")
    call lytikos_helmholtz_create(MPI_COMM_WORLD, lytikos_model(speeds, [10d0, 10d0], origin=[1d3, 0d0]), 15d0, waves)
    call lytikos_helmholtz_set_values(waves, speeds - 500)
    call lytikos_helmholtz_solve(waves, points(:2, :1), points(:2, :), data, fields)
    call expect(abs(data(2, 1) / cmplx(-bessel_y0(kr), bessel_j0(kr), dp) * 4 - 1) < 0.01d0, "data")
    call expect(all(shape(fields) == [20, 1, 30, 1]), "shape of the fields")
    call expect(abs(fields(6, 1, 25, 1) / data(2, 1) - 1) < 1d-4, "fields")

    call lytikos_helmholtz_gradient(waves, points(:2, :1), points(:2, :), 2 * data, misfit, gradient)
    call expect(abs(misfit / sum(abs(data)**2) - 0.5d0) < 1d-5, "misfit")
    call expect(all(shape(gradient) == [20, 1, 30]) .and. abs(gradient(6, 1, 15)) > 0, "gradient")
    call lytikos_helmholtz_gradient(waves, points(:2, :1), points(:2, :), transpose(data), misfit, gradient, status=status)
    call expect_refused("(receivers, shots)")
    call lytikos_helmholtz_solve(waves, points, fields=fields, status=status)
    call expect_refused("a column of coordinates")
    call lytikos_helmholtz_set_values(waves, transpose(speeds), status)
    call expect_refused("model's shape")
    call lytikos_helmholtz_destroy(waves)
  end subroutine

end program

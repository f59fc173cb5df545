! A ScaLAPACK program that knows nothing of Lytikos. It solves (I + 1 1^T) x = (n + 1) 1.
program solve
  implicit none
  integer, parameter :: n = 1600, block = 64
  integer, external :: numroc
  integer :: rank, ranks, context, columns, info, desc_a(9), desc_b(9), pivots(n + block)
  double precision, allocatable :: a(:, :)
  double precision :: b(n)

  call blacs_pinfo(rank, ranks)
  call blacs_get(-1, 0, context)
  call blacs_gridinit(context, 'R', 1, ranks)
  columns = numroc(n, block, rank, 0, ranks)
  allocate (a(n, columns))
  call descinit(desc_a, n, n, block, block, 0, 0, context, n, info)
  call descinit(desc_b, n, 1, block, block, 0, 0, context, n, info)
  call pdlaset('A', n, n, 1d0, 2d0, a, 1, 1, desc_a)
  b = n + 1

  call pdgesv(n, 1, a, 1, 1, desc_a, pivots, b, 1, 1, desc_b, info)

  if (info /= 0 .or. (rank == 0 .and. maxval(abs(b - 1)) > 1d-8)) error stop 'wrong answer'
  call blacs_exit(0)
end program solve

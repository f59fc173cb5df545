! The rest of lytikos_describe, which is the same for each type and rank of `local`.
type(lytikos_grid), intent(in) :: grid
integer, intent(in) :: rows, columns, block
integer, intent(in), optional :: stride, first_row, first_column
logical, intent(in), optional :: on_device
type(lytikos_matrix) :: matrix

matrix%grid = grid
matrix%c = c_matrix(scalar, rows, columns, block, c_null_ptr, or_zero(stride), or_zero(first_row), &
                    or_zero(first_column), c_flag(on_device))
if (size(local, kind=c_int64_t) > 0) matrix%c%local = c_loc(local)
call measure(matrix, shape(local, c_int64_t))

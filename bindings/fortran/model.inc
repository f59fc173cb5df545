! The rest of lytikos_model, which is the same in 2D and 3D.
real(dp), intent(in) :: spacing(:)
real(dp), intent(in), optional :: origin(:)
logical, intent(in), optional :: holds_indices
type(lytikos_model) :: model

allocate (model%extents, source=shape(values))
model%values = pack(values, .true.)
model%spacing = spacing
model%holds_indices = c_flag(holds_indices)
model%shapes_agree = size(spacing) == size(model%extents)
if (present(origin)) then
  model%origin = origin
  if (size(origin) /= size(spacing)) model%shapes_agree = .false.
end if
if (present(density)) then
  model%density = pack(density, .true.)
  if (any(shape(density) /= model%extents)) model%shapes_agree = .false.
end if
if (present(quality)) then
  model%quality = pack(quality, .true.)
  if (any(shape(quality) /= model%extents)) model%shapes_agree = .false.
end if

#pragma once

#include "io/src/fields/colour_scale.hpp"

namespace lytikos::io {

/// Fills the box with a slice, whose outer nodes lie on its edges. A model shows its cells. A field
/// is interpolated, and is darker along the model's interfaces.
void paint_slice(const Drawing& drawing, const PixelBox& box, const Slice& slice,
                 SliceContent content, const ColourScale& scale);

}  // namespace lytikos::io

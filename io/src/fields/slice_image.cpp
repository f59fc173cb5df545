#include "io/src/fields/slice_image.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <new>

namespace lytikos::io {
namespace {

/// Gives a slice's values at the pixels of an image.
struct SliceSampler {
  const Slice& slice;
  int width, height;

  double column_at(int x) const {
    return std::min(x, width - 1) * (slice.across.nodes - 1.0) / (width - 1);
  }
  double row_at(int y) const {
    return std::min(y, height - 1) * (slice.down.nodes - 1.0) / (height - 1);
  }

  double field_at(int x, int y) const {
    const double column = column_at(x), row = row_at(y);
    const auto in_row = [&](double whole_row) {
      const double* values = &slice.field[std::llround(whole_row) * slice.across.nodes];
      const double before = values[static_cast<Index>(column)];
      return before + std::fmod(column, 1) * (values[std::llround(std::ceil(column))] - before);
    };
    const double above = in_row(std::floor(row));
    return above + std::fmod(row, 1) * (in_row(std::ceil(row)) - above);
  }

  double model_at(int x, int y) const {
    return slice.model[std::llround(row_at(y)) * slice.across.nodes + std::llround(column_at(x))];
  }

  bool is_on_interface(int x, int y) const {
    const auto jumps = [here = model_at(x, y)](double next) {
      return std::abs(next - here) > 0.04 * here;
    };
    return jumps(model_at(x + 1, y)) || jumps(model_at(x, y + 1));
  }
};

std::uint32_t cairo_pixel(const Colour& colour, double brightness) {
  std::uint32_t pixel = 0;
  for (const double channel : colour) pixel = pixel << 8 | std::lround(brightness * channel);
  return pixel;
}

}  // namespace

void paint_slice(const Drawing& drawing, const PixelBox& box, const Slice& slice,
                 SliceContent content, const ColourScale& scale) {
  const CairoSurface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, box.width, box.height),
                           cairo_surface_destroy);
  unsigned char* const bytes = cairo_image_surface_get_data(image.get());
  if (bytes == nullptr) throw std::bad_alloc();
  const int stride = cairo_image_surface_get_stride(image.get());
  const SliceSampler sampler{slice, box.width, box.height};
  for (int y = 0; y < box.height; ++y) {
    auto* const row = reinterpret_cast<std::uint32_t*>(bytes + y * stride);
    for (int x = 0; x < box.width; ++x) {
      row[x] = content == SliceContent::model
                   ? cairo_pixel(scale(sampler.model_at(x, y)), 1)
                   : cairo_pixel(scale(sampler.field_at(x, y)),
                                 sampler.is_on_interface(x, y) ? 0.55 : 1);
    }
  }
  cairo_surface_mark_dirty(image.get());
  cairo_set_source_surface(drawing.cairo(), image.get(), box.left, box.top);
  cairo_rectangle(drawing.cairo(), box.left, box.top, box.width, box.height);
  cairo_fill(drawing.cairo());
}

}  // namespace lytikos::io

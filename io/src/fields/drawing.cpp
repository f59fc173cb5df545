#include "io/src/fields/drawing.hpp"

#include <cmath>
#include <new>

#include <lytikos/core/error.hpp>

namespace lytikos::io {
namespace {

/// Fontconfig takes the nearest font where this one is not installed.
void select_font(cairo_t* cairo, cairo_font_weight_t weight) {
  cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, weight);
}

void check_cairo(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw Error(std::string("Cairo cannot draw the picture: ") + cairo_status_to_string(status));
}

cairo_status_t append_to_string(void* string, const unsigned char* bytes, unsigned count) {
  try {
    static_cast<std::string*>(string)->append(bytes, bytes + count);
    return CAIRO_STATUS_SUCCESS;
  } catch (const std::bad_alloc&) {
    return CAIRO_STATUS_NO_MEMORY;
  }
}

}  // namespace

Drawing::Drawing()
    : record_(cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, nullptr),
              cairo_surface_destroy),
      cairo_(cairo_create(record_.get()), cairo_destroy) {
  select_font(cairo(), CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo(), font_size);
  cairo_set_line_join(cairo(), CAIRO_LINE_JOIN_ROUND);
  // A file must not have the coloured fringes that suit one screen.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  cairo_set_font_options(cairo(), options);
  cairo_font_options_destroy(options);
}

void Drawing::use(const Colour& colour) const {
  cairo_set_source_rgb(cairo(), colour[0] / 255, colour[1] / 255, colour[2] / 255);
}

void Drawing::line(double x, double y, double to_x, double to_y, double width,
                   const Colour& colour) const {
  use(colour);
  cairo_set_line_width(cairo(), width);
  cairo_move_to(cairo(), x, y);
  cairo_line_to(cairo(), to_x, to_y);
  cairo_stroke(cairo());
}

void Drawing::frame(const PixelBox& box) const {
  use(ink);
  cairo_set_line_width(cairo(), 1);
  cairo_rectangle(cairo(), box.left - 0.5, box.top - 0.5, box.width + 1, box.height + 1);
  cairo_stroke(cairo());
}

void Drawing::text(double x, double y, Anchor anchor, const std::string& letters,
                   TextStyle style) const {
  constexpr double height_of_digits = 0.73 * font_size, quarter_turn = 1.5707963267948966;
  cairo_save(cairo());
  use(ink);
  cairo_translate(cairo(), std::round(x), std::round(y));
  if (style == TextStyle::heading) select_font(cairo(), CAIRO_FONT_WEIGHT_BOLD);
  if (style == TextStyle::upward) cairo_rotate(cairo(), -quarter_turn);
  cairo_move_to(cairo(), std::round(-anchor.across * width_of(letters)),
                std::round((1 - anchor.down) * height_of_digits));
  cairo_show_text(cairo(), letters.c_str());
  cairo_new_path(cairo());
  cairo_restore(cairo());
}

int Drawing::width_of(const std::string& letters) const {
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo(), letters.c_str(), &extents);
  return static_cast<int>(std::ceil(extents.x_advance));
}

std::string Drawing::png() const {
  constexpr int margin = 18;
  check_cairo(cairo_status(cairo()));
  double left = 0, top = 0, width = 0, height = 0;
  cairo_recording_surface_ink_extents(record_.get(), &left, &top, &width, &height);
  const CairoSurface image(
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(width) + 2 * margin,
                                 static_cast<int>(height) + 2 * margin),
      cairo_surface_destroy);
  const decltype(cairo_) page(cairo_create(image.get()), cairo_destroy);
  cairo_set_source_rgb(page.get(), 1, 1, 1);
  cairo_paint(page.get());
  cairo_set_source_surface(page.get(), record_.get(), margin - std::floor(left),
                           margin - std::floor(top));
  cairo_paint(page.get());
  check_cairo(cairo_status(page.get()));
  std::string bytes;
  check_cairo(cairo_surface_write_to_png_stream(image.get(), append_to_string, &bytes));
  return bytes;
}

}  // namespace lytikos::io

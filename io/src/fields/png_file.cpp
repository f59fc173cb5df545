#include <png.h>

#include <lytikos/core/error.hpp>

#include "io/src/fields/canvas.hpp"

namespace lytikos::io {

void Canvas::save_png(const std::string& path) const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB;
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels_.data(), 0, nullptr) == 0) {
    throw InvalidArgument("cannot write " + path + ": " + image.message);
  }
}

}  // namespace lytikos::io

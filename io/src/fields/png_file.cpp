#include <png.h>

#include <lytikos/core/error.hpp>

#include "io/src/fields/canvas.hpp"

namespace lytikos::io {

std::string Canvas::png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
    throw Error(std::string("libpng failed: ") + image.message);
  }
  return bytes.erase(size);
}

}  // namespace lytikos::io

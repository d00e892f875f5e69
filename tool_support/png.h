// Saves a picture. A program that includes this links PNG::PNG itself, so that the others need no libpng.
#pragma once

#include <png.h>

#include <cstdint>
#include <span>

#include "support/error.h"

namespace scoria {

inline void write_png(const char* path, uint32_t width, std::span<const uint32_t> rgba) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = width,
                  .height = static_cast<uint32_t>(rgba.size() / width),
                  .format = PNG_FORMAT_RGBA};
  if (!png_image_write_to_file(&image, path, 0, rgba.data(), 0, nullptr)) {
    fail(ErrorKind::invalid_input, "cannot write {}: {}", path, image.message);
  }
}

}  // namespace scoria

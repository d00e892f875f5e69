// An image instruction's operands by name, each 32 bits wide.
#pragma once

#include "ir/image.h"
#include "spirv_to_ir/context.h"

namespace scoria::spirv {

struct ImageAccess {
  ir::ImageOperation operation;
  ir::Value image = nullptr;
  ir::Value sampler = nullptr;
  Scalars place;  // The coordinates, then the layer.
  Scalars reference;
  Scalars level;  // 0 if it is needed and empty, as is the sample.
  Scalars gradient_x;
  Scalars gradient_y;
  Scalars min_level;
  Scalars offset;
  Scalars sample;
  Scalars texel;  // For an atomic, the value and any comparand. Missing components of a store are 0.
};

// Emits the image_read, image_write or image_atomic that the action calls for.
ir::Value emit_image_access(Context& context, const ImageAccess& access, ir::AtomicOp atomic = {});

}  // namespace scoria::spirv

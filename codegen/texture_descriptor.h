// What shaders that run on the host know of images and samplers. The rest is the texture unit's own.
#pragma once

#include <array>
#include <cstdint>

#include "ir/host_call.h"
#include "ir/image.h"

namespace scoria::codegen {

// An image instruction, as its call names it.
struct TextureRequest {
  ir::ImageOperation operation;
  uint8_t lanes = 0;
  uint8_t components = 0;  // A bit for each that the shader uses. The others' rows are left as they were.
  ir::AtomicOp atomic_op = {};
  uint8_t unused = 0;
};

// The start of an image view or a buffer view. Queries of size read it, and every other instruction calls `access`
// with the view, the sampler or null, a TextureRequest, and the instruction's extra operands as words.
struct TextureHeader {
  ir::HostFunction access = nullptr;
  std::array<uint32_t, 3> extent = {};  // Of the first level. The third is the depth or the layers.
  uint32_t level_count = 0;
  uint32_t samples = 0;
};

// Every kind of image, sampler and texel buffer has this descriptor. What it lacks is null.
struct TextureDescriptor {
  const TextureHeader* view = nullptr;
  const void* sampler = nullptr;
};

}  // namespace scoria::codegen

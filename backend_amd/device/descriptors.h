// The bytes of gfx1100's buffer, image and sampler descriptors, written and read back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "codegen/emulation.h"

namespace scoria::amd {

using BufferDescriptor = std::array<uint32_t, 4>;
using ImageDescriptor = std::array<uint32_t, 8>;
using SamplerDescriptor = std::array<uint32_t, 4>;

inline constexpr uint32_t border_color_slots = 4096;

BufferDescriptor encode_raw_buffer(codegen::MemoryRange buffer);
// Its elements are 16 bytes, and those of 32 indices lie side by side.
BufferDescriptor encode_attribute_ring(codegen::MemoryRange ring, uint32_t attributes);
// A buffer view's is a BufferDescriptor and then zeros. Throws Error if the hardware lacks the format.
ImageDescriptor encode_view(const codegen::ViewDescription& view);
SamplerDescriptor encode_sampler(const codegen::SamplerDescription& sampler);

bool is_buffer_format(VkFormat format);

struct DecodedImage {
  codegen::DecodedView view;
  bool has_integers = false;
};

// These throw Error for what the texture unit does not model. A null descriptor has no image.
std::optional<DecodedImage> decode_image(const ImageDescriptor& words);
codegen::SamplerDescription decode_sampler(const SamplerDescriptor& words, bool for_integers);

}  // namespace scoria::amd

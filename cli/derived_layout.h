// The pipeline layout for a shader that comes without one: just the bindings that it declares.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "codegen/backend.h"
#include "ir/layout.h"

namespace scoria::cli {

struct DescriptorCount {
  uint32_t count = 0;
  bool are_textures = false;  // Images, samplers or texel buffers.
};

// By set and binding.
using DescriptorCounts = std::map<std::pair<uint32_t, uint32_t>, DescriptorCount>;

// The count for an array whose length the shader does not state.
inline constexpr uint32_t open_descriptor_count = 1024;

// Packs each set as the driver does. Throws Error if no device could bind it.
std::vector<ir::BindingLayout> derive_layout(const DescriptorCounts& counts, const codegen::TargetInfo& target);

}  // namespace scoria::cli

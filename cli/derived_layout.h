// The pipeline layout for a shader that comes without one: just the bindings that it declares.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "codegen/backend.h"
#include "ir/layout.h"

namespace scoria::cli {

// From a set and a binding to the number of descriptors.
using DescriptorCounts = std::map<std::pair<uint32_t, uint32_t>, uint32_t>;

// The count for an array whose length the shader does not state.
inline constexpr uint32_t open_descriptor_count = 1024;

// Packs each set as the driver does. Throws Error if no device could bind it.
std::vector<ir::BindingLayout> derive_layout(const DescriptorCounts& counts, const codegen::TargetInfo& target);

}  // namespace scoria::cli

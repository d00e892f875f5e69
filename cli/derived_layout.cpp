#include "cli/derived_layout.h"

#include <array>

#include "support/bits.h"
#include "support/error.h"

namespace scoria::cli {

std::vector<ir::BindingLayout> derive_layout(const DescriptorCounts& counts, const codegen::TargetInfo& target) {
  std::array<uint64_t, ir::max_descriptor_sets> ends = {};
  std::vector<ir::BindingLayout> bindings;
  for (const auto& [name, descriptors] : counts) {
    const auto [count, are_textures] = descriptors;
    const uint32_t stride = are_textures ? target.texture_descriptor_size : target.buffer_descriptor_size;
    const auto [set, binding] = name;
    if (set >= ends.size()) fail(ErrorKind::over_limit, "set {} is past the last, {}", set, ends.size() - 1);
    ends[set] = align_up(ends[set], stride);
    const auto offset = static_cast<uint32_t>(ends[set]);
    bindings.push_back(
        {.set = set, .binding = binding, .table = set, .offset = offset, .stride = stride, .count = count});
    ends[set] += uint64_t{stride} * count;
    if (ends[set] >> ir::handle_table_shift) fail(ErrorKind::over_limit, "set {} has too many descriptors", set);
  }
  return bindings;
}

}  // namespace scoria::cli

#include "ir/passes/lower/variable_layout.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "ir/limits.h"
#include "support/error.h"

namespace scoria::ir {
namespace {

// The largest power of two that divides the size, up to a cache line.
uint32_t natural_alignment(const Variable& variable) {
  const uint32_t size = variable.size | 64;
  return size & -size;
}

// Returns the bytes used. Aliased blocks come first, on top of each other. The rest follow by falling natural
// alignment, so that arrays start on vector boundaries with no padding between them.
uint64_t lay_out_space(const Shader& shader, Space space, uint64_t end, std::vector<uint32_t>& offsets) {
  std::vector<uint32_t> order;
  for (uint32_t index = 0; index < shader.variables.size(); ++index) {
    const Variable& variable = shader.variables[index];
    if (variable.removed || variable.space != space) continue;
    if (variable.aliased) {
      end = std::max<uint64_t>(end, variable.size);
    } else {
      order.push_back(index);
    }
  }
  std::ranges::sort(order, {},
                    [&](uint32_t index) { return std::pair(~natural_alignment(shader.variables[index]), index); });
  for (const uint32_t index : order) {
    const Variable& variable = shader.variables[index];
    end = align_up(end, std::max(variable.alignment, 1U));
    offsets[index] = end;
    end += variable.size;
  }
  return align_up(end, 4U);
}

uint32_t checked_size(uint64_t size, uint32_t limit, std::string_view what) {
  if (size > limit) fail(ErrorKind::over_limit, "the shader needs {} bytes of {}; the limit is {}", size, what, limit);
  return size;
}

}  // namespace

std::vector<uint32_t> lay_out_variables(Shader& shader) {
  std::vector<uint32_t> offsets(shader.variables.size());
  ShaderInfo& info = shader.info;
  info.shared_size = checked_size(lay_out_space(shader, Space::shared, info.shared_size, offsets), limits::shared_bytes,
                                  "shared memory");
  info.private_size = checked_size(lay_out_space(shader, Space::private_, info.private_size, offsets),
                                   limits::private_bytes, "private memory for each invocation");
  return offsets;
}

}  // namespace scoria::ir

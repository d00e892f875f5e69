#include "ir/layout.h"

#include <algorithm>
#include <utility>

namespace scoria::ir {

const BindingLayout* find_binding(std::span<const BindingLayout> bindings, uint32_t set, uint32_t binding) {
  const auto name_of = [](const BindingLayout& layout) { return std::pair(layout.set, layout.binding); };
  const auto found = std::ranges::lower_bound(bindings, std::pair(set, binding), {}, name_of);
  return found != bindings.end() && name_of(*found) == std::pair(set, binding) ? &*found : nullptr;
}

}  // namespace scoria::ir

// SPIR-V can index only memory, so glslang copies a constant array into a variable before every look-up. Such a
// variable may as well hold its constants from the start, since its contents are unspecified until then.
#include "ir/builder.h"
#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/private_accesses.h"

namespace scoria::ir {
namespace {

using Accesses = std::span<const PrivateAccess>;

bool is_in_loop(const Instr& instr) {
  const Construct* outer = instr.block->parent;
  while (outer && outer->op != Op::loop) outer = outer->block->parent;
  return outer != nullptr;
}

// One store for each element, by address; or none if the variable may hold anything else.
std::vector<PrivateAccess> find_elements(Accesses accesses) {
  std::vector<PrivateAccess> elements;
  for (const PrivateAccess& access : accesses) {
    if (access.is_opaque() || (access.indexed && access.indexed->op == Op::store)) return {};
    if (!access.stored) continue;
    if (!access.stored->def()->is_constant()) return {};
    if (elements.empty() || elements.back().address + elements.back().size <= access.address) {
      elements.push_back(access);
    } else if (elements.back().address != access.address || elements.back().stored->def() != access.stored->def()) {
      return {};
    }
  }
  return elements;
}

bool fold_loads(Accesses accesses, Accesses elements) {
  bool changed = false;
  for (const PrivateAccess& access : accesses) {
    if (!access.loaded || !access.loaded->is_used()) continue;
    const auto element = std::ranges::lower_bound(elements, access.address, {}, &PrivateAccess::address);
    if (element == elements.end() || element->address != access.address || element->bits() != access.bits()) continue;
    rewrite_uses(*access.loaded, element->stored->def());
    changed = true;
  }
  return changed;
}

bool is_filled_repeatedly(Accesses accesses, Accesses elements) {
  const auto stores = std::ranges::count_if(accesses, [](const PrivateAccess& access) { return access.stored; });
  return stores > std::ssize(elements) || is_in_loop(*elements.front().stored->user());
}

void fill_once(Builder& b, Accesses accesses, Accesses elements) {
  Value table = b.variable_ptr(elements.front().variable());
  for (const PrivateAccess& element : elements) {
    b.store(Space::private_, b.ptr_offset(Space::private_, table, element.offset()), element.stored->def());
  }
  for (const PrivateAccess& access : accesses) {
    if (access.stored && access.stored->user()->block) remove(*access.stored->user());
  }
}

}  // namespace

bool fold_constant_tables(Shader& shader, Impl& impl) {
  return change_each_private_variable(shader, impl, [&](Accesses accesses) {
    const std::vector<PrivateAccess> elements = find_elements(accesses);
    if (elements.empty()) return false;
    const bool folded = fold_loads(accesses, elements);
    if (!is_filled_repeatedly(accesses, elements)) return folded;
    Builder b(shader, Cursor::at_start(impl.body));
    fill_once(b, accesses, elements);
    return true;
  });
}

}  // namespace scoria::ir

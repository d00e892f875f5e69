// Finds which bytes of the private variables each instruction may touch.
#pragma once

#include <algorithm>
#include <vector>

#include "ir/ir.h"

namespace scoria::ir {

// One scalar that is loaded or stored at a constant offset; or else a range of bytes that must stay in memory, because
// it is indexed, or because anything may happen to it.
struct PrivateAccess {
  uint64_t address = 0;  // The variable's index, above 32 bits of offset.
  uint32_t size = 0;
  uint32_t time = 0;
  Value loaded = nullptr;    // A scalar load, or an extract from a wider one.
  Use* stored = nullptr;     // An operand of a store.
  Instr* indexed = nullptr;  // A load or a store with a dynamic index.

  uint32_t variable() const { return address >> 32; }
  uint32_t offset() const { return address & UINT32_MAX; }
  bool is_opaque() const { return !loaded && !stored && !indexed; }
  unsigned bits() const { return loaded ? loaded->bits : stored ? stored->def()->bits : 0; }
};

struct PrivateAccesses {
  std::vector<PrivateAccess> accesses;  // By address, then by time.
  std::vector<uint32_t> times;          // By id: each instruction's place in program order.
  // The pointers into private variables, and the loads, extracts and stores that they reach. In program order.
  std::vector<Instr*> instrs;
  bool stores_pointer = false;  // One of those stores holds one of those pointers.
};

inline bool is_private(const Variable& variable) { return variable.space == Space::private_ && !variable.removed; }
inline bool has_private_variables(const Shader& shader) { return std::ranges::any_of(shader.variables, is_private); }
inline uint32_t scalar_size(unsigned bits) { return bits == 1 ? 4 : bits / 8; }

PrivateAccesses find_private_accesses(const Shader& shader, const Impl& impl);

// Calls `change` with the accesses to each private variable in turn, and returns whether any call returned true.
template <typename Change>
bool change_each_private_variable(const Shader& shader, const Impl& impl, Change&& change) {
  if (!has_private_variables(shader)) return false;
  const PrivateAccesses found = find_private_accesses(shader, impl);
  bool changed = false;
  for (std::span rest = found.accesses; !rest.empty();) {
    const auto end = std::ranges::upper_bound(rest, rest.front().variable(), {}, &PrivateAccess::variable);
    changed |= change(std::span(rest.begin(), end));
    rest = {end, rest.end()};
  }
  return changed;
}

}  // namespace scoria::ir

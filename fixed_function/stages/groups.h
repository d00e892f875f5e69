// Builds ir::Op::load_groups and store_groups, by which each group of lanes has an address of its own.
#pragma once

#include <span>
#include <vector>

#include "fixed_function/generator.h"

namespace scoria::fixed_function {

struct Groups {
  std::span<const Int> addresses;
  uint32_t offset = 0;
  uint32_t stride = 0;  // From one lane of a group to the next.

  // Gives one value with all the components.
  ir::Value load(Generator& g, unsigned bits, unsigned components) const {
    return g.builder().emit(ir::Op::load_groups, bits, operands({}), immediates(), components);
  }
  void store(Generator& g, std::span<const Int> components) const {
    g.builder().emit(ir::Op::store_groups, 0, operands(components), immediates());
  }

 private:
  ir::Immediates immediates() const { return ir::immediates(addresses.size(), offset, stride); }
  std::vector<ir::Value> operands(std::span<const Int> components) const {
    std::vector<ir::Value> values;
    values.reserve(addresses.size() + components.size());
    for (const Int& address : addresses) values.push_back(address.value);
    for (const Int& component : components) values.push_back(component.value);
    return values;
  }
};

}  // namespace scoria::fixed_function

#include "pipeline/cache/spirv/unused_state.h"

#include <algorithm>
#include <map>

#include "ir/io.h"
#include "pipeline/cache/spirv/instructions.h"
#include "support/bits.h"

namespace scoria::pipeline::cache {
namespace {

using Pair = std::pair<uint32_t, uint32_t>;

struct Constant {
  uint32_t id = 0;
  bool is_boolean = false;
  uint64_t default_bits = 0;
};

struct Declarations {
  std::vector<Pair> sets;      // A variable's id, and its set.
  std::vector<Pair> bindings;  // A variable's id, and its binding.
  std::vector<Pair> spec_ids;  // A SpecId, and the id of a constant that has it.
  std::vector<Constant> constants;
  std::map<uint32_t, uint32_t> locations;       // By a variable's id. A built-in is past the last.
  std::map<uint32_t, uint32_t> type_locations;  // How many a plain type takes, or the type that a pointer points to.
  uint64_t input_locations = 0;                 // A mask of at least those that inputs take.
  bool has_groups = false;                      // Decoration groups are deprecated, and not followed.

  void add_decoration(Words operands) {
    if (operands.size() < 3) return;
    switch (static_cast<spv::Decoration>(operands[1])) {
      case spv::Decoration::DescriptorSet: sets.emplace_back(operands[0], operands[2]); break;
      case spv::Decoration::Binding: bindings.emplace_back(operands[0], operands[2]); break;
      case spv::Decoration::SpecId: spec_ids.emplace_back(operands[2], operands[0]); break;
      case spv::Decoration::Location: locations[operands[0]] = operands[2]; break;
      case spv::Decoration::BuiltIn: locations[operands[0]] = ir::max_locations; break;
      default: break;
    }
  }

  uint32_t locations_of(uint32_t type) const {
    const auto found = type_locations.find(type);
    return found == type_locations.end() ? ir::max_locations : found->second;
  }

  // Arrays, structures and 64-bit types are not measured, and count as taking every later location.
  void add_type(spv::Op opcode, Words operands) {
    using enum spv::Op;
    if (opcode == OpTypeInt || opcode == OpTypeFloat) {
      if (operands.size() >= 2 && operands[1] <= 32) type_locations[operands[0]] = 1;
    } else if (operands.size() >= 3) {
      const uint32_t part = locations_of(operands[opcode == OpTypePointer ? 2 : 1]);
      type_locations[operands[0]] = opcode == OpTypeMatrix && part == 1 ? operands[2] : part;
    }
  }

  void add_variable(Words operands) {
    if (operands.size() < 3 || static_cast<spv::StorageClass>(operands[2]) != spv::StorageClass::Input) return;
    const auto found = locations.find(operands[1]);
    const uint32_t first = found == locations.end() ? 0 : found->second;
    if (first >= ir::max_locations) return;
    input_locations |= bit_mask(std::min(locations_of(operands[0]), ir::max_locations)) << first;
  }

  void add_constant(spv::Op opcode, Words operands) {
    if (operands.size() < 2) return;
    uint64_t bits = opcode == spv::Op::OpSpecConstantTrue;
    if (operands.size() > 2) bits = operands[2];
    if (operands.size() > 3) bits |= uint64_t{operands[3]} << 32;
    constants.push_back({operands[1], opcode != spv::Op::OpSpecConstant, bits});
  }

  // Returns whether more may follow.
  bool add(spv::Op opcode, Words operands) {
    using enum spv::Op;
    switch (opcode) {
      case OpDecorate: add_decoration(operands); break;
      case OpSpecConstant:
      case OpSpecConstantTrue:
      case OpSpecConstantFalse: add_constant(opcode, operands); break;
      case OpTypeInt:
      case OpTypeFloat:
      case OpTypeVector:
      case OpTypeMatrix:
      case OpTypePointer: add_type(opcode, operands); break;
      case OpVariable: add_variable(operands); break;
      case OpDecorationGroup: has_groups = true; break;
      default: break;
    }
    return opcode != OpFunction;
  }
};

// The items of a list, sorted by `member`, in which it equals `value`.
template <typename Item, typename Member>
std::span<const Item> with(const std::vector<Item>& items, Member member, uint32_t value) {
  return {std::ranges::lower_bound(items, value, {}, member), std::ranges::upper_bound(items, value, {}, member)};
}

void drop_unused_bindings(Key& key, std::span<Declarations> modules) {
  std::vector<Pair> declared;
  for (Declarations& module : modules) {
    std::ranges::sort(module.sets);
    for (const auto& [variable, binding] : module.bindings) {
      for (const Pair& set : with(module.sets, &Pair::first, variable)) declared.emplace_back(set.second, binding);
    }
  }
  std::ranges::sort(declared);
  std::erase_if(key.bindings, [&](const ir::BindingLayout& layout) {
    return !std::ranges::binary_search(declared, Pair(layout.set, layout.binding));
  });
}

// Several constants may share a SpecId, so each rule must hold for all of them.
void drop_unused_specialization(StageKey& key, Declarations& module) {
  std::ranges::sort(module.spec_ids);
  std::ranges::sort(module.constants, {}, &Constant::id);
  std::vector<SpecializationValue> kept;
  for (const auto& [spec_id, bits] : key.specialization) {
    const uint64_t truth = bits != 0;
    bool all_boolean = true;
    bool all_default = true;
    for (const Pair& decorated : with(module.spec_ids, &Pair::first, spec_id)) {
      for (const Constant& constant : with(module.constants, &Constant::id, decorated.second)) {
        all_boolean &= constant.is_boolean;
        all_default &= constant.default_bits == (constant.is_boolean ? truth : bits);
      }
    }
    if (!all_default) kept.push_back({spec_id, all_boolean ? truth : bits});
  }
  key.specialization = std::move(kept);
}

}  // namespace

void drop_unused_state(Key& key, const Modules& modules) {
  std::vector<Declarations> declarations(modules.size());
  for (size_t i = 0; i < modules.size(); ++i) {
    const auto add = [&](spv::Op opcode, Words operands) { return declarations[i].add(opcode, operands); };
    if (!for_each_instruction(modules[i], add) || declarations[i].has_groups) return;
  }
  drop_unused_bindings(key, declarations);
  for (size_t i = 0; i < modules.size(); ++i) drop_unused_specialization(key.stages[i], declarations[i]);
  std::erase_if(key.graphics.vertex.attributes, [&](const fixed_function::VertexAttribute& attribute) {
    return attribute.location < ir::max_locations && !(declarations[0].input_locations >> attribute.location & 1);
  });
}

}  // namespace scoria::pipeline::cache

// Replaces built-in variables by system values, and derives the system values that the target lacks.
#include <algorithm>
#include <vector>

#include "ir/passes/lower/passes.h"
#include "ir/passes/rewrite.h"

namespace scoria::ir {
namespace {

class SystemValues {
 public:
  SystemValues(Builder& builder, const SystemValueOptions& options)
      : b(builder), options_(options), info_(builder.shader().info) {}

  Value get(SystemValue which, unsigned component = 0) {
    Value derived = derive(which, component);
    return derived ? derived : b.system_value(which, component);
  }

  // Null if the target has it.
  Value derive(SystemValue which, unsigned component) {
    using enum SystemValue;
    switch (which) {
      case workgroup_size: return b.u32(size(component));
      case subgroup_size: return b.u32(info_.subgroup_size);
      case num_subgroups: return b.u32(divide_up(info_.workgroup_invocations(), info_.subgroup_size));
      case device_index: return b.u32(0);
      case local_invocation_id: return local_id(component);
      case local_invocation_index: return local_index();
      case global_invocation_id: return options_.has_global_invocation_id ? nullptr : global_id(component);
      case workgroup_id:
        return options_.workgroup_id_has_base ? nullptr : sum(workgroup_id_zero_based, base_workgroup, component);
      case vertex_index: return options_.vertex_index_has_base ? nullptr : sum(vertex_index_zero_based, base_vertex);
      case instance_index:
        return options_.instance_index_has_base ? nullptr : sum(instance_index_zero_based, base_instance);
      case subgroup_eq_mask:
      case subgroup_ge_mask:
      case subgroup_gt_mask:
      case subgroup_le_mask:
      case subgroup_lt_mask: return subgroup_mask(which, component);
      default: return nullptr;
    }
  }

 private:
  uint32_t size(unsigned dimension) const { return dimension < 3 ? info_.workgroup_size[dimension] : 1; }

  // How far the local index moves for one step along a dimension.
  uint32_t pitch(unsigned dimension) const { return dimension == 0 ? 1 : pitch(dimension - 1) * size(dimension - 1); }

  Value sum(SystemValue first, SystemValue second, unsigned component = 0) {
    Value zero_based = get(first, component);
    return b.iadd(zero_based, get(second, component));
  }

  Value global_id(unsigned dimension) {
    Value first = b.imul(get(SystemValue::workgroup_id, dimension), b.u32(size(dimension)));
    return b.iadd(first, get(SystemValue::local_invocation_id, dimension));
  }

  Value local_id(unsigned dimension) {
    if (size(dimension) == 1) return b.u32(0);
    if (options_.has_local_invocation_id) return nullptr;
    Value id = build_udiv(b, get(SystemValue::local_invocation_index), pitch(dimension));
    const bool outermost = pitch(dimension + 1) == info_.workgroup_invocations();
    return outermost ? id : b.umod(id, b.u32(size(dimension)));
  }

  Value local_index() {
    if (info_.workgroup_invocations() == 1) return b.u32(0);
    if (options_.has_local_invocation_index) return nullptr;
    Value index = b.u32(0);
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
      index = b.iadd(index, b.imul(get(SystemValue::local_invocation_id, dimension), b.u32(pitch(dimension))));
    }
    return index;
  }

  // One 32-bit word of a mask. Bits beyond the subgroup are 0.
  Value subgroup_mask(SystemValue which, unsigned word) {
    const uint32_t first_lane = 32 * word;
    if (first_lane >= info_.subgroup_size) return b.u32(0);
    if (options_.has_subgroup_masks) return nullptr;

    Value lane = get(SystemValue::subgroup_invocation);
    Value own = b.ishl(b.u32(1), lane);
    if (info_.subgroup_size > 32) own = b.select(b.ieq(b.ushr(lane, b.u32(5)), b.u32(word)), own, b.u32(0));
    if (which == SystemValue::subgroup_eq_mask) return own;

    Value below = b.isub(own, b.u32(1));
    if (word > 0) below = b.select(b.ult(lane, b.u32(first_lane)), b.u32(0), below);
    if (which == SystemValue::subgroup_le_mask || which == SystemValue::subgroup_gt_mask) below = b.ior(below, own);
    if (which == SystemValue::subgroup_lt_mask || which == SystemValue::subgroup_le_mask) return below;
    return b.ixor(below, b.constant(32, bit_mask(info_.subgroup_size - first_lane)));
  }

  Builder& b;
  const SystemValueOptions& options_;
  const ShaderInfo& info_;
};

// SPIR-V lets no program choose between input pointers, so which variable one points into is known here, even if it
// went through a phi or a private variable. The pointer itself becomes its byte offset in that variable.
class BuiltInLowering {
 public:
  BuiltInLowering(Shader& shader, const SystemValueOptions& options)
      : shader_(shader), options_(options), origins_(shader.id_count()), held_(shader.variables.size()) {}

  bool visit(Builder& b, Instr& instr) {
    Value replacement = nullptr;
    switch (instr.op) {
      case Op::system_value:
        replacement = SystemValues(b, options_).derive(instr.system_value(), instr.get(Imm::component));
        break;
      case Op::extract:
        if (const Origin& vector = origin(instr.operand(0)); vector.offset) {
          replacement = read(b, vector, instr.get(Imm::component), instr.bits);
        }
        break;
      case Op::variable_ptr:
      case Op::ptr_cast:
      case Op::ptr_offset:
      case Op::ptr_element: return lower_pointer(b, instr);
      case Op::load: return lower_load(b, instr);
      default: follow(instr); break;
    }
    if (replacement) replace(instr, replacement);
    return replacement != nullptr;
  }

  // Removes the pointers to built-ins, last first, and leaves offsets where they are still used as values.
  void remove_pointers() {
    for (auto pointer = pointers_.rbegin(); pointer != pointers_.rend(); ++pointer) {
      Instr& instr = **pointer;
      if (instr.is_used()) {
        rewrite_uses(instr, Builder(shader_, Cursor::before(instr)).convert(Op::u2u, 64, origins_[instr.id].offset));
      }
      remove(instr);
    }
  }

 private:
  struct Origin {
    const Variable* variable = nullptr;  // The built-in or private variable that a pointer points into.
    Value offset = nullptr;              // For a built-in. Null if the value is its own offset, as 64 bits.

    bool is_built_in() const { return variable && variable->system_value != SystemValue::none; }
  };

  const Origin& origin(Value value) const {
    static constexpr Origin unknown = {nullptr, nullptr};
    return value->id < origins_.size() ? origins_[value->id] : unknown;
  }

  const Variable*& held_in(const Variable& variable) { return held_[&variable - shader_.variables.data()]; }

  Value offset_of(Builder& b, Value pointer) {
    return origin(pointer).offset ? origin(pointer).offset : b.convert(Op::u2u, 32, pointer);
  }

  bool lower_pointer(Builder& b, Instr& instr) {
    Origin& result = origins_[instr.id];
    const bool is_root = instr.op == Op::variable_ptr;
    result.variable = is_root ? &shader_.variables[instr.get(Imm::variable)] : origin(instr.operand(0)).variable;
    if (!result.is_built_in()) return false;

    result.offset = is_root ? b.u32(0) : offset_of(b, instr.operand(0));
    if (instr.op == Op::ptr_offset) result.offset = b.iadd(result.offset, b.u32(instr.get(Imm::offset)));
    if (instr.op == Op::ptr_element) {
      Value index = instr.operand(1)->bits == 32 ? instr.operand(1) : b.convert(Op::u2u, 32, instr.operand(1));
      result.offset = b.iadd(result.offset, b.imul(index, b.u32(instr.get(Imm::stride))));
    }
    // Its users find it in origins_, so it goes only once they are done.
    pointers_.push_back(&instr);
    return true;
  }

  bool lower_load(Builder& b, Instr& load) {
    const Origin& pointer = origin(load.operand(0));
    if (!pointer.variable) return false;
    if (!pointer.is_built_in()) {
      if (load.bits == 64) origins_[load.id].variable = held_in(*pointer.variable);
      return false;
    }
    const Origin source = {pointer.variable, offset_of(b, load.operand(0))};
    if (load.components == 1) {
      rewrite_uses(load, read(b, source, 0, load.bits));
    } else {
      origins_[load.id] = source;
    }
    remove(load);
    return true;
  }

  // An offset out of range reads the last component.
  Value read(Builder& b, const Origin& source, unsigned component, unsigned bits) {
    SystemValues values(b, options_);
    const SystemValue which = source.variable->system_value;
    const unsigned last = std::max(source.variable->size / 4, 1U) - 1;
    Value value = nullptr;
    if (source.offset->is_constant()) {
      value = values.get(which, std::min<uint64_t>(source.offset->literal() / 4 + component, last));
    } else {
      value = values.get(which, last);
      for (unsigned i = last; i-- > component;) {
        Value candidate = values.get(which, i);
        value = b.select(b.ieq(source.offset, b.u32(4 * (i - component))), candidate, value);
      }
    }
    if (bits == 1) return b.ine(value, b.u32(0));
    return bits == 32 ? value : b.convert(Op::u2u, bits, value);
  }

  // Notes where a pointer to a built-in goes.
  void follow(const Instr& instr) {
    for (const Use& use : instr.operands) {
      const Origin& pointer = origin(use.def());
      if (!pointer.is_built_in()) continue;
      if (instr.op == Op::exit) origins_[instr.as_jump()->target->phis[use.index()]->id].variable = pointer.variable;
      if (instr.op == Op::loop)
        origins_[instr.as_construct()->header_phis[use.index()]->id].variable = pointer.variable;
      if (instr.op == Op::select) origins_[instr.id].variable = pointer.variable;
      if (instr.op == Op::store && origin(instr.operand(0)).variable) {
        held_in(*origin(instr.operand(0)).variable) = pointer.variable;
      }
    }
  }

  Shader& shader_;
  const SystemValueOptions& options_;
  std::vector<Origin> origins_;        // By id.
  std::vector<const Variable*> held_;  // For each variable, the built-in whose pointer was last stored in it.
  std::vector<Instr*> pointers_;
};

}  // namespace

bool lower_system_values(Shader& shader, Impl& impl, const SystemValueOptions& options) {
  BuiltInLowering lowering(shader, options);
  bool changed = rewrite_each(shader, impl, [&](Builder& b, Instr& instr) { return lowering.visit(b, instr); });
  lowering.remove_pointers();
  for (Variable& variable : shader.variables) {
    if (variable.removed || variable.space != Space::input || variable.system_value == SystemValue::none) continue;
    variable.removed = changed = true;
  }
  return changed;
}

}  // namespace scoria::ir

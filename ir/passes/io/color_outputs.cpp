// The passes on stored colours: render-target compaction, and clamping.
#include <algorithm>

#include "ir/passes/io/slot_passes.h"
#include "ir/passes/io/variable_words.h"
#include "ir/passes/rewrite.h"

namespace scoria::ir {
namespace {

constexpr uint32_t alpha = 3;

// Where a fragment output goes, if anywhere.
std::optional<uint32_t> compacted_slot(Slot slot, std::span<const uint32_t> attachments) {
  const auto number = static_cast<uint32_t>(slot);
  const auto found = std::ranges::find(attachments, slot == Slot::dual_source ? 0 : number);
  const bool is_attached = found != attachments.end();
  if (is_location(slot)) return is_attached ? std::optional<uint32_t>(found - attachments.begin()) : std::nullopt;
  if (slot == Slot::dual_source && !is_attached) return std::nullopt;
  if (slot == Slot::fragment_color && attachments.empty()) return std::nullopt;
  return number;
}

SlotMask clamped_slots(Stage stage, uint32_t location_mask) {
  switch (stage) {
    case Stage::fragment:
      return location_mask | (location_mask & 1 ? slot_bit(Slot::dual_source) : 0) |
             (location_mask ? slot_bit(Slot::fragment_color) : 0);
    case Stage::vertex:
    case Stage::tessellation_evaluation:
    case Stage::geometry:
      return slot_bit(Slot::front_color_0) | slot_bit(Slot::front_color_1) | slot_bit(Slot::back_color_0) |
             slot_bit(Slot::back_color_1);
    default: return 0;
  }
}

Value saturate(Builder& b, Value x) {
  return b.fmin(b.fmax(x, b.float_constant(x->bits, 0)), b.float_constant(x->bits, 1));
}

bool change_operand(Use& operand, Value value) {
  if (operand.def() == value) return false;
  operand.set(value);
  return true;
}

bool clamp_store_to_variable(Builder& b, Instr& store, SlotMask slots) {
  const Variable& variable = variable_of(b.shader(), store.operand(0));
  if (variable.scalar_type != ScalarType::floating || !(slots_of(variable) & slots)) return false;
  const bool clamps_all = !(slots_of(variable) & ~slots);
  bool changed = false;
  for (Use& stored : store.extra_operands()) {
    Value clamps = b.boolean(true);
    if (!clamps_all) {
      clamps = build_is_in_mask(b, variable, build_word_at(b, store.operand(0), stored.index() - 1).slot, slots);
    }
    if (clamps->is_constant(0)) continue;
    changed |=
        change_operand(stored, b.select(clamps, saturate(b, stored.def()), stored.def())) || !clamps->is_constant();
  }
  return changed;
}

}  // namespace

bool compact_render_targets(Shader& shader, Impl& impl, const RenderTargets& targets) {
  if (shader.info.stage != Stage::fragment) return false;
  return rewrite_each(shader, impl, [&](Builder& b, Instr& store) {
    if (store.op != Op::store_output) return false;
    const bool is_first_color = store.slot() == Slot{0} || store.slot() == Slot::fragment_color;
    const bool gives_coverage = targets.alpha_to_coverage && is_first_color && store.get(Imm::component) == alpha;
    if (gives_coverage && store.slot() == Slot{0} && targets.attachments.empty()) return false;  // It is in place.
    if (gives_coverage) {
      b.emit(Op::store_output, 0, {store.operand(0)},
             immediates(targets.attachments.size(), alpha, store.get(Imm::output_flags)));
    }
    const std::optional<uint32_t> slot = compacted_slot(store.slot(), targets.attachments);
    if (slot == store.get(Imm::slot)) return gives_coverage;
    slot ? store.set(Imm::slot, *slot) : remove(store);
    return true;
  });
}

bool lower_clamp_color_outputs(Shader& shader, Impl& impl, uint32_t location_mask) {
  const SlotMask slots = clamped_slots(shader.info.stage, location_mask);
  return slots && rewrite_each(shader, impl, [&](Builder& b, Instr& store) {
           if (store.op == Op::store && store.space() == Space::output) return clamp_store_to_variable(b, store, slots);
           if (store.op != Op::store_output || !(slots & slot_bit(store.slot()))) return false;
           if (store.get(Imm::output_flags) & output_flag::integer) return false;
           return change_operand(store.operands[0], saturate(b, store.operand(0)));
         });
}

}  // namespace scoria::ir

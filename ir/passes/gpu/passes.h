// What the GPU back ends share of their own lowering. It runs after the pipeline's, and passes return whether they
// changed anything.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "ir/analysis/upper_bounds.h"
#include "ir/builder.h"

namespace scoria::ir {

// What takes the place of an exact square root, a packed operation, or a subgroup operation on booleans or on narrow
// numbers. Null for anything else.
Value expand_for_gpu(Builder& b, const Instr& instr);

// Lets the lanes that are discarded run on as helpers, where that is sure to be harmless.
bool keep_discarded_lanes(Shader& shader, Impl& impl);

// Puts whatever has a varying descriptor in a loop over its values, since the hardware takes one for all its lanes.
bool loop_over_descriptors(Shader& shader, Impl& impl);

std::vector<Value> operands_of(const Instr& instr);

inline bool is_image(Op op) { return op == Op::image_read || op == Op::image_write || op == Op::image_atomic; }

inline bool is_access(const Instr& instr) {
  return instr.op == Op::load_at || instr.op == Op::store_at || instr.op == Op::atomic_at;
}

inline unsigned bits_of(const Instr& access) {
  return access.op == Op::store_at ? access.operand(2)->bits : access.bits;
}

inline unsigned components_of(const Instr& access) {
  return access.op == Op::store_at ? access.extra_operands().size() : access.components;
}

// How many of its first operands are descriptor handles.
unsigned handle_count(const Instr& instr);

// Whether an access to shared memory is not known to lie inside it.
bool may_stray(const Shader& shader, const Instr& access, const UpperBounds& bounds);

// Replaces a load by the bytes from `offset` on of the arguments, which are numbered as words.
void load_from_arguments(Builder& b, Instr& load, uint32_t offset);

// Passes an access's offset through `place`. If `splits`, each component first becomes an access of its own.
bool adapt_access(Builder& b, Instr& access, bool splits, const std::function<Value(Value)>& place);

// Where a target's Root has what a sample_position_of asks for.
template <typename Root>
Value sample_position_offset(Builder& b, const Instr& instr) {
  constexpr uint32_t last_sample = std::tuple_size_v<decltype(Root::sample_positions)> - 1;
  Value entry = b.imul(b.umin(instr.operand(0), b.u32(last_sample)), b.u32(2 * sizeof(float)));
  return b.iadd(entry, b.u32(offsetof(Root, sample_positions) + instr.get(Imm::component) * sizeof(float)));
}

// Whether a 64-bit access lies wholly in its buffer.
Value holds_two_words(Builder& b, Value handle, Value offset);

// Redirects the uses of a load or image read to its components, and removes it.
void replace_components(Instr& vector, std::span<const Value> components);

// For a load or image read: a bit for each component that is used, and at least one.
uint32_t used_components(const Instr& vector);

// Whether the shader writes no memory, and has no barrier that would show it another stage's writes.
bool memory_is_constant(const Shader& shader);

// Where a load_interpolated is, unless that is at an offset of the shader's own.
std::optional<SamplePlace> interpolation_place(const Instr& load);

// An arm that does nothing but exit, perhaps after a demote.
inline const Jump* bare_exit(const Block& arm) {
  const bool is_bare = arm.first == arm.last || (arm.first->op == Op::demote && arm.first->next == arm.last);
  return is_bare && arm.last->op == Op::exit ? arm.last->as_jump() : nullptr;
}

// The arm of an `if` that is best done without entering it, if either is bare.
inline size_t shorter_arm(const Construct& branch) {
  const Jump* first = bare_exit(branch.arms[0]);
  return first && (!bare_exit(branch.arms[1]) || first->target != &branch || branch.arms[0].first != first) ? 0 : 1;
}

// A 32-bit value as `dynamic + constant`.
struct Sum {
  Value dynamic = nullptr;  // Null for none.
  uint32_t constant = 0;
};

inline Sum as_sum(Value value) {
  if (value->is_constant()) return {nullptr, static_cast<uint32_t>(value->literal())};
  if (value->op != Op::iadd || !value->operand(1)->is_constant()) return {value, 0};
  return {value->operand(0), static_cast<uint32_t>(value->operand(1)->literal())};
}

}  // namespace scoria::ir

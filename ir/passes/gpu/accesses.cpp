// Facts about memory accesses, and edits of them.
#include <algorithm>
#include <bit>

#include "ir/passes/gpu/passes.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

Value from_arguments(Builder& b, uint32_t offset, unsigned bits) {
  Value word = b.emit(Op::argument, 32, {}, {offset / 4});
  if (bits == 64) return b.pack_64(word, from_arguments(b, offset + 4, 32));
  return bits == 32 ? word : b.convert(Op::u2u, bits, b.ushr(word, b.u32(offset % 4 * 8)));
}

}  // namespace

std::vector<Value> operands_of(const Instr& instr) {
  std::vector<Value> operands(instr.operands.size());
  std::ranges::transform(instr.operands, operands.begin(), &Use::def);
  return operands;
}

unsigned handle_count(const Instr& instr) {
  if (is_image(instr.op)) return 2;
  return is_access(instr) ? instr.space() == Space::buffer : instr.op == Op::buffer_size;
}

bool may_stray(const Shader& shader, const Instr& access, const UpperBounds& bounds) {
  return uint64_t{bounds[*access.operand(1)]} + bits_of(access) / 8 * components_of(access) > shader.info.shared_size;
}

void load_from_arguments(Builder& b, Instr& load, uint32_t offset) {
  std::array<Value, max_components> components = {};
  for (unsigned i = 0; i < load.components; ++i)
    components[i] = from_arguments(b, offset + i * load.bits / 8, load.bits);
  replace_components(load, components);
}

bool adapt_access(Builder& b, Instr& access, bool splits, const std::function<Value(Value)>& place) {
  Value offset = access.operand(1);
  if (!splits || components_of(access) == 1) {
    access.operands[1].set(place(offset));
    return access.operand(1) != offset;
  }
  std::array<Value, max_components> loaded = {};
  for (unsigned i = 0; i < components_of(access); ++i) {
    Value own = place(b.iadd(offset, b.u32(i * bits_of(access) / 8)));
    if (access.op == Op::load_at) {
      loaded[i] = b.emit(Op::load_at, access.bits, {access.operand(0), own}, access.immediates);
    } else {
      b.emit(Op::store_at, 0, {access.operand(0), own, access.operand(2 + i)}, access.immediates);
    }
  }
  replace_components(access, loaded);
  return true;
}

Value holds_two_words(Builder& b, Value handle, Value offset) {
  return b.ult(offset, b.isub(b.umax(b.emit(Op::buffer_size, 32, {handle}), b.u32(7)), b.u32(7)));
}

void replace_components(Instr& vector, std::span<const Value> components) {
  if (vector.components == 1 && vector.is_used()) return replace(vector, components[0]);
  // The extracts are left dead rather than removed, since a walk may be about to visit one.
  for (Use& use : vector.uses()) {
    Instr& extract = *use.user();
    Value component = components[extract.get(Imm::component)];
    use.set(component);
    extract.set(Imm::component, 0);
    rewrite_uses(extract, component);
  }
  remove(vector);
}

uint32_t used_components(const Instr& vector) {
  if (vector.components == 1) return 1;
  uint32_t used = 0;
  for (const Use& use : vector.uses()) used |= 1U << use.user()->get(Imm::component);
  return used != 0 ? used : 1;
}

std::optional<SamplePlace> interpolation_place(const Instr& load) {
  const Instr* x = load.operand(0);
  const auto is_middle = [](const Instr* value) { return value->is_constant(std::bit_cast<uint32_t>(0.5F)); };
  if (is_middle(x) && is_middle(load.operand(1))) return SamplePlace::center;
  if (x->op != Op::system_value || load.operand(1)->op != Op::system_value) return std::nullopt;
  if (x->system_value() == SystemValue::centroid_position) return SamplePlace::centroid;
  return x->system_value() == SystemValue::sample_position ? std::optional(SamplePlace::sample) : std::nullopt;
}

bool memory_is_constant(const Shader& shader) {
  bool changes = shader.info.writes_memory;
  for_each_instr(get_entrypoint(shader).body, [&](const Instr& instr) { changes |= instr.op == Op::memory_barrier; });
  return !changes;
}

}  // namespace scoria::ir

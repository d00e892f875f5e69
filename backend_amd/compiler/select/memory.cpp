// Loads, stores, atomics and barriers. A uniform load of memory that nothing writes goes through the scalar cache.
#include <algorithm>
#include <bit>

#include "backend_amd/compiler/select/selection.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using ir::Space;

constexpr uint32_t largest_vector_offset = 4095;
constexpr uint32_t largest_shared_offset = 65535;
// Scalar loads of one buffer are joined if they are this close in memory, and in the program.
constexpr uint32_t window_words = 16;
constexpr unsigned lookahead = 48;

// For 1 and 2 bytes, and then for 1 to 4 words.
struct Opcodes {
  Format format;
  std::array<Opcode, 6> loads;
  std::array<Opcode, 6> stores;
};

const Opcodes& opcodes_for(Space space) {
  using enum Opcode;
  static constexpr Opcodes table[] = {
      {Format::scratch,
       {scratch_load_u8, scratch_load_u16, scratch_load_b32, scratch_load_b64, scratch_load_b96, scratch_load_b128},
       {scratch_store_b8, scratch_store_b16, scratch_store_b32, scratch_store_b64, scratch_store_b96,
        scratch_store_b128}},
      {Format::ds,
       {ds_load_u8, ds_load_u16, ds_load_b32, ds_load_b64, ds_load_b96, ds_load_b128},
       {ds_store_b8, ds_store_b16, ds_store_b32, ds_store_b64, ds_store_b96, ds_store_b128}},
      {Format::mubuf,
       {buffer_load_u8, buffer_load_u16, buffer_load_b32, buffer_load_b64, buffer_load_b96, buffer_load_b128},
       {buffer_store_b8, buffer_store_b16, buffer_store_b32, buffer_store_b64, buffer_store_b96, buffer_store_b128}},
      {Format::global,
       {global_load_u8, global_load_u16, global_load_b32, global_load_b64, global_load_b96, global_load_b128},
       {global_store_b8, global_store_b16, global_store_b32, global_store_b64, global_store_b96, global_store_b128}},
  };
  if (space > Space::global) fail(ErrorKind::internal, "an access to an unlowered space reached the AMD back end");
  return table[static_cast<size_t>(space)];
}

size_t size_index(unsigned bits, unsigned words) { return bits < 32 ? bits / 16 : words + 1; }

struct Offset {
  Arg dynamic;
  uint32_t immediate = 0;
};

// `wraps` is whether the hardware adds the two parts modulo 2^32.
Offset split_offset(const Selection& s, Value offset, uint32_t largest, bool wraps) {
  const auto [dynamic, fixed] = as_sum(offset);
  if (fixed > largest || (dynamic && !wraps && uint64_t{s.bounds[*dynamic]} + fixed > INT32_MAX)) {
    return {s.value(offset)};
  }
  return {dynamic ? s.value(dynamic) : Arg{}, fixed};
}

// The operands of a vector memory instruction, but for its data.
struct Address {
  Arg vector;
  Arg scalar;
  uint32_t immediate = 0;
};

Address global_address(Selection& s, const Instr& access) {
  const Arg base = s.operand_of(access, 0);
  const auto [dynamic, immediate] = split_offset(s, access.operand(1), largest_vector_offset, false);
  if (!base.is_vector()) return {s.in_vgprs(dynamic ? dynamic : word(0)), s.in_sgprs(base), immediate};
  if (!dynamic) return {base, {}, immediate};
  return {integer_arithmetic(s, Op::iadd, base, s.join_in_vgprs(std::array{dynamic, word(0)})), {}, immediate};
}

Address address_of(Selection& s, const Instr& access) {
  const Space space = access.space();
  if (space == Space::global) return global_address(s, access);
  const uint32_t largest = space == Space::shared ? largest_shared_offset : largest_vector_offset;
  const auto [dynamic, immediate] = split_offset(s, access.operand(1), largest, space != Space::private_);
  if (space == Space::shared) return {s.in_vgprs(dynamic ? dynamic : word(0)), {}, immediate};
  if (space == Space::private_ && dynamic && !dynamic.is_vector()) return {{}, s.in_sgprs(dynamic), immediate};
  // The scalar offset of a buffer access is not checked against its size, so all of it goes in the vector one.
  const Arg descriptor = space == Space::buffer ? load_descriptor(s, access.operand(0), 4) : Arg{};
  return {dynamic ? s.in_vgprs(dynamic) : Arg{}, descriptor, immediate};
}

Inst& emit_access(Selection& s, Opcode opcode, Arg result, const Address& address, Arg data = {}) {
  const bool is_buffer = info(opcode).format == Format::mubuf;
  Inst& inst = s.emit(opcode, result, {address.vector, data, address.scalar, is_buffer ? word(0) : Arg{}});
  inst.offen = is_buffer && address.vector;
  inst.immediate = static_cast<int32_t>(address.immediate);
  return inst;
}

bool is_scalar_load(const Selection& s, const Instr& instr) {
  if (instr.op != Op::load_at || instr.bits < 32 || instr.space() < Space::buffer || !s.is_uniform(&instr))
    return false;
  return instr.access() == ir::Access::read_only || (instr.access() == ir::Access::plain && s.memory_is_constant);
}

unsigned words_of(const Instr& load) { return (load.bits * load.components + 31) / 32; }

// How many words to load from `first` on, so as to serve the loads that soon follow too. The descriptor checks each.
unsigned words_wanted(const Selection& s, const Instr& load, uint32_t first) {
  uint32_t words = words_of(load);
  const Value dynamic = as_sum(load.operand(1)).dynamic;
  const Instr* later = load.next;
  for (unsigned i = 0; later && i < lookahead; later = later->next) {
    i += later->op != Op::extract;
    if (!is_scalar_load(s, *later) || later->operand(0) != load.operand(0) || later->bits != 32) continue;
    const ir::Sum offset = as_sum(later->operand(1));
    const uint64_t end = uint64_t{offset.constant - first} / 4 + words_of(*later);
    if (offset.dynamic == dynamic && end <= window_words) words = std::max<uint32_t>(words, end);
  }
  return std::bit_ceil(words);
}

Arg load_constants(Selection& s, const Instr& load) {
  const unsigned words = words_of(load);
  const ir::Sum sum = as_sum(load.operand(1));
  const auto [dynamic, immediate] = split_offset(s, load.operand(1), INT32_MAX, false);
  const bool may_share =
      load.bits == 32 && immediate == sum.constant && (!sum.dynamic || s.bounds[*sum.dynamic] < 1U << 30);
  const auto key = [&](uint32_t first) {
    const uint64_t origin = sum.dynamic ? sum.dynamic->id + 1 : 0;
    return RecentValues::Key{Recent::constant_words, load.operand(0), origin << 32 | first};
  };
  for (uint32_t before = 0; may_share && before < window_words && 4 * before <= immediate; ++before) {
    const Arg window = s.recent.find(key(immediate - 4 * before));
    if (before + words <= window.size) return window.part(before, words);
  }
  const Arg window = s.new_sgprs(may_share ? words_wanted(s, load, immediate) : std::bit_ceil(words));
  scalar_load(s, window, load_descriptor(s, load.operand(0), 4), dynamic, immediate);
  if (may_share) s.recent.add(key(immediate), window);
  return window.part(0, words);
}

// Nothing checks an address, so it reads no more than it is asked for.
Arg load_global_constants(Selection& s, const Instr& load) {
  const Arg base = s.in_sgprs(s.operand_of(load, 0));
  const auto [dynamic, immediate] = split_offset(s, load.operand(1), INT32_MAX, false);
  const Arg result = s.new_sgprs(words_of(load));
  scalar_load(s, result.part(0, std::bit_floor(result.size)), base, dynamic, immediate);
  if (result.size == 3) scalar_load(s, result.part(2), base, dynamic, immediate + 8);
  return result;
}

bool is_watched(const Instr& access) {
  return access.access() == ir::Access::volatile_ && access.space() >= Space::buffer;
}

Arg select_load(Selection& s, const Instr& load) {
  if (is_scalar_load(s, load)) {
    return load.space() == Space::buffer ? load_constants(s, load) : load_global_constants(s, load);
  }
  const Address address = address_of(s, load);
  const Arg result = s.new_vgprs(words_of(load));
  Inst& inst = emit_access(s, opcodes_for(load.space()).loads[size_index(load.bits, result.size)], result, address);
  inst.glc = is_watched(load);
  inst.pinned = load.access() == ir::Access::volatile_;
  if (!inst.pinned) inst.freedom = load.is_mergeable() ? Inst::Freedom::past_stores : Inst::Freedom::until_store;
  return result;
}

void select_store(Selection& s, const Instr& store) {
  std::array<Arg, ir::max_components> parts;
  const std::span<const ir::Use> components = store.extra_operands();
  std::ranges::transform(components, parts.begin(), [&](const ir::Use& use) { return s.value(use.def()); });
  const Arg data =
      components.size() == 1 ? s.in_vgprs(parts[0]) : s.join_in_vgprs(std::span(parts).first(components.size()));
  const Address address = address_of(s, store);
  WithoutHelpers guard(s, store.space() != Space::private_);
  const Opcode opcode = opcodes_for(store.space()).stores[size_index(store.operand(2)->bits, data.size)];
  emit_access(s, opcode, {}, address, data).glc = is_watched(store);
  guard.end();
}

Arg select_atomic(Selection& s, const Instr& atomic) {
  const Format format = opcodes_for(atomic.space()).format;
  const Opcode opcode = atomic_opcode(format, atomic);
  const Address address = address_of(s, atomic);
  const uint8_t words = atomic.bits / 32;
  const Arg data = atomic_data(s, atomic, 2);
  if (format == Format::ds) {
    const Arg result = info(opcode).dst == Type::none ? Arg{} : s.new_vgprs(words);
    const Arg comparand = data.size > words ? data.part(words, words) : Arg{};
    emit_access(s, opcode, result, {address.vector, comparand, address.immediate}, data.part(0, words));
    return result;
  }
  const Arg result = atomic.is_used() ? data.part(0, words) : Arg{};
  WithoutHelpers guard(s);
  emit_access(s, opcode, result, address, data).glc = atomic.is_used();
  guard.end();
  return result;
}

}  // namespace

Opcode atomic_opcode(Format format, const Instr& instr) {
  using enum Atomic;
  static constexpr std::array kinds = {add, min, min, max, max, bit_and, bit_or, bit_xor, swap, compare_swap};
  const ir::AtomicOp op = instr.atomic_op();
  const bool is_signed = op == ir::AtomicOp::imin || op == ir::AtomicOp::imax;
  const Type type = instr.bits == 64 ? (is_signed ? Type::i64 : Type::b64) : is_signed ? Type::i32 : Type::b32;
  const bool returns = format != Format::ds || instr.is_used() || op == ir::AtomicOp::exchange;
  const auto* row = std::ranges::find_if(opcode_table, [&](const OpcodeInfo& facts) {
    return facts.format == format && facts.atomic() == kinds[static_cast<size_t>(op)] && facts.src[1] == type &&
           (facts.dst != Type::none) == returns;
  });
  if (row == opcode_table.end() || instr.bits < 32) {
    fail(ErrorKind::unsupported, "the AMD device has no such {}-bit atomic", instr.bits);
  }
  return static_cast<Opcode>(row - opcode_table.begin());
}

Arg atomic_data(Selection& s, const Instr& instr, size_t value_index) {
  const bool compares = instr.atomic_op() == ir::AtomicOp::compare_exchange;
  return s.join_in_vgprs(
      std::array{s.operand_of(instr, value_index), compares ? s.operand_of(instr, value_index + 1) : Arg{}});
}

Arg select_access(Selection& s, const Instr& instr) {
  if (instr.op == Op::load_at) return select_load(s, instr);
  if (instr.op == Op::atomic_at) return select_atomic(s, instr);
  select_store(s, instr);
  return {};
}

// A workgroup may span two compute units, each with its own first-level cache; the device has several of the second.
void select_barrier(Selection& s, const Instr& instr) {
  const bool waits_for_group = instr.op == Op::barrier;
  const bool orders_memory = s.shader.info.writes_memory || !waits_for_group;
  s.emit(Opcode::s_waitcnt).immediate = WaitCounts{.vm = 0, .lgkm = 0}.immediate();
  if (orders_memory) s.emit(Opcode::s_waitcnt_vscnt, {}, {hardware(null_sgpr)});
  if (waits_for_group && s.shader.info.workgroup_invocations() > s.wave_size()) s.emit(Opcode::s_barrier);
  if (!waits_for_group) s.emit(Opcode::buffer_gl1_inv);
  if (orders_memory) s.emit(Opcode::buffer_gl0_inv);
}

}  // namespace scoria::amd

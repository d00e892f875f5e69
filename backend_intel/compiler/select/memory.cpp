// Loads, stores, atomics and barriers, as messages to the data port.
#include "backend_intel/compiler/select/messages.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

using ir::Space;

constexpr uint32_t largest_block_bytes = 64;
constexpr uint32_t smallest_block_bytes = 16;

// Reads a block through the constant cache. Only dword 2 of its header counts.
Arg load_block(Selection& s, Arg surface, Arg offset, uint32_t bytes) {
  const Arg header = s.new_registers(1);
  s.copy(header.part(2), offset);
  const DataMessage message = {
      .shape = DataShape::unaligned_block, .binding = binding_of(surface), .bytes = static_cast<uint8_t>(bytes)};
  const Arg block = s.program.new_tuple(Bank::thread, align_up(bytes / 4, register_dwords), register_dwords);
  Inst& inst = emit_send(s, encode_data_message(message, true), block, header, {}, surface);
  inst.size = register_dwords;
  inst.no_mask = true;
  return block;
}

// Neighbouring loads share a block if it is aligned, and so cannot wrap round the end of the offsets.
Selection::Vector load_constants(Selection& s, const Instr& load) {
  const Arg surface = s.operand_of(load, 0);
  const auto [dynamic, constant] = as_sum(load.operand(1));
  const uint32_t zeros = dynamic ? s.analyses.uniformity.shape(*dynamic).trailing_zeros : 32;
  const uint32_t bytes = std::min<uint64_t>(uint64_t{1} << zeros, largest_block_bytes);
  Selection::Vector words;
  if (bytes < smallest_block_bytes) {
    const Arg block = load_block(s, surface, s.operand_of(load, 1), smallest_block_bytes);
    for (unsigned i = 0; i < load.components; ++i) words[i] = block.part(i);
    return words;
  }
  const Arg base = dynamic ? s.value(dynamic) : Arg{};
  for (unsigned i = 0; i < load.components; ++i) {
    const uint32_t offset = constant + 4 * i;
    const uint32_t start = offset - offset % bytes;
    const uint64_t place = uint64_t{load.operand(0)->id} << 32 | start;
    const Arg block = s.recent.get({Recent::block, dynamic, place}, [&] {
      const Arg first = !base        ? immediate(start)
                        : start == 0 ? base
                                     : s.op(Opcode::add, Type::ud, base, immediate(start));
      return load_block(s, surface, first, bytes);
    });
    words[i] = block.part(offset % bytes / 4);
  }
  return words;
}

class AccessSelection {
 public:
  AccessSelection(Selection& selection, const Instr& instr) : s(selection), instr_(instr), bits_(bits_of(instr)) {}

  Selection::Vector select() {
    if (bits_ == 64 && instr_.space() != Space::global) {
      fail(ErrorKind::unsupported, "the Intel device has no 64-bit atomics on shared memory");
    }
    set_address();
    request_.is_uniform = instr_.op == Op::load_at && s.has_scalars && !request_.is_guarded &&
                          std::ranges::all_of(request_.first.words, &Arg::is_scalar) && request_.surface.is_scalar();
    if (request_.is_uniform && request_.surface && bits_ == 32 && is_constant()) return load_constants(s, instr_);

    const bool has_eight_lanes = request_.is_uniform || (instr_.op == Op::atomic_at && message_.long_addresses);
    request_.lanes = message_.lanes = has_eight_lanes ? 8 : s.half_width();
    message_.shape = bits_ < 32 ? DataShape::bytes : DataShape::untyped;
    message_.bytes = bits_ / 8;
    set_data();
    request_.send = encode_data_message(message_);
    request_.has_effect = instr_.has_side_effects();
    request_.skips_helpers = instr_.op != Op::load_at && instr_.space() != Space::private_;
    return request_.is_guarded ? send_inside_shared_memory() : send(s, request_);
  }

 private:
  bool is_constant() const {
    return instr_.access() == ir::Access::read_only ||
           (instr_.access() == ir::Access::plain && s.analyses.memory_is_constant);
  }

  void set_address() {
    const Arg offset = s.operand_of(instr_, 1);
    request_.first.words = {offset};
    switch (instr_.space()) {
      case Space::buffer:
        request_.surface = s.operand_of(instr_, 0);
        message_.binding = binding_of(request_.surface);
        break;
      case Space::shared:
        message_.binding = binding::shared_memory;
        request_.is_guarded = may_stray(s.shader, instr_, s.analyses.bounds);
        break;
      case Space::private_:
        message_.binding = binding::stateless_incoherent;
        request_.first.words = {offset == immediate(0) ? s.private_address
                                                       : s.op(Opcode::add, Type::ud, s.private_address, offset)};
        break;
      default:
        message_.binding = binding::stateless;
        message_.long_addresses = true;
        request_.first = {{s.operand_of(*instr_.operand(0), 0), s.operand_of(*instr_.operand(0), 1)}, true};
    }
  }

  void set_data() {
    if (instr_.op == Op::load_at) {
      request_.results = std::bit_width(used_components(instr_));
      message_.components = bit_mask(request_.results);
    } else if (instr_.op == Op::store_at) {
      for (const ir::Use& use : instr_.extra_operands()) request_.second.words.push_back(s.value(use.def()));
      message_.access = Access::write;
      message_.components = bit_mask(request_.second.words.size());
    } else {
      AtomicData atomic = atomic_data(s, instr_, 2);
      request_.second = std::move(atomic.data);
      request_.results = instr_.is_used() ? bits_ / 32 : 0;
      message_.access = Access::atomic;
      message_.operation = atomic.operation;
      message_.returns = instr_.is_used();
    }
  }

  // The lanes that stray send nothing, and get 0.
  Selection::Vector send_inside_shared_memory() {
    const uint32_t bytes = bits_ / 8 * components_of(instr_);
    const Arg is_inside = s.new_lanes();
    compare(s, is_inside, Condition::lt, request_.first.words[0],
            immediate(std::max(s.shader.info.shared_size + 1, bytes) - bytes));
    Selection::Vector results = send(s, request_);
    for (unsigned i = 0; i < request_.results; ++i) results[i] = s.op(Opcode::and_, Type::ud, results[i], is_inside);
    return results;
  }

  Selection& s;
  const Instr& instr_;
  const unsigned bits_;
  DataMessage message_;
  Request request_;
};

// Reading the response waits until the earlier accesses are done.
void fence(Selection& s, uint8_t binding) {
  const Arg done = s.new_registers(1);
  const Send message = encode_data_message({.access = Access::fence, .binding = binding, .returns = true});
  Inst& inst = emit_send(s, message, done, payload_register(0));
  inst.size = 1;
  inst.no_mask = inst.pinned = true;
  s.emit_unmasked(1, Opcode::mov, {}, done.part(0)).pinned = true;
}

void wait_for_workgroup(Selection& s) {
  constexpr uint32_t barrier_id_bits = 0x7f000000;
  const Arg header = s.new_registers(1);
  s.emit_unmasked(register_dwords, Opcode::mov, header, immediate(0));
  s.emit(Opcode::and_, header.part(2), payload_register(0).part(2), immediate(barrier_id_bits));
  Inst& signal = emit_send(s, signal_barrier_message, {}, header);
  signal.size = 1;
  signal.no_mask = true;
  s.append(Opcode::sync_bar).size = 1;
}

}  // namespace

Arg select_access(Selection& s, const Instr& instr) {
  return s.define_parts(instr, AccessSelection(s, instr).select());
}

void select_barrier(Selection& s, const Instr& instr) {
  const ir::ShaderInfo& info = s.shader.info;
  if (info.writes_memory || instr.op == Op::memory_barrier) fence(s, 0);
  if (info.shared_size != 0) fence(s, binding::shared_memory);
  if (instr.op == Op::barrier && info.workgroup_invocations() > s.width()) wait_for_workgroup(s);
}

}  // namespace scoria::intel

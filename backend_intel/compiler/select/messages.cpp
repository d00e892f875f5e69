// A message whose registers have the lanes where the lane bank does is sent from there. Any other is put together in
// the thread bank.
#include "backend_intel/compiler/select/messages.h"

namespace scoria::intel {
namespace {

// Dword 2 of a0 is for extended descriptors.
constexpr uint8_t extended_dword = 2;

class Sender {
 public:
  Sender(Selection& selection, const Request& request)
      : s(selection),
        request_(request),
        registers_(request.lanes / register_dwords),
        is_in_step_(request.lanes == s.half_width() && !request.is_uniform) {}

  Selection::Vector run() {
    const Arg surface = request_.surface ? s.in_scalar(request_.surface) : Arg{};
    const Arg first = request_.header ? request_.header : whole(request_.first);
    const Arg second = whole(apart_from_first(request_.second));
    const bool returns_in_step = is_in_step_ && !request_.second.has_qwords;
    const Arg result = request_.results != 0 && returns_in_step ? s.new_lanes(request_.results) : Arg{};
    for (unsigned i = 0; i < request_.results && !request_.is_uniform; ++i) {
      results_[i] = result ? result.part(i) : s.new_lanes();
    }
    const uint8_t lanes = request_.is_uniform ? 1 : s.width();
    for (lane_ = 0; lane_ < lanes; lane_ += request_.lanes) {
      const Arg from = first ? first : piece(request_.first);
      const Arg data = second ? second : piece(request_.second);
      const Arg response = result || request_.results == 0 ? result : s.new_registers(request_.results * registers_);
      send_piece(response, from, data, surface);
      if (!result) take_results(response);
    }
    return results_;
  }

 private:
  // The two parts must not overlap, so a value that is in both gets a copy that allocation will not merge.
  PayloadPart apart_from_first(PayloadPart part) {
    for (Arg& word : part.words) {
      if (word.bank == Bank::lane && std::ranges::count(request_.first.words, word) != 0)
        word = s.convert(Type::d, word);
    }
    return part;
  }

  Arg whole(const PayloadPart& part) {
    return is_in_step_ && !part.has_qwords && !part.words.empty() ? s.join(part.words) : Arg{};
  }

  Arg parameter(Arg registers, size_t index, bool has_qwords) const {
    const unsigned bytes = registers_ * register_bytes;
    const unsigned offset = has_qwords ? index / 2 * 2 * bytes + index % 2 * 4 : index * bytes;
    return request_.is_uniform ? registers.part(offset / 4) : registers.at(offset).strided(has_qwords ? 2 : 1);
  }

  // Lanes that are two dwords apart fill two registers with eight.
  void move(Arg to, Arg from, bool has_qwords) {
    s.copy(to, from);
    s.restrict_last(lane_, request_.lanes);
    if (has_qwords) s.last().most_lanes = register_dwords;
  }

  Arg piece(const PayloadPart& part) {
    if (part.words.empty()) return {};
    const Arg registers = s.new_registers(part.words.size() * registers_);
    for (size_t i = 0; i < part.words.size(); ++i) {
      if (part.words[i]) move(parameter(registers, i, part.has_qwords), part.words[i], part.has_qwords);
    }
    return registers;
  }

  void take_results(Arg response) {
    const bool has_qwords = request_.second.has_qwords;
    for (unsigned i = 0; i < request_.results; ++i) {
      const Arg word = parameter(response, i, has_qwords);
      if (request_.is_uniform) {
        results_[i] = s.convert(Type::ud, word);
      } else {
        move(results_[i], word, has_qwords);
      }
    }
  }

  void send_piece(Arg response, Arg first, Arg second, Arg surface) {
    const auto length = [&](size_t words) { return static_cast<unsigned>(words * registers_); };
    const MessageLengths lengths = {request_.header ? 1 : length(request_.first.words.size()),
                                    length(request_.second.words.size()), length(request_.results),
                                    static_cast<bool>(request_.header)};
    Send message = request_.send;
    if (request_.upper_descriptor != 0 && lane_ % lanes_in_half != 0) message.descriptor = request_.upper_descriptor;
    message.descriptor |= lengths.descriptor_bits();
    message.extended |= lengths.extended_bits();
    Inst& inst = emit_send(s, message, response, first, second, surface);
    s.restrict_last(lane_, request_.lanes);
    inst.no_mask = request_.is_uniform;
    // The sampler takes no fewer lanes than its message has. It is asked only for sizes, so the others do no harm.
    if (request_.is_uniform && message.sfid != Sfid::sampler) inst.size = 1;
    inst.pinned = request_.has_effect;
    const bool skips_helpers = request_.skips_helpers && s.has_helpers;
    inst.is_predicated = request_.is_guarded || skips_helpers;
    inst.flag = skips_helpers ? alive_flag : 0;
  }

  Selection& s;
  const Request& request_;
  const unsigned registers_;  // Of a parameter.
  const bool is_in_step_;
  uint8_t lane_ = 0;  // The first of the piece.
  Selection::Vector results_;
};

AtomicOperation operation_of(ir::AtomicOp op) {
  using enum AtomicOperation;
  switch (op) {
    case ir::AtomicOp::add: return add;
    case ir::AtomicOp::imin: return signed_min;
    case ir::AtomicOp::umin: return unsigned_min;
    case ir::AtomicOp::imax: return signed_max;
    case ir::AtomicOp::umax: return unsigned_max;
    case ir::AtomicOp::iand: return and_;
    case ir::AtomicOp::ior: return or_;
    case ir::AtomicOp::ixor: return xor_;
    case ir::AtomicOp::exchange: return exchange;
    default: return compare_exchange;
  }
}

}  // namespace

Selection::Vector send(Selection& s, const Request& request) { return Sender(s, request).run(); }

Inst& emit_send(Selection& s, Send message, Arg result, Arg first, Arg second, Arg surface) {
  if (surface && !surface.is_immediate()) {
    const Arg extended = architecture(arf::a0).at(4 * extended_dword);
    const Arg shifted = message.extended != 0 ? s.new_scalar() : extended;
    s.emit(Opcode::shl, shifted, surface, immediate(bindless_surface_shift));
    if (message.extended != 0) s.emit(Opcode::or_, extended, shifted, immediate(message.extended));
    message.extended_in_a0 = true;
    message.extended_dword = extended_dword;
  }
  Inst& inst = s.append(message.sfid == Sfid::render_cache ? Opcode::sendc : Opcode::send);
  inst.send = message;
  inst.dst = result;
  inst.src = {first, second};
  inst.pinned = !result;
  return inst;
}

AtomicData atomic_data(const Selection& s, const Instr& instr, size_t value_index) {
  AtomicData atomic = {operation_of(instr.atomic_op()), {.has_qwords = instr.bits == 64}};
  if (atomic.operation == AtomicOperation::add && instr.operand(value_index)->is_constant(1)) {
    return {AtomicOperation::increment, {}};
  }
  for (size_t i = instr.operands.size(); i-- > value_index;) {
    const Instr& value = *instr.operand(i);
    for (size_t half = 0; half < instr.bits / 32U; ++half) {
      atomic.data.words.push_back(instr.bits == 64 ? s.operand_of(value, half) : s.value(&value));
    }
  }
  return atomic;
}

}  // namespace scoria::intel

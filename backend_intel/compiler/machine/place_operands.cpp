// From the machine IR, with its registers allocated, to the hardware's instructions.
#include "backend_intel/compiler/machine/passes.h"
#include "backend_intel/isa/messages.h"

namespace scoria::intel {
namespace {

// Bytes beyond the file are those of a region's last stride.
void add_bytes(RegisterSet& set, uint32_t first, uint32_t count) {
  const uint32_t end = std::min(divide_up(first + count, register_bytes), register_count);
  for (uint32_t number = first / register_bytes; count != 0 && number < end; ++number) set[number] = true;
}

class Placer {
 public:
  explicit Placer(const MachineProgram& program) : program_(program) { code_.reserve(program.insts.size() + 8); }

  std::vector<Placed> run() {
    for (const Inst& inst : program_.insts) {
      if (inst.kind == InstKind::label || inst.kind == InstKind::thread_branch || inst.kind == InstKind::thread_jump) {
        code_.push_back({.kind = inst.kind, .label = inst.label});
      } else if (inst.is_send()) {
        place_send(inst);
      } else if (info(inst.opcode).is_alu()) {
        if (!inst.is_copy() || inst.dst.number != inst.src[0].number) place_alu(inst);
      } else if (inst.is_real()) {
        begin(inst, inst.first_channel, inst.size);
      }
    }
    return std::move(code_);
  }

 private:
  Placed& begin(const Inst& inst, uint8_t channel, uint8_t lanes) {
    return code_.emplace_back(
        Placed{.instruction = {.opcode = inst.opcode,
                               .size = lanes,
                               .first_channel = channel,
                               .no_mask = inst.no_mask,
                               .predicate = inst.is_predicated ? Predicate::normal : Predicate::none,
                               .invert_predicate = inst.invert_predicate,
                               .condition = inst.condition,
                               .flag = inst.flag,
                               .saturate = inst.saturate,
                               .write_accumulator = inst.write_accumulator,
                               .branch_control = inst.branch_control,
                               .send = inst.send},
               .label = inst.label,
               .uip = inst.uip,
               .location = inst.location});
  }

  // In bytes from r0, of what the operand has for that channel.
  uint32_t address(const Inst& inst, Arg arg, unsigned channel) const {
    const uint32_t start = arg.number * 4 + arg.byte;
    if (arg.bank != Bank::lane) return start + arg.region.element(channel - inst.first_channel) * size_of(arg.type);
    return start + channel / lanes_in_half * program_.upper_half_distance * register_bytes +
           channel % lanes_in_half * 4;
  }

  static Operand general(uint32_t address) {
    return {.file = File::general,
            .number = static_cast<uint8_t>(address / register_bytes),
            .byte = static_cast<uint8_t>(address % register_bytes)};
  }

  Operand alu_operand(const Inst& inst, Arg arg, const Instruction& piece, RegisterSet& touched) const {
    if (arg.bank == Bank::spill_bytes) arg = immediate(program_.spill_bytes);
    if (arg.mode == Arg::Mode::as_address) arg = immediate(arg.number * 4, Type::uw);
    if (arg.is_immediate()) return {.file = File::immediate, .type = arg.type, .immediate = arg.number};
    Operand operand;
    if (arg.bank == Bank::architecture) {
      operand = {.number = static_cast<uint8_t>(arg.number), .byte = static_cast<uint8_t>(arg.byte)};
    } else if (arg.mode == Arg::Mode::through_a0) {
      operand = {.file = File::general, .indirect = true};
      add_bytes(touched, arg.number * 4, arg.size * 4);
    } else if (arg) {
      const uint32_t first = address(inst, arg, piece.first_channel);
      operand = general(first);
      add_bytes(touched, first, (arg.region.element(piece.size - 1) + 1) * size_of(arg.type));
    }
    operand.type = arg.type;
    operand.region = piece.size == 1 ? Region{} : arg.region;
    operand.negate = arg.negate;
    operand.absolute = arg.absolute;
    return operand;
  }

  void place_alu(const Inst& inst) {
    const OpcodeInfo& opcode = info(inst.opcode);
    const uint8_t lanes = std::min(inst.size, inst.most_lanes);
    for (uint8_t channel = inst.first_channel; channel < inst.first_channel + inst.size; channel += lanes) {
      Placed& placed = begin(inst, channel, lanes);
      Instruction& piece = placed.instruction;
      piece.destination = alu_operand(inst, inst.dst, piece, placed.writes);
      piece.destination.region = {.horizontal = std::max<uint8_t>(piece.destination.region.vertical, 1)};
      for (unsigned i = 0; i < opcode.alu_sources(); ++i) {
        piece.sources[i] = alu_operand(inst, inst.src[i], piece, placed.reads);
      }
      Region& third = piece.sources[2].region;
      third = {.horizontal = third.vertical};
    }
  }

  // Nothing else is live by then, so what is not in the lane bank is simply copied to where it must be.
  Arg move_to_final_registers(const Inst& send, unsigned length) {
    const Arg to = payload_register(first_final_register);
    for (unsigned i = 0; i < length; ++i) {
      place_alu({.opcode = Opcode::mov,
                 .size = register_dwords,
                 .no_mask = true,
                 .dst = to.at(i * register_bytes),
                 .src = {send.src[0].strided(1).at(i * register_bytes)},
                 .location = send.location});
    }
    return to;
  }

  void place_send(Inst inst) {
    const MessageLengths lengths = MessageLengths::from(inst.send.descriptor, inst.send.extended);
    if (inst.send.end_of_thread && inst.src[0].bank != Bank::lane) {
      inst.src[0] = move_to_final_registers(inst, lengths.first);
    }
    Placed& placed = begin(inst, inst.first_channel, inst.size);
    const auto registers = [&](Arg arg, unsigned count, RegisterSet& touched) {
      if (count == 0) return Operand();
      const uint32_t first = address(inst, arg, inst.first_channel);
      add_bytes(touched, first, count * register_bytes);
      return general(first);
    };
    placed.instruction.destination = registers(inst.dst, lengths.response, placed.writes);
    placed.instruction.sources[0] = registers(inst.src[0], lengths.first, placed.reads);
    placed.instruction.sources[1] = registers(inst.src[1], lengths.second, placed.reads);
    if (inst.send.extended_in_a0) placed.instruction.send.extended = 0;
  }

  const MachineProgram& program_;
  std::vector<Placed> code_;
};

}  // namespace

std::vector<Placed> place_operands(const MachineProgram& program) { return Placer(program).run(); }

}  // namespace scoria::intel

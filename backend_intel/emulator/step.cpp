// Turns code into steps.
#include "backend_intel/emulator/step.h"

#include <algorithm>
#include <bit>

#include "backend_intel/isa/bits.h"
#include "backend_intel/isa/encoding.h"

namespace scoria::intel {
namespace {

unsigned place_of(const Operand& operand) {
  if (operand.file == File::general) return operand.number * register_bytes;
  // Those after null lie in the table's order.
  const auto index = static_cast<unsigned>(find_architecture_register(operand.number) - architecture_registers);
  return place::a0 + (index - 1) * register_bytes;
}

// A sign, three bits of exponent with a bias of 3, and four of mantissa. There are no denormals.
uint32_t expand_small_float(uint32_t byte) {
  const uint32_t magnitude = byte & 127;
  return (byte & 128) << 24 | (magnitude == 0 ? 0 : (magnitude << 19) + (124U << 23));
}

Lanes constant_lanes(const Operand& operand) {
  const Type type = operand.type;
  Lanes lanes{.type = type == Type::vf   ? Type::f
                      : type == Type::v  ? Type::w
                      : type == Type::uv ? Type::uw
                                         : type,
              .is_constant = true,
              .is_uniform = !is_packed_vector(type)};
  for (unsigned lane = 0; lane < max_lanes; ++lane) {
    const uint32_t nibble = operand.immediate >> lane % 8 * 4 & 15;
    switch (type) {
      case Type::uv: lanes.values[lane] = nibble; break;
      case Type::v: lanes.values[lane] = sign_extend(nibble, 4) & 0xffff; break;
      case Type::vf: lanes.values[lane] = expand_small_float(operand.immediate >> lane % 4 * 8 & 255); break;
      default: lanes.values[lane] = operand.immediate;
    }
  }
  return lanes;
}

// An indirect operand's lanes are left for resolve().
Lanes plan_operand(const Operand& operand, Region region, unsigned count, Footprint& footprint) {
  if (operand.file == File::immediate) return constant_lanes(operand);
  Lanes lanes{.type = operand.type};
  lanes.values.fill(place::null);
  if (operand.indirect || operand.is_null()) return lanes;
  const unsigned size = size_of(operand.type);
  const unsigned base = place_of(operand);
  lanes.is_packed = lanes.is_uniform = true;
  for (unsigned lane = 0; lane < count; ++lane) {
    lanes.values[lane] = base + operand.byte + region.element(lane) * size;
    lanes.is_packed &= region.element(lane) == lane;
    lanes.is_uniform &= region.element(lane) == 0;
    footprint.add_bytes(lanes.values[lane], size);
  }
  return lanes;
}

Region destination_region(const Instruction& instruction) {
  return {.vertical = instruction.destination.region.horizontal};
}

bool copies_bits(const Instruction& instruction) {
  if (instruction.opcode != Opcode::mov && instruction.opcode != Opcode::sel) return false;
  if (instruction.saturate || instruction.write_accumulator || instruction.condition != Condition::none) return false;
  if (instruction.destination.file != File::general) return false;
  return std::ranges::all_of(std::span(instruction.sources).first(info(instruction.opcode).alu_sources()),
                             [&](const Operand& source) {
                               return source.type == instruction.destination.type && !source.negate && !source.absolute;
                             });
}

void plan_alu(Step& step) {
  const Instruction& instruction = step.instruction;
  const Operand& destination = instruction.destination;
  step.destination = plan_operand(destination, destination_region(instruction), instruction.size, step.uses.written);
  step.depends_on_a0 = destination.indirect;
  for (unsigned i = 0; i < info(instruction.opcode).alu_sources(); ++i) {
    const Operand& source = instruction.sources[i];
    step.sources[i] = plan_operand(source, source_region(instruction, i), instruction.size, step.uses.read);
    step.depends_on_a0 |= source.indirect;
  }
  step.copies_bits = copies_bits(instruction);
  if (instruction.write_accumulator || instruction.opcode == Opcode::mac || instruction.opcode == Opcode::mach) {
    // It is laid out as the destination is.
    const Operand accumulator{.type = destination.type, .number = arf::acc0, .byte = destination.byte};
    step.accumulator = plan_operand(accumulator, destination_region(instruction), instruction.size, step.uses.read);
    if (step.accumulator.values[instruction.size - 1] >= place::f0)
      broken(Rule::region, "it overruns the accumulators");
  }
}

uint32_t step_at(std::span<const Step> steps, int64_t offset) {
  const auto found = std::ranges::lower_bound(steps, offset, {}, [](const Step& step) { return step.uses.offset; });
  if (found == steps.end() || found->uses.offset != offset)
    broken(Rule::control_flow, "no instruction starts at its target");
  return found - steps.begin();
}

void plan_branch(Step& step, std::span<Step> steps) {
  const Instruction& instruction = step.instruction;
  if (instruction.branch_control && instruction.opcode != Opcode::goto_) {
    broken(Rule::unknown_encoding, "the emulator lacks branch control on if and else");
  }
  step.jip = step_at(steps, int64_t{step.uses.offset} + instruction.jip);
  const bool has_uip = info(instruction.opcode).format == Format::branch;
  step.uip = has_uip ? step_at(steps, int64_t{step.uses.offset} + instruction.uip) : step.jip;
  steps[step.jip].is_target = steps[step.uip].is_target = true;
  const bool names_loop = instruction.opcode == Opcode::break_ || instruction.opcode == Opcode::cont;
  if (names_loop && steps[step.uip].instruction.opcode != Opcode::while_)
    broken(Rule::control_flow, "its UIP is no while");
  if (instruction.opcode == Opcode::goto_ && instruction.branch_control != (instruction.uip <= 0)) {
    broken(Rule::control_flow, "a goto has branch control if and only if it goes backward");
  }
  const bool waits_at_jip = instruction.opcode == Opcode::if_ || instruction.opcode == Opcode::else_;
  if (has_uip && !instruction.branch_control && (waits_at_jip ? instruction.jip : instruction.uip) <= 0)
    broken(Rule::control_flow, "its channels would wait behind it");
}

void plan(Step& step, std::span<Step> steps) {
  if (!step.is_decoded)
    broken(Rule::unknown_encoding, "{}", &step == &steps.back() ? "the code has ended" : "this is no instruction");
  const Instruction& instruction = step.instruction;
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (const std::string complaint = broken_constraint(instruction); !complaint.empty())
    broken(Rule::region, "{}", complaint);
  if (opcode.is_alu()) plan_alu(step);
  if (opcode.is_control_flow()) plan_branch(step, steps);
  if (opcode.format != Format::send) return;
  step.depends_on_a0 = instruction.send.descriptor_in_a0 || instruction.send.extended_in_a0;
  if (!step.depends_on_a0)
    step.send = plan_send(instruction, instruction.send.descriptor, instruction.send.extended, step.uses);
}

void resolve_operand(const Operand& operand, Region region, const Thread& thread, uint32_t enabled, Lanes& lanes,
                     RegisterSet& reached) {
  const unsigned size = size_of(operand.type);
  lanes.type = operand.type;
  lanes.values.fill(place::null);
  const bool per_row = region.vertical == Region::address_per_row;
  if (per_row) region.vertical = 0;
  for (; enabled != 0; enabled &= enabled - 1) {
    const unsigned lane = std::countr_zero(enabled);
    const unsigned word = operand.address_word + (per_row ? lane / region.width : 0);
    if (word >= 16) broken(Rule::region, "lane {} needs a0.{}, which does not exist", lane, word);
    const unsigned address =
        thread.get<uint16_t>(place::a0 + 2 * word) + operand.address_offset + region.element(lane) * size;
    if (address >= place::a0 || address % size != 0) {
      broken(Rule::region, "lane {} has the register address {:#x}, which is misaligned or beyond r127", lane, address);
    }
    lanes.values[lane] = address;
    reached.add(address / register_bytes);
  }
}

}  // namespace

std::vector<Step> plan_steps(std::span<const uint64_t> code) {
  std::vector<Step> steps;
  for (size_t at = 0; at < code.size(); at += Bits{{code[at], 0}}.get(compacted_field) != 0 ? 1 : 2) {
    const std::optional<Instruction> instruction = decode(code.subspan(at));
    Step& step = steps.emplace_back();
    step.uses.offset = at * 8;
    step.is_decoded = instruction.has_value();
    if (instruction) step.instruction = *instruction;
  }
  steps.emplace_back().uses.offset = code.size_bytes();
  for (Step& step : steps) {
    try {
      plan(step, steps);
    } catch (const Fault& fault) {
      step.fault = fault;
      step.depends_on_a0 = false;
    }
  }
  return steps;
}

Resolution resolve(const Step& step, const Thread& thread) {
  const Instruction& instruction = step.instruction;
  Resolution resolution;
  if (info(instruction.opcode).format == Format::send) {
    resolution.descriptor =
        instruction.send.descriptor_in_a0 ? thread.get<uint32_t>(place::a0) : instruction.send.descriptor;
    resolution.extended = MessageLengths::from(0, extended_descriptor(thread, instruction.send)).extended_bits();
    return resolution;
  }
  const uint32_t lanes = running_lanes(thread, instruction);
  std::array<Lanes, 3>& indirect = thread.group->indirect;
  for (unsigned i = 0; i < 2; ++i) {
    const Operand& source = instruction.sources[i];
    if (source.indirect) resolve_operand(source, source.region, thread, lanes, indirect[i], resolution.read);
  }
  if (instruction.destination.indirect)
    resolve_operand(instruction.destination, destination_region(instruction), thread, lanes, indirect[2],
                    resolution.written);
  return resolution;
}

}  // namespace scoria::intel

// The rules on regions, types and modifiers, from the "Register Region Restrictions" of Intel's Tiger Lake manuals.
#include <fmt/core.h>

#include <algorithm>

#include "backend_intel/isa/instruction.h"

namespace scoria::intel {
namespace {

// Each check returns what is wrong, or null.
using Complaint = const char*;

Complaint check_extent(const Operand& operand, Region region, unsigned lanes) {
  const unsigned size = size_of(operand.type);
  if (lanes * size > 2 * register_bytes) return "has more lanes than two registers hold";
  if (operand.indirect) return nullptr;
  if (operand.byte % size != 0) return "is not aligned to its type";
  const unsigned last_byte = operand.byte + (region.element(lanes - 1) + 1) * size - 1;
  const unsigned last = last_byte / register_bytes;
  if (last > 1) return "spans more than two registers";
  if (operand.file == File::general) return operand.number + last < register_count ? nullptr : "is beyond r127";
  const ArchitectureRegister* known = find_architecture_register(operand.number);
  return known && last_byte < known->bytes ? nullptr : "overruns its architecture register";
}

Complaint check_region(const Operand& source, unsigned lanes) {
  const auto [vertical, width, horizontal] = source.region;
  if (width > lanes) return "is wider than the execution size";
  if (vertical == Region::address_per_row) return source.indirect ? nullptr : "has no vertical stride";
  if (width == lanes && horizontal != 0 && vertical != width * horizontal) {
    return "has one row, so its vertical stride must be its width times its horizontal stride";
  }
  if (width == 1 && horizontal != 0) return "has a width of 1, so its horizontal stride must be 0";
  if (lanes == 1 && vertical != 0) return "has one element, so its strides must be 0";
  if (vertical == 0 && horizontal == 0 && width != 1) return "has strides of 0, so its width must be 1";
  const auto register_of = [&](unsigned lane) {
    return (source.byte + source.region.element(lane) * size_of(source.type)) / register_bytes;
  };
  for (unsigned row = 0; row < lanes && !source.indirect; row += width) {
    if (register_of(row) != register_of(row + width - 1)) return "has a row that crosses into another register";
  }
  return nullptr;
}

Complaint check_source(const Instruction& instruction, unsigned index) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  const Operand& source = instruction.sources[index];
  const bool is_ternary = opcode.format == Format::ternary;
  if (source.is_null()) return "is null";
  if (opcode.domain != Domain::any && is_float(source.type) != (opcode.domain == Domain::floats)) {
    return "has a type that the instruction does not take";
  }
  if (is_float(source.type) != is_float(instruction.sources[0].type)) return "mixes integers and floats";
  if ((source.negate || source.absolute) && (opcode.limits & no_modifiers) != 0) return "cannot have a modifier";
  if (source.absolute && opcode.domain == Domain::bits) return "of a logic instruction cannot have (abs)";
  const unsigned least = (opcode.limits & only_32_bits) != 0 ? 4 : (opcode.limits & no_bytes) != 0 ? 2 : 1;
  if (size_of(source.type) < least && (source.file != File::immediate || is_float(source.type)))
    return "is too narrow for the instruction";
  const Type result = instruction.destination.type;
  if (opcode.opcode == Opcode::csel && source.file != File::immediate && size_of(source.type) != size_of(result))
    return "must have the destination's size";
  if (source.file == File::immediate) {
    if (size_of(source.type) == 1) return "is an immediate byte";
    if (!is_ternary) return index + 1 == opcode.alu_sources() ? nullptr : "is an immediate, but not the last";
    if (index == 1) return "cannot be an immediate";
    if (index == 2 && source.type == Type::hf && result == Type::f) return "cannot be an immediate half among floats";
    return size_of(source.type) == 2 && !is_packed_vector(source.type) ? nullptr : "must be a 16-bit immediate";
  }
  if (is_packed_vector(source.type)) return "has the type of an immediate";
  if (index == 1 && size_of(source.type) == 1) return "cannot be a byte";
  if (is_ternary && source.indirect) return "of a ternary instruction cannot be indirect";
  if (index == 1 && source.region.vertical == Region::address_per_row) return "cannot have an address for each row";
  if (const Complaint complaint = is_ternary ? nullptr : check_region(source, instruction.size)) return complaint;
  return check_extent(source, source_region(instruction, index), instruction.size);
}

Complaint check_destination(const Instruction& instruction) {
  const Operand& destination = instruction.destination;
  const Operand& first = instruction.sources[0];
  const unsigned size = size_of(destination.type);
  const unsigned stride = destination.region.horizontal;
  if (destination.file == File::immediate || is_packed_vector(destination.type)) return "is an immediate";
  if (stride == 0) return "has a stride of 0";
  if (destination.is_null()) return nullptr;
  if (const Complaint complaint =
          check_extent(destination, {.vertical = destination.region.horizontal}, instruction.size)) {
    return complaint;
  }
  if (is_packed_vector(first.type) && (destination.byte % 16 != 0 || stride * size != size_of(first.type))) {
    return "of a vector immediate must be aligned to 16 bytes, with the stride of the vector's elements";
  }
  const bool converts_half =
      is_float(first.type) != is_float(destination.type) && (first.type == Type::hf || destination.type == Type::hf);
  if (converts_half && instruction.size > 1 && (stride * size != 4 || destination.byte % 4 != 0))
    return "of a conversion between an integer and a half must have a dword for each lane";
  const unsigned execution = execution_type_size(instruction);
  const bool copies_bytes = instruction.opcode == Opcode::mov && size_of(first.type) == 1 && !first.negate &&
                            !first.absolute && !instruction.saturate;
  const bool is_mixed_float = destination.type == Type::hf && is_float(first.type);
  if (execution <= size || instruction.size == 1 || copies_bytes || is_mixed_float) return nullptr;
  if (stride * size < execution) return "is narrower than the execution type, and its stride must make up for that";
  if (destination.byte % execution > (size == 1 ? 1 : 0)) return "is not aligned to the execution type";
  return nullptr;
}

Complaint check_controls(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const bool has_condition = instruction.condition != Condition::none;
  const bool has_predicate = instruction.predicate != Predicate::none;
  const unsigned end = instruction.first_channel + instruction.size;
  if (instruction.first_channel % instruction.size != 0)
    return "the first channel is no multiple of the execution size";
  if ((has_condition || has_predicate) && instruction.flag % 2 * 16 + end > 32) return "the channels overrun the flag";
  const uint8_t limits = info(opcode).limits;
  if (instruction.saturate && (limits & no_saturation) != 0) return "it cannot saturate";
  if (has_condition && (limits & no_condition) != 0) return "it cannot have a condition";
  if (has_predicate && (limits & no_predicate) != 0) return "it cannot have a predicate";
  if ((opcode == Opcode::cmp || opcode == Opcode::csel) && !has_condition) return "it needs a condition";
  if (opcode == Opcode::sel && has_condition == has_predicate) return "it needs either a condition or a predicate";
  const Type factor = instruction.sources[opcode == Opcode::mad ? 2 : 1].type;
  const bool multiplies = opcode == Opcode::mul || opcode == Opcode::mac || opcode == Opcode::mad;
  if (multiplies && (factor == Type::d || factor == Type::ud)) {
    return "the multiplier takes at most 16 bits of the last source";
  }
  const Type first = instruction.sources[0].type;
  if (opcode == Opcode::mul && (first == Type::d || first == Type::ud) && (instruction.saturate || has_condition))
    return "a product of dwords can have neither saturation nor a condition";
  const Type result = instruction.destination.type;
  const bool mixes_floats = info(opcode).format == Format::binary && is_float(first) && is_float(result) &&
                            (first != result || factor != result);
  if (mixes_floats && instruction.size > 8 && (result == Type::f || instruction.destination.region.horizontal == 1))
    return "mixed halves and floats have at most 8 lanes";
  if ((opcode == Opcode::math_iqot || opcode == Opcode::math_irem) && instruction.size > 8) {
    return "integer division has at most 8 lanes";
  }
  if ((opcode == Opcode::addc || opcode == Opcode::subb) && !instruction.write_accumulator) return "it needs AccWrEn";
  return nullptr;
}

}  // namespace

Region source_region(const Instruction& instruction, unsigned source) {
  const Region region = instruction.sources[source].region;
  if (info(instruction.opcode).format != Format::ternary) return region;
  if (source == 2 || (region.vertical == 0 && region.horizontal != 0)) return {.vertical = region.horizontal};
  const unsigned width = region.horizontal == 0 ? region.vertical : region.vertical / region.horizontal;
  return {region.vertical, static_cast<uint8_t>(std::max(width, 1U)), region.horizontal};
}

unsigned execution_type_size(const Instruction& instruction) {
  unsigned size = 2;
  for (unsigned i = 0; i < info(instruction.opcode).alu_sources(); ++i) {
    size = std::max(size, size_of(instruction.sources[i].type));
  }
  return size;
}

std::string broken_constraint(const Instruction& instruction) {
  if (const Complaint complaint = check_controls(instruction)) return complaint;
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (!opcode.is_alu()) return {};
  for (unsigned i = 0; i < opcode.alu_sources(); ++i) {
    if (const Complaint complaint = check_source(instruction, i)) return fmt::format("source {} {}", i, complaint);
  }
  if (const Complaint complaint = check_destination(instruction)) return fmt::format("the destination {}", complaint);
  return {};
}

}  // namespace scoria::intel

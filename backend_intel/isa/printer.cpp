#include "backend_intel/isa/printer.h"

#include <fmt/core.h>

#include <set>

#include "backend_intel/isa/encoding.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

// By encoding.
constexpr std::string_view type_names[] = {"ub", "uw", "ud", "", "b", "w", "d", "", "", "hf", "f"};
constexpr std::string_view vector_type_names[] = {"uv", "v", "vf"};
constexpr std::string_view predicate_names[] = {"",        "",        ".anyv",   ".allv",  ".any2h",
                                                ".all2h",  ".any4h",  ".all4h",  ".any8h", ".all8h",
                                                ".any16h", ".all16h", ".any32h", ".all32h"};
constexpr std::string_view condition_names[] = {"", "eq", "ne", "gt", "ge", "lt", "le", "", "", "un"};
constexpr std::string_view sfid_names[] = {"",   "", "smpl", "gtwy", "",     "rc", "urb",
                                           "ts", "", "dcro", "dc0",  "pixi", "dc1"};

std::string_view type_name(Type type) {
  const auto code = static_cast<size_t>(type);
  return is_packed_vector(type) ? vector_type_names[code % 16 / 4] : type_names[code];
}

std::string flag_name(unsigned flag) { return fmt::format("f{}.{}", flag / 2, flag % 2); }

std::string register_name(const Operand& operand) {
  if (operand.file == File::general) return fmt::format("r{}", operand.number);
  const ArchitectureRegister* known = find_architecture_register(operand.number);
  return std::string(known ? known->name : "?");
}

std::string place(const Operand& operand) {
  if (operand.indirect) {
    if (operand.address_offset == 0) return fmt::format("r[a0.{}]", operand.address_word);
    return fmt::format("r[a0.{},{}]", operand.address_word, operand.address_offset);
  }
  if (operand.is_null() && operand.byte < size_of(operand.type)) return "null";
  if (operand.file == File::architecture && operand.number == arf::ce)
    return operand.byte == 0 ? "ce" : fmt::format("ce.{}", operand.byte);
  return fmt::format("{}.{}", register_name(operand), operand.byte / size_of(operand.type));
}

std::string source_text(const Instruction& instruction, unsigned index) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  const Operand& source = instruction.sources[index];
  const std::string_view type = type_name(source.type);
  if (source.file == File::immediate) {
    if (source.type != Type::w && source.type != Type::d) return fmt::format("0x{:X}:{}", source.immediate, type);
    return fmt::format("{}:{}", sign_extend(source.immediate, 8 * size_of(source.type)), type);
  }
  const auto [vertical, width, horizontal] = source.region;
  std::string region;
  if (opcode.format == Format::ternary) {
    region = index == 2 ? fmt::format("{}", horizontal) : fmt::format("{};{}", vertical, horizontal);
  } else if (vertical == Region::address_per_row) {
    region = fmt::format("{},{}", width, horizontal);
  } else {
    region = fmt::format("{};{},{}", vertical, width, horizontal);
  }
  const std::string_view sign = !source.negate ? "" : opcode.domain == Domain::bits ? "~" : "-";
  return fmt::format("{}{}{}<{}>:{}", sign, source.absolute ? "(abs)" : "", place(source), region, type);
}

std::string alu_operands(const Instruction& instruction) {
  std::string text;
  if (instruction.condition != Condition::none) {
    text = fmt::format(" ({}){}", condition_names[static_cast<size_t>(instruction.condition)],
                       flag_name(instruction.flag));
  }
  const Operand& destination = instruction.destination;
  text += fmt::format(" {}{}<{}>:{}", instruction.saturate ? "(sat)" : "", place(destination),
                      destination.region.horizontal, type_name(destination.type));
  for (unsigned i = 0; i < info(instruction.opcode).alu_sources(); ++i) text += ' ' + source_text(instruction, i);
  return text;
}

std::string send_operands(const Instruction& instruction) {
  const Send& send = instruction.send;
  return fmt::format(
      " {} {} {} {} {}", register_name(instruction.destination), register_name(instruction.sources[0]),
      register_name(instruction.sources[1]),
      send.extended_in_a0 ? fmt::format("a0.{}", send.extended_dword) : fmt::format("0x{:X}", send.extended),
      send.descriptor_in_a0 ? "a0.0" : fmt::format("0x{:08X}", send.descriptor));
}

void add_to_list(std::string& list, std::string_view item) {
  if (!list.empty()) list += ',';
  list += item;
}

std::string sync_operand(const Operand& source) {
  if (source.file != File::immediate) return " null";
  std::string tokens;
  for (unsigned token = 0; token < token_count; ++token) {
    if (source.immediate >> token & 1) add_to_list(tokens, fmt::format("${}", token));
  }
  return fmt::format(" ({})", tokens);
}

std::string prefix(const Instruction& instruction) {
  if (instruction.predicate == Predicate::none) return instruction.no_mask ? "(W) " : "";
  return fmt::format("({}{}{}{}) ", instruction.no_mask ? "W&" : "", instruction.invert_predicate ? "~" : "",
                     flag_name(instruction.flag), predicate_names[static_cast<size_t>(instruction.predicate)]);
}

std::string options(const Instruction& instruction) {
  std::string list;
  if (instruction.write_accumulator) add_to_list(list, "AccWrEn");
  if (instruction.atomic) add_to_list(list, "Atomic");
  if (instruction.compacted) add_to_list(list, "Compacted");
  if (instruction.send.end_of_thread) add_to_list(list, "EOT");
  if (instruction.send.serialize) add_to_list(list, "Serialize");
  const auto [distance, use, token] = instruction.swsb;
  if (distance != 0) add_to_list(list, fmt::format("@{}", distance));
  if (use != TokenUse::none) {
    add_to_list(list, fmt::format("${}{}", token,
                                  use == TokenUse::set      ? ""
                                  : use == TokenUse::source ? ".src"
                                                            : ".dst"));
  }
  return list.empty() ? list : fmt::format(" {{{}}}", list);
}

// Targets are labels if the instruction's own offset is known.
std::string text_at(const Instruction& instruction, std::optional<int64_t> offset) {
  const auto target = [&](int32_t distance) {
    return offset ? fmt::format(" L{}", *offset + distance) : fmt::format(" {}", distance);
  };
  const OpcodeInfo& opcode = info(instruction.opcode);
  std::string text = prefix(instruction).append(opcode.text);
  if (instruction.branch_control) text += ".b";
  if (opcode.format == Format::send) text += fmt::format(".{}", sfid_names[static_cast<size_t>(instruction.send.sfid)]);
  if (opcode.format != Format::nop && opcode.format != Format::sync && instruction.opcode != Opcode::jmpi) {
    text += fmt::format(" ({}|M{})", instruction.size, instruction.first_channel);
  }
  switch (opcode.format) {
    case Format::nop: break;
    case Format::sync: text += sync_operand(instruction.sources[0]); break;
    case Format::send: text += send_operands(instruction); break;
    case Format::jump: text += target(instruction.jip); break;
    case Format::branch: text += target(instruction.jip) + target(instruction.uip); break;
    default: text += alu_operands(instruction);
  }
  return text + options(instruction);
}

}  // namespace

std::string to_text(const Instruction& instruction) { return text_at(instruction, std::nullopt); }

std::string disassemble(std::span<const uint64_t> code) {
  std::vector<std::pair<int64_t, std::string>> lines;
  std::set<int64_t> targets;
  for (size_t at = 0; at < code.size();) {
    const auto offset = static_cast<int64_t>(8 * at);
    const std::optional<Instruction> instruction = decode(code.subspan(at));
    lines.emplace_back(offset,
                       instruction ? text_at(*instruction, offset) : fmt::format("// unknown: {:#018x}", code[at]));
    at += instruction ? instruction->bytes() / 8 : 1;
    if (!instruction || !info(instruction->opcode).is_control_flow()) continue;
    targets.insert(offset + instruction->jip);
    if (info(instruction->opcode).format == Format::branch) targets.insert(offset + instruction->uip);
  }
  std::string text;
  for (const auto& [offset, line] : lines) {
    if (targets.contains(offset)) text += fmt::format("L{}:\n", offset);
    text += line + '\n';
  }
  return text;
}

}  // namespace scoria::intel

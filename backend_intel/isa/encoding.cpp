// Where each field lies is written once, in Codec, which runs in either direction.
#include "backend_intel/isa/encoding.h"

#include <algorithm>

#include "backend_intel/isa/bits.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

constexpr int reserved = -1;

// The values of a field by encoding, and the reverse.
struct Choices {
  std::array<int, 16> values{};
  std::array<uint8_t, 256> codes{};  // Too large for any field, if the value has none.

  constexpr Choices(std::initializer_list<int> list) {
    values.fill(reserved);
    codes.fill(UINT8_MAX);
    std::ranges::copy(list, values.begin());
    for (size_t code = 0; code < list.size(); ++code) {
      if (values[code] != reserved) codes[values[code]] = code;
    }
  }
};

constexpr Choices sizes = {1, 2, 4, 8, 16, 32};
constexpr Choices widths = {1, 2, 4, 8, 16};
constexpr Choices first_channels = {0, 4, 8, 12, 16, 20, 24, 28};
constexpr Choices horizontal_strides = {0, 1, 2, 4};
constexpr Choices vertical_strides = {
    0,        1,        2,        4,        8,        16,       32,       reserved,
    reserved, reserved, reserved, reserved, reserved, reserved, reserved, Region::address_per_row};
constexpr Choices ternary_vertical_strides = {0, 1, 4, 8};
constexpr Choices ternary_destination_strides = {1, 2};
constexpr Choices register_types = {0, 1, 2, reserved, 4, 5, 6, reserved, reserved, 9, 10};
constexpr Choices immediate_types = {16, 1, 2, reserved, 20, 5, 6, reserved, 24, 9, 10};
constexpr Choices predicates = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
constexpr Choices conditions = {0, 1, 2, 3, 4, 5, 6, reserved, reserved, 9};
constexpr Choices sfids = {reserved, reserved, 2, 3, reserved, 5, 6, 7, reserved, 9, 10, 11, 12};

constexpr Field function_field{95, 92};

// An operand's register takes 14 bits from `base`: the file, the byte and the number; or an indirect address.
struct OperandLayout {
  uint8_t base;
  Field type;
  Field horizontal;
  Field indirect;
  Field is_immediate;
  Field absolute;
  Field negate;
  Field width;
  Field vertical;
};
constexpr OperandLayout destination_layout{50, {39, 36}, {49, 48}, bit(35)};
constexpr OperandLayout source_layouts[] = {
    {66, {43, 40}, {65, 64}, bit(80), bit(46), bit(44), bit(45), {83, 81}, {87, 84}},
    {98, {91, 88}, {97, 96}, bit(112), bit(47), bit(120), bit(121), {115, 113}, {119, 116}},
};

struct TernaryLayout {
  uint8_t base;
  Field type;  // Its low three bits. All operands share the fourth.
  Field horizontal;
  Field absolute;
  Field negate;
  std::optional<Field> is_immediate;
  std::optional<std::array<Field, 2>> vertical;
};
constexpr Field ternary_is_float = bit(39);
constexpr TernaryLayout ternary_layouts[] = {
    {66, {42, 40}, {65, 64}, bit(44), bit(45), bit(46), {{bit(43), bit(35)}}},
    {98, {90, 88}, {97, 96}, bit(86), bit(87), std::nullopt, {{bit(91), bit(83)}}},
    {114, {82, 80}, {113, 112}, bit(84), bit(85), bit(47), std::nullopt},
};

constexpr Field run(unsigned low, unsigned width) {
  return {static_cast<uint8_t>(low + width - 1), static_cast<uint8_t>(low)};
}

uint8_t swsb_byte(Swsb swsb) {
  if (swsb.use == TokenUse::none) return swsb.distance;
  if (swsb.distance != 0) return 0x80 | swsb.distance << 4 | swsb.token;
  return (swsb.use == TokenUse::set ? 0x40 : swsb.use == TokenUse::source ? 0x30 : 0x20) | swsb.token;
}

std::optional<Swsb> swsb_from(uint8_t byte, bool is_out_of_order) {
  const uint8_t token = byte & 15;
  const uint8_t kind = byte >> 4 & 7;
  if (byte < 8) return Swsb{.distance = byte};
  if (byte >= 0x90) return Swsb{kind, is_out_of_order ? TokenUse::set : TokenUse::destination, token};
  if (kind == 2 || kind == 3) return Swsb{0, kind == 2 ? TokenUse::destination : TokenUse::source, token};
  if (kind == 4 && is_out_of_order) return Swsb{0, TokenUse::set, token};
  return std::nullopt;
}

// Moves every field from `instruction` to `bits`, or the other way. `valid` tells whether all of them fitted.
template <bool encoding>
struct Codec {
  Instruction instruction;
  Bits bits;
  bool valid = true;

  // A number whose parts lie in several places, from its highest bits to its lowest.
  uint64_t transfer(std::span<const Field> fields, uint64_t value) {
    if (encoding) {
      uint64_t rest = value;
#pragma GCC unroll 5
      for (size_t i = fields.size(); i != 0; --i) {
        bits.set(fields[i - 1], rest);
        rest >>= fields[i - 1].width();
      }
      valid &= rest == 0;
      return value;
    }
    value = 0;
    for (const Field part : fields) value = value << part.width() | bits.get(part);
    return value;
  }

  int transfer_choice(std::span<const Field> fields, int value, const Choices& choices) {
    const size_t code = transfer(fields, choices.codes[value]);
    if (encoding) return value;
    valid &= choices.values[code] != reserved;
    return valid ? choices.values[code] : value;
  }

  template <typename T>
  void field(Field place, T& value) {
    value = static_cast<T>(transfer({&place, 1}, static_cast<uint64_t>(value)));
  }

  template <typename T>
  void choice(Field place, T& value, const Choices& choices) {
    value = static_cast<T>(transfer_choice({&place, 1}, static_cast<int>(value), choices));
  }

  template <typename T>
  void signed_field(Field place, T& value) {
    const int64_t moved = sign_extend(transfer({&place, 1}, value & bit_mask(place.width())), place.width());
    valid &= !encoding || moved == value;
    value = static_cast<T>(moved);
  }

  // Returns the bit.
  bool flag(Field place, bool value) { return transfer({&place, 1}, value) != 0; }

  void whole_register(unsigned base, Operand& operand) {
    valid &= operand.file != File::immediate;
    operand.file = flag(run(base, 1), operand.file == File::general) ? File::general : File::architecture;
    field(run(base + 6, 8), operand.number);
    valid &= operand.file == File::general ? operand.number < register_count
                                           : find_architecture_register(operand.number) != nullptr;
  }

  void direct_register(unsigned base, Operand& operand) {
    whole_register(base, operand);
    field(run(base + 1, 5), operand.byte);
  }

  void register_operand(const OperandLayout& layout, Operand& operand) {
    choice(layout.type, operand.type, register_types);
    choice(layout.horizontal, operand.region.horizontal, horizontal_strides);
    field(layout.indirect, operand.indirect);
    if (!operand.indirect) return direct_register(layout.base, operand);
    operand.file = File::general;
    signed_field(run(layout.base, 10), operand.address_offset);
    field(run(layout.base + 10, 4), operand.address_word);
  }

  // Returns whether the source is an immediate.
  bool immediate(const OperandLayout& layout, Operand& source) {
    if (!flag(layout.is_immediate, source.file == File::immediate)) return false;
    source.file = File::immediate;
    choice(layout.type, source.type, immediate_types);
    if (size_of(source.type) == 2 && !is_packed_vector(source.type)) {
      field({127, 112}, source.immediate);
      field({111, 96}, source.immediate);
    } else {
      field({127, 96}, source.immediate);
    }
    return true;
  }

  void basic_operands(unsigned count) {
    register_operand(destination_layout, instruction.destination);
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; ++i) {
      if (i == count) break;
      const OperandLayout& layout = source_layouts[i];
      Operand& source = instruction.sources[i];
      if (immediate(layout, source)) {
        valid &= i + 1 == count;
        continue;
      }
      register_operand(layout, source);
      field(layout.absolute, source.absolute);
      field(layout.negate, source.negate);
      choice(layout.width, source.region.width, widths);
      choice(layout.vertical, source.region.vertical, vertical_strides);
    }
  }

  void ternary_type(Field place, Operand& operand) {
    const Field places[] = {ternary_is_float, place};
    operand.type = static_cast<Type>(transfer_choice(places, static_cast<int>(operand.type), register_types));
    valid &= !operand.indirect && is_float(operand.type) == is_float(instruction.destination.type);
  }

  void ternary_operands() {
    ternary_type({38, 36}, instruction.destination);
    choice(bit(48), instruction.destination.region.horizontal, ternary_destination_strides);
    direct_register(destination_layout.base, instruction.destination);
    valid &= instruction.destination.byte % 8 == 0;
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; ++i) {
      const TernaryLayout& layout = ternary_layouts[i];
      Operand& source = instruction.sources[i];
      ternary_type(layout.type, source);
      if (layout.is_immediate && flag(*layout.is_immediate, source.file == File::immediate)) {
        source.file = File::immediate;
        field(run(layout.horizontal.low, 16), source.immediate);
        continue;
      }
      direct_register(layout.base, source);
      field(layout.absolute, source.absolute);
      field(layout.negate, source.negate);
      choice(layout.horizontal, source.region.horizontal, horizontal_strides);
      if (!layout.vertical) continue;
      source.region.vertical = transfer_choice(*layout.vertical, source.region.vertical, ternary_vertical_strides);
    }
  }

  void alu(const OpcodeInfo& opcode) {
    field(bit(33), instruction.write_accumulator);
    field(bit(34), instruction.saturate);
    if (opcode.is_math()) {
      valid &= instruction.condition == Condition::none;
    } else {
      choice(function_field, instruction.condition, conditions);
    }
    if (opcode.format == Format::ternary) return ternary_operands();
    basic_operands(opcode.alu_sources());
  }

  void send() {
    constexpr Field descriptor[] = {{123, 122}, {71, 67}, {55, 51}, {121, 113}, {91, 81}};
    constexpr Field extended[] = {{127, 124}, {97, 96}, {65, 64}, {47, 35}, {103, 99}};
    Send& message = instruction.send;
    whole_register(destination_layout.base, instruction.destination);
    for (unsigned i = 0; i < 2; ++i) whole_register(source_layouts[i].base, instruction.sources[i]);
    choice(function_field, message.sfid, sfids);
    field(bit(33), message.serialize);
    field(bit(34), message.end_of_thread);
    field(bit(48), message.descriptor_in_a0);
    field(bit(49), message.extended_in_a0);
    if (!message.descriptor_in_a0) message.descriptor = transfer(descriptor, message.descriptor);
    if (message.extended_in_a0) return field({42, 40}, message.extended_dword);
    valid &= message.extended % 64 == 0;
    message.extended = transfer(extended, message.extended >> 6) << 6;
  }

  // Targets in registers are not supported.
  void targets(bool has_uip) {
    valid &= flag(source_layouts[0].is_immediate, true);
    signed_field({127, 96}, instruction.jip);
    if (!has_uip) return;
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::if_ || opcode == Opcode::else_ || opcode == Opcode::goto_) {
      field(bit(33), instruction.branch_control);
    }
    flag(source_layouts[1].is_immediate, true);
    signed_field({95, 64}, instruction.uip);
  }

  void swsb(const OpcodeInfo& opcode) {
    uint8_t byte = swsb_byte(instruction.swsb);
    field({15, 8}, byte);
    const std::optional<Swsb> mark = swsb_from(byte, opcode.is_out_of_order());
    valid &= mark && (!encoding || *mark == instruction.swsb);
    if (mark) instruction.swsb = *mark;
  }

  void all_fields() {
    const OpcodeInfo& opcode = info(instruction.opcode);
    swsb(opcode);
    if (opcode.format == Format::nop) return;
    choice({18, 16}, instruction.size, sizes);
    choice({21, 19}, instruction.first_channel, first_channels);
    field({23, 22}, instruction.flag);
    if (opcode.format != Format::sync) {
      choice({27, 24}, instruction.predicate, predicates);
      field(bit(28), instruction.invert_predicate);
    }
    field(bit(31), instruction.no_mask);
    field(bit(32), instruction.atomic);
    if (opcode.is_alu()) return alu(opcode);
    if (opcode.format == Format::send) return send();
    if (opcode.is_control_flow()) return targets(opcode.format == Format::branch);
    // sync has a null destination with a stride of 1.
    flag(bit(48), true);
    immediate(source_layouts[0], instruction.sources[0]);
  }
};

// Inlined and unrolled, the codec's tables become constants.
[[gnu::flatten]] Bits full_form(const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  Codec<true> codec{.instruction = instruction};
  codec.bits.set(opcode_field, opcode.code);
  if (opcode.has_function()) codec.bits.set(function_field, opcode.function);
  codec.all_fields();
  if (!codec.valid) fail(ErrorKind::internal, "this {} has a value that Xe-LP cannot encode", opcode.text);
  return codec.bits;
}

std::optional<uint64_t> compacted_form(const Instruction& instruction, const Bits& full) {
  const OpcodeInfo& opcode = info(instruction.opcode);
  if (!opcode.is_alu() && opcode.format != Format::sync) return std::nullopt;
  return compact_bits(full, opcode.format == Format::ternary);
}

}  // namespace

void encode(const Instruction& instruction, std::vector<uint64_t>& code) {
  if (!instruction.compacted) {
    for (const uint64_t half : full_form(instruction).halves) code.push_back(half);
    return;
  }
  const std::optional<uint64_t> word = compacted_form(instruction, full_form(instruction));
  if (!word) fail(ErrorKind::internal, "this {} has no compacted form", info(instruction.opcode).text);
  code.push_back(*word);
}

void encode_shortest(const Instruction& instruction, std::vector<uint64_t>& code) {
  const Bits full = full_form(instruction);
  // Mesa compacts math, but iga64 cannot read that.
  const std::optional<uint64_t> word =
      info(instruction.opcode).is_math() ? std::nullopt : compacted_form(instruction, full);
  if (word) return code.push_back(*word);
  for (const uint64_t half : full.halves) code.push_back(half);
}

bool can_compact(const Instruction& instruction) {
  return compacted_form(instruction, full_form(instruction)).has_value();
}

std::optional<Instruction> decode(std::span<const uint64_t> code) {
  if (code.empty()) return std::nullopt;
  Bits bits{{code[0], code.size() > 1 ? code[1] : 0}};
  const bool compacted = bits.get(compacted_field) != 0;
  if (!compacted && code.size() < 2) return std::nullopt;
  for (const OpcodeInfo& opcode : opcode_table) {
    if (opcode.code != bits.get(opcode_field)) continue;
    if (compacted && !opcode.is_alu() && opcode.format != Format::sync) break;
    if (compacted) bits = expand_bits(code[0], opcode.format == Format::ternary);
    if (opcode.has_function() && opcode.function != bits.get(function_field)) continue;
    Codec<false> codec{.instruction = {.opcode = opcode.opcode, .compacted = compacted}, .bits = bits};
    codec.all_fields();
    if (codec.valid) return codec.instruction;
  }
  return std::nullopt;
}

}  // namespace scoria::intel

// Both directions go through the values of the fields, which layouts.h places.
#include "backend_amd/isa/encoding.h"

#include <algorithm>
#include <type_traits>

#include "backend_amd/isa/layouts.h"
#include "backend_amd/isa/printer.h"
#include "backend_amd/isa/registers.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::amd {
namespace {

using I = Instruction;

// What stands for src[0] when a DPP word follows.
constexpr uint32_t dpp16_code = 250, dpp8_code = 233, dpp8_inactive_code = 234;

struct Fields {
  std::array<uint32_t, static_cast<size_t>(Field::count)> values{};
  uint32_t& operator[](Field field) { return values[static_cast<size_t>(field)]; }
};

struct Words {
  std::array<uint32_t, 3> values{};
  unsigned size = 0;
};

// Calls visit(field, member) for the fields that are plain members.
void for_each_plain_field(auto& in, auto visit) {
  using enum Field;
  visit(immediate, in.immediate);
  visit(neg, in.neg);
  visit(abs, in.abs);
  visit(op_sel, in.op_sel);
  visit(op_sel_hi, in.op_sel_hi);
  visit(omod, in.omod);
  visit(clamp, in.clamp);
  visit(wait, in.wait);
  visit(glc, in.glc);
  visit(slc, in.slc);
  visit(dlc, in.dlc);
  visit(idxen, in.idxen);
  visit(offen, in.offen);
  visit(buffer_format, in.buffer_format);
  visit(dmask, in.dmask);
  visit(dim, in.dim);
  visit(unorm, in.unorm);
  visit(done, in.done);
}

bool is_flat(Format format) { return format >= Format::flat && format <= Format::scratch; }

bool has_signed_immediate(const OpcodeInfo& op) {
  return op.format == Format::global || op.format == Format::scratch ||
         (op.format == Format::smem && op.src[0] == Type::b64);
}

unsigned immediate_width(const Layout& layout) {
  for (const Placement& placement : layout.placements) {
    if (placement.field == Field::immediate) return placement.width;
  }
  return 0;
}

bool immediate_fits(const Instruction& in) {
  if (in.immediate == 0) return true;
  const OpcodeInfo& op = info(in.opcode);
  const unsigned width = immediate_width(layout_of(op.format));
  if (has_signed_immediate(op)) return sign_extend(in.immediate, width) == in.immediate;
  const bool has_sign_bit = op.format == Format::flat || op.format == Format::smem;
  return in.immediate >> (width - has_sign_bit) == 0;
}

const Layout& vop3_layout(const OpcodeInfo& op) {
  return op.has(trait::carries) ? vop3_carry_layout : layout_of(Format::vop3);
}

uint32_t dual_number(Opcode opcode) {
  return std::find(dual_opcodes.begin(), dual_opcodes.end(), opcode) - dual_opcodes.begin();
}

Fields fields_of(const Instruction& in, bool is_promoted) {
  const OpcodeInfo& op = info(in.opcode);
  Fields fields;
  for_each_plain_field(in, [&](Field field, auto member) { fields[field] = static_cast<uint32_t>(member); });
  const auto code = [](Operand operand) { return operand.code % Operand::none_code; };
  for (unsigned slot = 0; slot < I::max_sources; ++slot) fields.values[slot] = code(in.src[slot]);
  fields[Field::dst] = code(in.dst);
  fields[Field::carry] = code(in.carry);
  fields[Field::opcode] = op.number + (is_promoted ? vop3_offset(op.format) : 0);

  if (op.has(trait::literal_src1)) fields[Field::src1] = fields[Field::src2];
  if (in.is_dual()) {
    fields[Field::opcode] = dual_number(in.opcode);
    fields[Field::dual] = dual_number(in.dual);
    if (info(in.dual).has(trait::literal_src1)) fields[Field::src5] = fields[Field::src6];
  } else if (op.format == Format::vopc && op.has(trait::writes_exec)) {
    fields[Field::dst] = exec.code;
  } else if (op.format == Format::exp) {
    for (unsigned slot = 0; slot < 4; ++slot) fields[Field::present] |= !in.src[slot].is_none() << slot;
  } else if (op.format == Format::mimg) {
    fields[Field::present] = !in.src[I::more_addresses].is_none();
  } else if (is_flat(op.format)) {
    fields[Field::present] = op.format == Format::scratch && !in.src[I::address].is_none();
    if (in.src[I::resource].is_none()) fields[Field::src2] = null_sgpr.code;
  }
  if (in.dpp.kind == Dpp::Kind::dpp16) fields[Field::src0] = dpp16_code;
  if (in.dpp.kind == Dpp::Kind::dpp8) fields[Field::src0] = dpp8_code + in.dpp.fetch_inactive;
  return fields;
}

// The short encodings keep neg and abs here.
uint32_t dpp_word(const Instruction& in, bool is_short) {
  const Dpp& dpp = in.dpp;
  const uint32_t word = in.src[0].index() | dpp.control << 8;
  if (dpp.kind == Dpp::Kind::dpp8) return word;
  const uint32_t signs = (in.neg & 1) | (in.abs & 1) << 1 | (in.neg & 2) << 1 | (in.abs & 2) << 2;
  return word | dpp.fetch_inactive << 18 | dpp.bound_ctrl << 19 | (is_short ? signs << 20 : 0) | dpp.bank_mask << 24 |
         uint32_t{dpp.row_mask} << 28;
}

void read_dpp_word(uint32_t marker, uint32_t word, bool is_short, Instruction& in) {
  in.src[0] = vgpr(word & 0xff);
  if (marker != dpp16_code) {
    in.dpp = {.kind = Dpp::Kind::dpp8, .fetch_inactive = marker == dpp8_inactive_code, .control = word >> 8};
    return;
  }
  in.dpp = {.kind = Dpp::Kind::dpp16,
            .row_mask = static_cast<uint8_t>(word >> 28),
            .bank_mask = static_cast<uint8_t>(word >> 24 & 15),
            .bound_ctrl = (word >> 19 & 1) != 0,
            .fetch_inactive = (word >> 18 & 1) != 0,
            .control = word >> 8 & 0x1ff};
  if (!is_short) return;
  in.neg = (word >> 20 & 1) | (word >> 21 & 2);
  in.abs = (word >> 21 & 1) | (word >> 22 & 2);
}

Words words_of(const Instruction& in) {
  const OpcodeInfo& op = info(in.opcode);
  const bool is_promoted = is_promoted_to_vop3(in);
  const Layout& layout = in.is_dual()                               ? dual_layout
                         : is_promoted || op.format == Format::vop3 ? vop3_layout(op)
                                                                    : layout_of(op.format);
  Fields fields = fields_of(in, is_promoted);
  Words words{{layout.signature}, layout.dwords};
  for (const Placement& p : layout.placements) {
    words.values[p.position / 32] |= (fields[p.field] >> p.skipped & bit_mask(p.width)) << p.position % 32;
  }
  if (op.format == Format::mimg) {
    words.size += fields[Field::present];
  } else if (in.dpp.kind != Dpp::Kind::none) {
    words.values[words.size++] = dpp_word(in, layout.dwords == 1);
  } else if (const auto* found = std::find_if(in.src.begin(), in.src.end(), [](Operand s) { return s.is_literal(); });
             found != in.src.end()) {
    words.values[words.size++] = found->literal;
  }
  return words;
}

Fields read_fields(const Layout& layout, const Words& words) {
  Fields fields;
  for (const Placement& p : layout.placements) {
    fields[p.field] |= (words.values[p.position / 32] >> p.position % 32 & bit_mask(p.width)) << p.skipped;
  }
  return fields;
}

// Some signatures begin with another's, so the longest one decides.
std::optional<Format> format_of(uint32_t word) {
  std::optional<Format> best;
  for (unsigned i = 0; i <= static_cast<unsigned>(Format::mimg); ++i) {
    const Layout& layout = layout_of(static_cast<Format>(i));
    if ((word & layout.mask) == layout.signature && (!best || layout.mask > layout_of(*best).mask)) {
      best = static_cast<Format>(i);
    }
  }
  return best;
}

Opcode find_opcode(Format format, unsigned number) {
  const auto key = [](Format f, unsigned n) { return static_cast<size_t>(f) << 10 | n; };
  static const std::vector<Opcode> by_key = [&] {
    std::vector<Opcode> table(key(Format::mimg, 1023) + 1, Opcode::count);
    for (size_t i = 0; i < opcode_table.size(); ++i) {
      const OpcodeInfo& op = opcode_table[i];
      table[key(op.format, op.number)] = static_cast<Opcode>(i);
      if (op.format >= Format::vop1 && op.format <= Format::vopc) {
        table[key(Format::vop3, op.number + vop3_offset(op.format))] = static_cast<Opcode>(i);
      }
    }
    return table;
  }();
  return by_key[key(format, number)];
}

// The operands that a 32-bit vector encoding, or half of a pair, has no field for.
void add_implied_sources(const OpcodeInfo& op, Operand* src) {
  src[1] = vgpr(src[1].index());
  src[2] = op.has(trait::literal_src1) ? src[1] : op.has(trait::literal_src2) ? literal(0) : vcc;
  if (op.has(trait::literal_src1)) src[1] = literal(0);
}

// Reads every operand's field, and then keeps those that the instruction has.
void read_operands(Fields& fields, bool is_short, unsigned wave_size, Instruction& in) {
  const OpcodeInfo& op = info(in.opcode);
  const auto operand = [](uint32_t value, OperandClass kind) {
    return kind == OperandClass::vgpr ? vgpr(value % max_vgprs) : Operand{static_cast<uint16_t>(value)};
  };
  for (unsigned slot = 0; slot < I::max_sources; ++slot)
    in.src[slot] = operand(fields.values[slot], src_class(in, slot));
  in.dst = is_short && op.dst == Type::mask ? vcc : operand(fields[Field::dst], dst_class(in));
  if (op.has(trait::carries)) in.carry = is_short ? vcc : sgpr(fields[Field::carry]);
  if (is_short || in.is_dual()) add_implied_sources(op, in.src.data());

  const uint32_t present = fields[Field::present];
  if (in.is_dual()) {
    in.carry = vgpr(fields[Field::carry] | (~in.dst.code & 1));
    add_implied_sources(info(in.dual), &in.src[4]);
  } else if (op.format == Format::exp) {
    for (unsigned slot = 0; slot < 4; ++slot) {
      if ((present >> slot & 1) == 0) in.src[slot] = {};
    }
  } else if (op.format == Format::mimg && present == 0) {
    in.src[I::more_addresses] = {};
  } else if (is_flat(op.format)) {
    if (op.format == Format::scratch && present == 0) in.src[I::address] = {};
    if (in.src[I::resource] == null_sgpr) in.src[I::resource] = {};
  }

  if (dst_size(in, wave_size) == 0) in.dst = {};
  for (unsigned slot = 0; slot < I::max_sources; ++slot) {
    if (src_size(in, slot, wave_size) == 0) in.src[slot] = {};
  }
}

std::optional<Instruction> read_instruction(const Words& words, unsigned wave_size) {
  Instruction in;
  const Layout* layout = &dual_layout;
  if ((words.values[0] & dual_layout.mask) == dual_layout.signature) {
    Fields numbers = read_fields(dual_layout, words);
    in.opcode = dual_opcodes[numbers[Field::opcode]];
    if (numbers[Field::dual] < dual_opcodes.size()) in.dual = dual_opcodes[numbers[Field::dual]];
    if (in.opcode == Opcode::count || !in.is_dual()) return std::nullopt;
  } else {
    const std::optional<Format> format = format_of(words.values[0]);
    if (!format) return std::nullopt;
    in.opcode = find_opcode(*format, read_fields(layout_of(*format), words)[Field::opcode]);
    if (in.opcode == Opcode::count) return std::nullopt;
    layout = *format == Format::vop3 ? &vop3_layout(info(in.opcode)) : &layout_of(*format);
    in.force_vop3 = *format != info(in.opcode).format;
  }

  const OpcodeInfo& op = info(in.opcode);
  Fields fields = read_fields(*layout, words);
  for_each_plain_field(in, [&](Field field, auto& member) {
    member = static_cast<std::remove_reference_t<decltype(member)>>(fields[field]);
  });
  if (has_signed_immediate(op))
    in.immediate = static_cast<int32_t>(sign_extend(in.immediate, immediate_width(*layout)));
  const bool is_short = op.is_valu() && layout->dwords == 1;
  read_operands(fields, is_short, wave_size, in);

  const uint32_t next_word = words.values[layout->dwords];
  const uint32_t marker = fields[Field::src0];
  if (op.is_valu() && (marker == dpp16_code || marker == dpp8_code || marker == dpp8_inactive_code)) {
    read_dpp_word(marker, next_word, is_short, in);
  }
  for (Operand& source : in.src) {
    if (source.is_literal()) source.literal = next_word;
  }
  return in;
}

}  // namespace

void encode(const Instruction& in, unsigned wave_size, std::vector<uint32_t>& code) {
  const char* problem = checked_build ? encoding_problem(in, wave_size) : nullptr;
  if (!immediate_fits(in)) problem = "an immediate that does not fit";
  if (problem) fail(ErrorKind::internal, "`{}` has {}", to_string(in, wave_size), problem);
  const Words words = words_of(in);
  code.insert(code.end(), words.values.begin(), words.values.begin() + words.size);
}

std::optional<Decoded> decode(std::span<const uint32_t> code, unsigned wave_size) {
  Words given;
  std::copy_n(code.begin(), std::min(code.size(), given.values.size()), given.values.begin());
  const std::optional<Instruction> in = read_instruction(given, wave_size);
  if (!in || encoding_problem(*in, wave_size) || !immediate_fits(*in)) return std::nullopt;
  const Words words = words_of(*in);
  // LLVM leaves any register in the field of an export's component that is off.
  if (in->opcode == Opcode::exp) given.values[1] = words.values[1];
  if (words.size > code.size() ||
      !std::equal(words.values.begin(), words.values.begin() + words.size, given.values.begin())) {
    return std::nullopt;
  }
  return Decoded{*in, words.size};
}

}  // namespace scoria::amd

#include "backend_amd/isa/printer.h"

#include <fmt/core.h>

#include <bit>
#include <string_view>

#include "backend_amd/isa/buffer_formats.h"
#include "backend_amd/isa/encoding.h"
#include "backend_amd/isa/immediate_text.h"
#include "backend_amd/isa/registers.h"

namespace scoria::amd {
namespace {

using I = Instruction;

std::string signed_hex(int32_t value) { return fmt::format("{:#x}", value); }

std::string constant_text(Operand operand, Type type) {
  constexpr std::array<std::string_view, 9> floats = {"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                                      "-2.0", "4.0",  "-4.0", "0.15915494"};
  if (operand == shared_base) return "src_shared_base";
  if (operand == private_base) return "src_private_base";
  if (operand.is_literal()) return fmt::format("{:#x}", operand.literal);
  const std::optional<uint64_t> value = constant_value(operand, Type::b32);
  if (!value) return fmt::format("source_{}", operand.code);
  if (operand.code < 240) return std::to_string(static_cast<int32_t>(*value));
  const std::string_view text = floats[operand.code - 240];
  return std::string(text) + (text == floats.back() && size_in_bytes(type) == 8 ? "309189532" : "");
}

// One line: the operands, with commas between them, and then the modifiers.
class Printer {
 public:
  Printer(const Instruction& in, unsigned wave_size) : in_(in), op_(info(in.opcode)), wave_size_(wave_size) {}

  std::string print() {
    text_ = op_.name;
    if (op_.is_salu()) scalar_alu();
    if (op_.is_valu()) vector_alu();
    switch (op_.format) {
      case Format::smem: scalar_memory(); break;
      case Format::ldsdir: parameter_load(); break;
      case Format::ds: lds(); break;
      case Format::exp: export_values(); break;
      case Format::flat:
      case Format::global:
      case Format::scratch: flat(); break;
      case Format::mubuf:
      case Format::mtbuf: buffer(); break;
      case Format::mimg: image(); break;
      default: break;
    }
    return text_;
  }

  std::string print_half() {
    text_ = "v_dual" + std::string(op_.name.substr(1));
    dst();
    for (unsigned slot = 0; slot < 3; ++slot) {
      if (op_.src[slot] != Type::mask) src(slot);
    }
    return text_;
  }

 private:
  void operand(const std::string& text) {
    if (text.empty()) return;
    text_ += has_operand_ ? ", " : " ";
    text_ += text;
    has_operand_ = true;
  }
  void modifier(bool is_set, std::string_view text) {
    if (is_set) (text_ += ' ') += text;
  }
  void offset() { modifier(in_.immediate != 0, "offset:" + std::to_string(in_.immediate)); }
  void cache_policy() {
    modifier(in_.glc, "glc");
    modifier(in_.slc, "slc");
    modifier(in_.dlc, "dlc");
  }

  std::string source(unsigned slot) const {
    const Operand value = in_.src[slot];
    if (value.is_constant()) return constant_text(value, slot < 3 ? op_.src[slot] : Type::b32);
    return register_name(value, src_size(in_, slot, wave_size_));
  }
  void dst() { operand(register_name(in_.dst, dst_size(in_, wave_size_))); }
  void src(unsigned slot) { operand(source(slot)); }
  void src_or_off(unsigned slot) { operand(in_.src[slot].is_none() ? "off" : source(slot)); }
  // Buffers and images have one field for both.
  void data_or_dst() { in_.src[I::data].is_none() ? dst() : src(I::data); }

  void scalar_alu() {
    dst();
    src(0);
    src(1);
    if (op_.format == Format::sopk) operand(signed_hex(in_.immediate));
    if (op_.format == Format::sopp) operand(program_control_text(in_.opcode, in_.immediate));
  }

  void vector_alu() {
    const bool is_promoted = is_promoted_to_vop3(in_);
    const bool has_dpp = in_.dpp.kind != Dpp::Kind::none;
    if (has_dpp) {
      text_ += is_promoted || op_.format == Format::vop3 ? "_e64_dpp" : op_.format == Format::vopc ? "" : "_dpp";
    } else if (op_.format <= Format::vopc && !op_.has(trait::short_only)) {
      text_ += is_promoted ? "_e64" : "_e32";
    }
    dst();
    operand(register_name(in_.carry, wave_size_ / 32));
    const bool is_packed = op_.format == Format::vop3p && !op_.has(trait::mixed);
    for (unsigned slot = 0; slot < 3; ++slot) operand(is_packed ? source(slot) : signed_source(slot));

    const bool is_interpolation = op_.format == Format::vinterp;
    if (!is_interpolation) halves();
    modifier(in_.clamp, "clamp");
    if (is_interpolation) halves();
    modifier(in_.omod != 0, std::array{"", "mul:2", "mul:4", "div:2"}[in_.omod % 4]);
    modifier(is_interpolation, fmt::format("wait_exp:{}", in_.wait));
    modifier(has_dpp, dpp_text(in_.dpp));
  }

  std::string signed_source(unsigned slot) const {
    const bool has_abs = in_.abs >> slot & 1;
    std::string text = has_abs ? '|' + source(slot) + '|' : source(slot);
    if ((in_.neg >> slot & 1) == 0) return text;
    return in_.src[slot].is_constant() && !has_abs ? "neg(" + text + ')' : '-' + text;
  }

  void halves() {
    const bool is_permute = in_.opcode == Opcode::v_permlane16_b32 || in_.opcode == Opcode::v_permlanex16_b32;
    const unsigned count = is_permute || op_.src[2] == Type::none ? 2 : 3;
    const auto bits = [&](std::string_view name, unsigned value, unsigned usual, bool with_dst = false) {
      if (((value ^ usual) & ((1U << count) - 1 + 8)) == 0) return;
      text_ += fmt::format(" {}:[", name);
      for (unsigned i = 0; i < count; ++i) text_ += fmt::format("{}{}", i == 0 ? "" : ",", value >> i & 1);
      text_ += with_dst ? fmt::format(",{}]", value >> 3) : "]";
    };
    bits("op_sel", in_.op_sel, 0, op_.format != Format::vop3p && !is_permute);
    if (op_.format != Format::vop3p) return;
    bits("op_sel_hi", in_.op_sel_hi, op_.has(trait::mixed) ? 0 : 7);
    if (op_.has(trait::mixed)) return;
    bits("neg_lo", in_.neg, 0);
    bits("neg_hi", in_.abs, 0);
  }

  void scalar_memory() {
    dst();
    src(0);
    const bool only_immediate = in_.src[1] == null_sgpr && in_.immediate != 0;
    operand(only_immediate ? signed_hex(in_.immediate) : source(1));
    modifier(!only_immediate && in_.immediate != 0, "offset:" + signed_hex(in_.immediate));
    cache_policy();
  }

  void parameter_load() {
    dst();
    operand(fmt::format("attr{}.{} wait_vdst:{}", in_.immediate / 4, "xyzw"[in_.immediate & 3], in_.wait));
  }

  void lds() {
    dst();
    for (unsigned slot = 0; slot < 3; ++slot) src(slot);
    if (op_.has(trait::two_addresses)) {
      modifier((in_.immediate & 0xff) != 0, fmt::format("offset0:{}", in_.immediate & 0xff));
      modifier(in_.immediate >> 8 != 0, fmt::format("offset1:{}", in_.immediate >> 8));
    } else if (in_.opcode == Opcode::ds_swizzle_b32) {
      modifier(in_.immediate != 0, "offset:" + swizzle_text(in_.immediate));
    } else {
      offset();
    }
  }

  void export_values() {
    modifier(true, export_target_text(in_.immediate));
    for (unsigned slot = 0; slot < 4; ++slot) src_or_off(slot);
    modifier(in_.done, "done");
  }

  void flat() {
    dst();
    src_or_off(I::address);
    src(I::data);
    if (op_.format != Format::flat) src_or_off(I::resource);
    offset();
    cache_policy();
  }

  void buffer() {
    if (op_.traits == 0) return;
    data_or_dst();
    src_or_off(I::address);
    src(I::resource);
    src(I::soffset);
    // LLVM leaves out format 1, its default.
    if (const auto format = buffer_format(in_.buffer_format); format && in_.buffer_format != 1) {
      modifier(true, "format:[" + to_string(*format) + ']');
    }
    modifier(in_.idxen, "idxen");
    modifier(in_.offen, "offen");
    offset();
    cache_policy();
  }

  void image() {
    constexpr std::array<std::string_view, 8> dims = {"1D",       "2D",       "3D",      "CUBE",
                                                      "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
    std::string addresses = source(I::address);
    for (unsigned slot = I::more_addresses; slot < I::max_sources && !in_.src[slot].is_none(); ++slot) {
      addresses += ", " + source(slot);
    }
    if (!in_.src[I::more_addresses].is_none()) {
      addresses = '[' + addresses + ']';
      if (op_.has(trait::samples)) text_ += ' ';  // As LLVM does.
    }
    data_or_dst();
    operand(addresses);
    src(I::resource);
    src(I::sampler);
    modifier(true, fmt::format("dmask:{:#x} dim:SQ_RSRC_IMG_{}", in_.dmask, dims[static_cast<size_t>(in_.dim)]));
    modifier(in_.unorm, "unorm");
    cache_policy();
  }

  const Instruction& in_;
  const OpcodeInfo& op_;
  unsigned wave_size_;
  std::string text_;
  bool has_operand_ = false;
};

}  // namespace

std::string register_name(Operand first, unsigned count) {
  if (first.is_none()) return "";
  if (first == null_sgpr) return "null";
  if (first == m0) return "m0";
  if (first == vcc) return count == 2 ? "vcc" : "vcc_lo";
  if (first == exec) return count == 2 ? "exec" : "exec_lo";
  if (first == vcc_hi) return "vcc_hi";
  if (first == exec_hi) return "exec_hi";
  const char file = first.is_vgpr() ? 'v' : 's';
  if (count <= 1) return fmt::format("{}{}", file, first.index());
  return fmt::format("{}[{}:{}]", file, first.index(), first.index() + count - 1);
}

std::string to_string(const Instruction& in, unsigned wave_size) {
  if (!in.is_dual()) return Printer(in, wave_size).print();
  const auto [x, y] = split_dual(in);
  return Printer(x, wave_size).print_half() + " :: " + Printer(y, wave_size).print_half();
}

std::string disassemble(std::span<const uint32_t> code, unsigned wave_size, bool annotated) {
  std::string text;
  for (size_t at = 0; at < code.size();) {
    const std::optional<Decoded> decoded = decode(code.subspan(at), wave_size);
    const std::string line =
        decoded ? to_string(decoded->instruction, wave_size) : fmt::format(".long {:#010x}", code[at]);
    const size_t end = at + (decoded ? decoded->dwords : 1);
    text += annotated ? fmt::format("{:<71} ; {:06x}:", line, 4 * at) : line;
    for (; at < end; ++at) text += annotated ? fmt::format(" {:08x}", code[at]) : "";
    text += '\n';
  }
  return text;
}

}  // namespace scoria::amd

// Which combinations of operands and modifiers are instructions.
#include <algorithm>
#include <bit>

#include "backend_amd/isa/buffer_formats.h"
#include "backend_amd/isa/encoding.h"
#include "backend_amd/isa/layouts.h"
#include "backend_amd/isa/registers.h"

namespace scoria::amd {
namespace {

using I = Instruction;

const char* operand_problem(Operand operand, unsigned size, OperandClass wanted) {
  using enum OperandClass;
  if (size == 0) return operand.is_none() ? nullptr : "an operand too many";
  if (operand.is_none()) return "a missing operand";
  if (operand.is_vgpr()) {
    if (wanted != vgpr && wanted != any) return "a VGPR in a scalar's place";
    return operand.index() + size > max_vgprs ? "a tuple past the last VGPR" : nullptr;
  }
  if (wanted == vgpr) return "a scalar in a VGPR's place";
  if (operand.is_constant()) {
    if (wanted == scalar) return "a constant in a register's place";
    const bool is_aperture = size == 2 && (operand == shared_base || operand == private_base);
    return is_aperture || constant_value(operand, Type::b32) ? nullptr : "an unknown source";
  }
  if (operand == null_sgpr) return size > 2 ? "null as a wide tuple" : nullptr;
  if (operand.code % std::min(size, 4U) != 0) return "a misaligned SGPR tuple";
  const unsigned end = operand.code + size;
  const bool exists = end <= max_sgprs || (size <= 2 && (end <= vcc_hi.code + 1U || operand.code >= m0.code));
  return exists ? nullptr : "a scalar register that shaders lack";
}

const char* operands_problem(const Instruction& in, unsigned wave_size) {
  if (const char* problem = operand_problem(in.dst, dst_size(in, wave_size), dst_class(in))) return problem;
  const unsigned carry_size = in.is_dual() ? 1 : info(in.opcode).has(trait::carries) ? wave_size / 32 : 0;
  const OperandClass carry_class = in.is_dual() ? OperandClass::vgpr : OperandClass::scalar;
  if (const char* problem = operand_problem(in.carry, carry_size, carry_class)) return problem;
  Operand first_literal;
  for (unsigned slot = 0; slot < I::max_sources; ++slot) {
    const Operand source = in.src[slot];
    if (const char* problem = operand_problem(source, src_size(in, slot, wave_size), src_class(in, slot)))
      return problem;
    if (!source.is_literal()) continue;
    if (!first_literal.is_none() && source != first_literal) return "two literals";
    if (info(in.opcode).is_vmem() || in.dpp.kind != Dpp::Kind::none) return "a literal where none fits";
    first_literal = source;
  }
  return nullptr;
}

// Scalar registers and the literal reach the vector ALU over one narrow bus.
const char* constant_bus_problem(const Instruction& in, unsigned wave_size) {
  const OpcodeInfo& op = info(in.opcode);
  std::array<RegisterRange, I::max_sources + 1> sources{};
  size_t count = 0;
  constexpr unsigned implied = 0;  // As a size. An implied vcc counts even if a source names it too.
  const auto add = [&](Operand source, unsigned size) {
    const RegisterRange range{source.code, static_cast<uint16_t>(size)};
    if (std::count(sources.begin(), sources.begin() + count, range) == 0) sources[count++] = range;
  };
  for (unsigned slot = 0; slot < I::max_sources; ++slot) {
    const Operand source = in.src[slot];
    if (!source.is_literal() && (!source.is_scalar() || source == null_sgpr)) continue;
    add(source, in.is_dual() && slot % 4 == 2 && source == vcc ? implied : src_size(in, slot, wave_size));
  }
  if (op.has(trait::reads_vcc)) add(vcc, implied);
  if (op.has(trait::reads_m0)) add(m0, 1);
  const bool is_wide_shift =
      in.opcode == Opcode::v_lshlrev_b64 || in.opcode == Opcode::v_lshrrev_b64 || in.opcode == Opcode::v_ashrrev_i64;
  return count > (is_wide_shift ? 1 : 2) ? "too many scalar sources" : nullptr;
}

const char* dpp_problem(const Instruction& in, const OpcodeInfo& op) {
  const auto is_wide = [](Type type) { return size_in_bytes(type) == 8; };
  if (op.has(trait::no_dpp) || op.format >= Format::vop3p || op.src[0] == Type::none || is_wide(op.dst) ||
      std::any_of(op.src.begin(), op.src.end(), is_wide)) {
    return "DPP on an opcode that lacks it";
  }
  const uint32_t control = in.dpp.control;
  if (in.dpp.kind == Dpp::Kind::dpp8) return control >> 24 != 0 ? "an unknown DPP control" : nullptr;
  const bool is_known = control < Dpp::row_shl || (control < Dpp::row_ror + 16 && control % 16 != 0) ||
                        control == Dpp::row_mirror || control == Dpp::row_half_mirror ||
                        (control >= Dpp::row_share && control < Dpp::row_xmask + 16);
  return is_known ? nullptr : "an unknown DPP control";
}

const char* modifier_problem(const Instruction& in, const OpcodeInfo& op) {
  unsigned signed_sources = in.opcode == Opcode::v_cndmask_b32 || in.opcode == Opcode::v_dot4_i32_iu8 ? 3 : 0;
  for (unsigned slot = 0; slot < 3; ++slot) signed_sources |= is_float(op.src[slot]) << slot;
  if (((in.neg | in.abs) & ~signed_sources) != 0) return "neg or abs on an integer";
  if (in.abs != 0 && (op.has(trait::carries) || op.format == Format::vinterp)) return "abs where it has no field";
  const bool is_class_test = op.format == Format::vopc && op.src[0] != op.src[1];
  const bool takes_clamp = is_float(op.dst) || (is_float(op.src[0]) && !is_class_test) || op.has(trait::saturates);
  if (in.clamp && !takes_clamp) return "a stray clamp";
  for (unsigned slot = 0; slot < 3; ++slot) {
    const bool has_sign = ((in.neg | in.abs) >> slot & 1) != 0;
    if (has_sign && op.src[slot] == Type::f64 && in.src[slot].is_literal()) return "neg or abs on a 64-bit literal";
  }
  const bool selects_lane = in.opcode == Opcode::v_readlane_b32 || in.opcode == Opcode::v_writelane_b32;
  if (selects_lane && in.src[1].is_literal()) return "a literal as a lane's number";
  if (in.omod != 0 && (!is_float(op.dst) || op.format >= Format::vop3p)) return "a stray omod";
  if (in.op_sel != 0 && op.format != Format::vop3p && !op.has(trait::selects_halves)) return "a stray op_sel";
  if (in.op_sel_hi != 0 && op.format != Format::vop3p) return "a stray op_sel_hi";
  if (op.has(trait::short_only) && is_promoted_to_vop3(in)) return "a vop3 form of an opcode that has none";
  if ((op.has(trait::literal_src1) && !in.src[1].is_literal()) ||
      (op.has(trait::literal_src2) && !in.src[2].is_literal())) {
    return "something else in a literal's place";
  }
  return in.dpp.kind == Dpp::Kind::none ? nullptr : dpp_problem(in, op);
}

const char* dual_problem(const Instruction& pair, unsigned wave_size) {
  if (wave_size != 32) return "dual issue in wave64";
  if (std::count(dual_opcodes.begin(), dual_opcodes.begin() + 16, pair.opcode) == 0 ||
      std::count(dual_opcodes.begin(), dual_opcodes.end(), pair.dual) == 0) {
    return "an opcode that cannot be that half of a pair";
  }
  const auto [x, y] = split_dual(pair);
  if (pair != make_dual(x, y) || is_promoted_to_vop3(x) || is_promoted_to_vop3(y)) return "a half that needs vop3";
  if (const char* problem = modifier_problem(y, info(y.opcode))) return problem;
  const auto conflict = [](Operand a, Operand b, unsigned banks) {
    return a.is_vgpr() && b.is_vgpr() && a.code % banks == b.code % banks;
  };
  const auto third = [](const Instruction& half) {
    return info(half.opcode).has(trait::reads_dst) ? half.dst : half.src[2];
  };
  const bool conflicts = conflict(x.dst, y.dst, 2) || conflict(x.src[0], y.src[0], 4) ||
                         conflict(x.src[1], y.src[1], 4) || conflict(third(x), third(y), 2);
  return conflicts ? "a bank conflict" : nullptr;
}

const char* memory_problem(const Instruction& in, const OpcodeInfo& op) {
  const bool shares_data = op.format >= Format::mubuf && op.atomic() != Atomic::none && in.glc;
  if (shares_data && in.dst != in.src[I::data]) return "an atomic that returns elsewhere than in its data";
  if (op.format == Format::mtbuf && !buffer_format(in.buffer_format)) return "an unknown buffer format";
  if (op.format != Format::mimg) return nullptr;
  if (in.dmask == 0 || (op.has(trait::gathers) && !std::has_single_bit(in.dmask))) return "a wrong dmask";
  const unsigned words = op.atomic() == Atomic::compare_swap ? 3 : 1;
  if (op.atomic() != Atomic::none && in.dmask != words) return "an image atomic of other than 32 bits";
  const bool needs_levels = op.has(trait::samples | trait::has_lod) && in.opcode != Opcode::image_get_resinfo;
  return needs_levels && in.dim >= ImageDim::d2_msaa ? "a sampler or a level on a multisampled image" : nullptr;
}

bool is_export_target(int32_t target) {
  using namespace export_target;
  return target <= mrtz || (target >= pos0 && target <= pos0 + 4) || (target >= prim && target <= dual_src_blend0 + 1);
}

}  // namespace

bool is_promoted_to_vop3(const Instruction& in) {
  const OpcodeInfo& op = info(in.opcode);
  if (op.format < Format::vop1 || op.format > Format::vopc || in.is_dual()) return false;
  if (in.force_vop3 || in.clamp || in.omod != 0 || in.op_sel != 0) return true;
  if ((in.neg | in.abs) != 0 && in.dpp.kind != Dpp::Kind::dpp16) return true;
  if (op.format != Format::vop1 && !in.src[op.has(trait::literal_src1) ? 2 : 1].is_vgpr()) return true;
  if ((op.dst == Type::mask && in.dst != vcc) || (op.src[2] == Type::mask && in.src[2] != vcc)) return true;
  if (op.has(trait::carries) && in.carry != vcc) return true;
  // In the short encodings, the top bit of a 16-bit VGPR's number chooses its half.
  const auto is_far_half = [](Operand operand, Type type) {
    return size_in_bytes(type) == 2 && operand.is_vgpr() && operand.index() >= 128;
  };
  return is_far_half(in.dst, op.dst) || is_far_half(in.src[0], op.src[0]) || is_far_half(in.src[1], op.src[1]) ||
         is_far_half(in.src[2], op.src[2]);
}

const char* encoding_problem(const Instruction& in, unsigned wave_size) {
  const OpcodeInfo& op = info(in.opcode);
  if (const char* problem = in.is_dual() ? dual_problem(in, wave_size) : nullptr) return problem;
  if (const char* problem = operands_problem(in, wave_size)) return problem;
  if (op.is_valu()) {
    const char* problem = constant_bus_problem(in, wave_size);
    return problem ? problem : modifier_problem(in, op);
  }
  if (op.format == Format::exp && !is_export_target(in.immediate)) return "an unknown export target";
  if (op.format == Format::smem && in.dst.code >= m0.code && !in.dst.is_none()) return "a scalar load into m0 or exec";
  return op.is_vmem() ? memory_problem(in, op) : nullptr;
}

}  // namespace scoria::amd

#include "backend_amd/compiler/select/emitter.h"

#include <algorithm>
#include <cassert>

namespace scoria::amd {
namespace {

// How an integer literal extends to 64 bits differs among instructions, so none is used for that.
std::optional<Operand> encoded(Arg value, Type type) {
  const std::optional<Operand> operand = constant(value.number, type);
  const bool is_ambiguous = operand && operand->is_literal() && value.size == 2 && type != Type::f64;
  return is_ambiguous ? std::nullopt : operand;
}

Arg with_modifiers(Arg value, Arg from) { return {value.kind, value.size, from.neg, from.abs, value.number}; }
Arg plain(Arg value) { return with_modifiers(value, {}); }

Arg without_modifiers(Arg number, Type type) {
  const uint64_t sign = uint64_t{1} << (8 * size_in_bytes(type) - 1);
  if (number.abs) number.number &= ~sign;
  if (number.neg) number.number ^= sign;
  return plain(number);
}

Type source_type(const OpcodeInfo& facts, size_t index) {
  return facts.is_salu() || facts.is_valu() ? facts.src[index] : Type::b32;
}

}  // namespace

Opcode Emitter::sized(Opcode narrow, unsigned words) {
  const auto chosen = static_cast<Opcode>(static_cast<unsigned>(narrow) + words - 1);
  assert(info(chosen).name.ends_with(words == 1 ? "32" : "64") &&
         info(chosen).name.starts_with(info(narrow).name.substr(0, info(narrow).name.size() - 2)));
  return chosen;
}

Arg Emitter::new_sgprs(unsigned size) {
  return {Arg::Kind::sgpr, static_cast<uint8_t>(size), false, false, program.new_tuple(Bank::scalar, size).first};
}

Arg Emitter::new_vgprs(unsigned size) {
  const VirtualRun run = program.new_tuple(Bank::vector, size);
  codegen::Tuple& tuple = program.tuples_of(Bank::vector).back();
  tuple.lanes = lanes;
  tuple.spillable = lanes == codegen::Lanes::active;
  return {Arg::Kind::vgpr, static_cast<uint8_t>(size), false, false, run.first};
}

Operand Emitter::operand(Arg arg, Type type) {
  const auto number = static_cast<uint32_t>(arg.number);
  switch (arg.kind) {
    case Arg::Kind::constant: return *encoded(arg, type);
    case Arg::Kind::sgpr: return VirtualRun{Bank::scalar, number, arg.size}.operand();
    case Arg::Kind::vgpr: return VirtualRun{Bank::vector, number, arg.size}.operand();
    case Arg::Kind::hardware: return {static_cast<uint16_t>(number)};
    default: return {};
  }
}

// The constant bus carries two scalar values, of which one may be a literal. A mask has the first claim.
void Emitter::fit_vector_sources(const OpcodeInfo& facts, Opcode opcode, std::span<Arg> sources) {
  using enum Opcode;
  const bool is_wide_shift = opcode == v_lshlrev_b64 || opcode == v_lshrrev_b64 || opcode == v_ashrrev_i64;
  const size_t room = is_wide_shift || facts.has(trait::reads_vcc) ? 1 : 2;
  std::array<Arg, 2> on_bus;
  size_t used = 0;
  bool has_literal = false;
  for (size_t i = sources.size(); i-- > 0;) {
    Arg& source = sources[i];
    if (source.is_vector()) continue;
    if (source.is_constant() && (source.neg || source.abs)) source = without_modifiers(source, facts.src[i]);
    if (source.is_constant() && (facts.src[i] == Type::mask || !encoded(source, facts.src[i]))) {
      source = with_modifiers(in_sgprs(plain(source)), source);
    }
    const bool is_literal = source.is_constant() && encoded(source, facts.src[i])->is_literal();
    if (source.is_constant() && !is_literal) continue;
    if (plain(source) == on_bus[0] || plain(source) == on_bus[1]) continue;
    if (used < room && !(is_literal && has_literal)) {
      on_bus[used++] = plain(source);
      has_literal |= is_literal;
    } else {
      source = with_modifiers(in_vgprs(plain(source)), source);
    }
  }
}

void Emitter::fit_scalar_sources(const OpcodeInfo& facts, std::span<Arg> sources) {
  bool has_literal = false;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (!sources[i].is_constant()) continue;
    const std::optional<Operand> form = encoded(sources[i], facts.src[i]);
    if (!form || (form->is_literal() && std::exchange(has_literal, true))) sources[i] = in_sgprs(sources[i]);
  }
}

Inst& Emitter::emit(Opcode opcode, Arg dst, Args sources) {
  const OpcodeInfo& facts = info(opcode);
  std::array<Arg, 4> storage;
  const std::span<Arg> fitted(storage.data(), std::ranges::copy(sources, storage.data()).out);
  if (facts.is_valu()) fit_vector_sources(facts, opcode, fitted);
  if (facts.is_salu()) fit_scalar_sources(facts, fitted);

  Inst& inst = program.insts.emplace_back();
  inst.opcode = opcode;
  inst.location = location;
  inst.dst = operand(dst);
  for (size_t i = 0; i < fitted.size(); ++i) {
    inst.src[i] = operand(fitted[i], source_type(facts, i));
    inst.neg |= fitted[i].neg << i;
    inst.abs |= fitted[i].abs << i;
  }
  return inst;
}

Arg Emitter::op(Opcode opcode, Args sources) {
  const OpcodeInfo& facts = info(opcode);
  const unsigned size = facts.dst == Type::mask ? mask_size() : (size_in_bytes(facts.dst) + 3) / 4;
  const bool is_scalar = facts.format <= Format::smem || facts.dst == Type::mask || opcode == Opcode::v_readlane_b32 ||
                         opcode == Opcode::v_readfirstlane_b32;
  const Arg result = is_scalar ? new_sgprs(size) : new_vgprs(size);
  emit(opcode, result, sources);
  return result;
}

Arg Emitter::move_across_lanes(Arg value, uint32_t dpp_control, Arg missing) {
  const Arg source = in_vgprs(value);
  const Arg result = new_vgprs(value.size);
  if (missing) copy(result, missing);
  for (unsigned i = 0; i < value.size; ++i) {
    Inst& move = emit(Opcode::v_mov_b32, result.part(i), {source.part(i)});
    move.dpp = {.kind = Dpp::Kind::dpp16, .bound_ctrl = !missing, .fetch_inactive = true, .control = dpp_control};
    move.keeps_dst = static_cast<bool>(missing);
  }
  return result;
}

void Emitter::copy(Arg to, Arg from) {
  const bool is_whole_pair =
      to.size == 2 && !to.is_vector() && !from.is_vector() && (!from.is_constant() || encoded(from, Type::b64));
  if (is_whole_pair) {
    emit(Opcode::s_mov_b64, to, {from});
    return;
  }
  const Opcode move = to.is_vector()     ? Opcode::v_mov_b32
                      : from.is_vector() ? Opcode::v_readfirstlane_b32
                                         : Opcode::s_mov_b32;
  for (unsigned i = 0; i < to.size; ++i) emit(move, to.part(i), {from.part(i)});
}

Arg Emitter::in_vgprs(Arg value) { return value.is_vector() ? value : join_in_vgprs({&value, 1}); }

Arg Emitter::in_sgprs(Arg value) {
  if (value.kind == Arg::Kind::sgpr) return value;
  const Arg result = new_sgprs(value.size);
  copy(result, value);
  return result;
}

Arg Emitter::join_in_vgprs(std::span<const Arg> parts) {
  unsigned size = 0;
  for (const Arg part : parts) size += part.size;
  const Arg result = new_vgprs(size);
  unsigned at = 0;
  for (const Arg part : parts) copy(result.part(std::exchange(at, at + part.size), part.size), part);
  return result;
}

Inst& Emitter::marker(Inst::Kind kind, Label label) {
  Inst& inst = emit(Opcode::s_nop);
  inst.kind = kind;
  inst.label = label;
  return inst;
}

void Emitter::wave_branch(Opcode opcode, Label label) {
  branch(opcode, label);
  last().wave_only = true;
}

}  // namespace scoria::amd

#include "backend_intel/compiler/select/emitter.h"

#include <cmath>

#include "ir/evaluate.h"

namespace scoria::intel {
namespace {

constexpr unsigned most_recent_dwords = 96;

bool commutes(Opcode opcode, Arg a, Arg b) {
  using enum Opcode;
  return opcode == add || opcode == and_ || opcode == or_ || opcode == xor_ ||
         (opcode == mul && size_of(a.type) == size_of(b.type));
}

// The addend of a multiply-add may be an immediate of 16 bits.
Arg narrow_addend(Arg addend) {
  if (!is_float(addend.type)) return addend.number <= 0xffff ? immediate(addend.number, Type::uw) : Arg{};
  const double value = ir::decode_float(32, addend.number);
  const uint32_t half = ir::encode_float(16, value);
  const bool is_exact = ir::decode_float(16, half) == value && (value == 0 || std::abs(value) >= 0x1p-14);
  return is_exact ? immediate(half, Type::hf) : Arg{};
}

}  // namespace

Emitter::Emitter(MachineProgram& machine_program, bool keeps_scalars)
    : program(machine_program), has_scalars(keeps_scalars), recent(keeps_scalars ? most_recent_dwords : 0) {}

Arg Emitter::new_registers(unsigned count) {
  const Arg run = program.new_tuple(Bank::thread, count * register_dwords, register_dwords);
  marker(InstKind::undefined).dst = run;
  return run;
}

Inst& Emitter::marker(InstKind kind, Label label) {
  if (kind != InstKind::undefined) flag = {};
  return program.insts.emplace_back(Inst{.kind = kind, .label = label});
}

Inst& Emitter::append(Opcode opcode) {
  return program.insts.emplace_back(Inst{.opcode = opcode, .size = width(), .location = location});
}

Inst& Emitter::emit(Opcode opcode, Arg dst, Arg a, Arg b, Arg c) {
  if (c) {
    const Arg addend = a.is_immediate() ? narrow_addend(a) : Arg{};
    a = addend ? addend : in_register(a);
    b = in_register(b);
    if (size_of(c.type) == 4) c = in_register(c);
  } else if (b && a.is_immediate()) {
    if (commutes(opcode, a, b)) std::swap(a, b);
    a = in_register(a);
  }
  if (dst.bank == Bank::architecture && dst.number == arf::f0) flag = {};
  Inst& inst = append(opcode);
  inst.dst = dst;
  inst.src = {a, b, c};
  inst.no_mask = dst && dst.is_scalar();
  if (inst.no_mask) inst.size = 1;
  inst.keeps_dst = dst.bank == Bank::thread && dst.size > 1;
  return inst;
}

Inst& Emitter::emit_unmasked(uint8_t lanes, Opcode opcode, Arg dst, Arg a, Arg b) {
  Inst& inst = emit(opcode, dst, a, b);
  inst.size = lanes;
  inst.no_mask = true;
  return inst;
}

void Emitter::restrict_last(uint8_t first, uint8_t lanes) {
  Inst& inst = last();
  if (inst.size == 1) return;
  inst.first_channel = first;
  inst.size = lanes;
  for (Arg& source : inst.src) {
    if (source.bank == Bank::payload && !inst.is_send())
      source.byte += source.region.element(first) * size_of(source.type);
  }
  inst.keeps_dst |= first != 0 && inst.dst.bank == Bank::lane;
}

Arg Emitter::result_for(Arg a, Arg b, Arg c) {
  if (!has_scalars || !a.is_scalar() || !b.is_scalar() || !c.is_scalar()) return new_lanes();
  return program.new_tuple(Bank::thread, 1, c ? 2 : 1);  // A ternary instruction's destination is aligned to 8 bytes.
}

Arg Emitter::op(Opcode opcode, Type type, Arg a, Arg b, Arg c) {
  const auto typed = [&](Arg source) { return source && size_of(source.type) == 4 ? source.as(type) : source; };
  const Arg result = result_for(a, b, c);
  emit(opcode, result.as(type), typed(a), typed(b), typed(c));
  return result;
}

Arg Emitter::convert(Type type, Arg source) {
  const Arg result = result_for(source);
  emit(Opcode::mov, result.field(type), source);
  return result;
}

void Emitter::copy(Arg to, Arg from) { emit(Opcode::mov, to, (to.is_scalar() ? in_scalar(from) : from).as(Type::ud)); }

Arg Emitter::in_register(Arg value) {
  if (!value.is_immediate()) return value;
  const Arg negated = value.type == Type::f ? recent.find({Recent::constant, nullptr, (-value).number}) : Arg{};
  if (negated && !recent.find({Recent::constant, nullptr, value.number})) {
    // A sign is free, but not in the moves and selections that must keep every bit. Those have integer types.
    return -negated.as(Type::f);
  }
  const Arg held = recent.get({Recent::constant, nullptr, value.number}, [&] {
    const Arg scalar = new_scalar();
    emit(Opcode::mov, scalar, value.as(Type::ud));
    return scalar;
  });
  return held.as(value.type);
}

Arg Emitter::in_scalar(Arg value) { return value.is_scalar() ? value : read_lane(value, first_active_lane()); }

Arg Emitter::join(std::span<const Arg> values) {
  const Arg run = new_lanes(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i]) copy(run.part(i), values[i]);
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i]) marker(InstKind::undefined).dst = run.part(i);
  }
  return run;
}

Arg Emitter::first_active_lane() {
  const Arg any = payload_register(0).part(0);
  const Arg lanes = lanes_in_flag([&] { emit(Opcode::cmp, {}, any, any).condition = Condition::eq; });
  const Arg first = new_scalar();
  emit(Opcode::fbl, first, lanes);
  return first;
}

Arg Emitter::in_order_of_lanes(Arg value) {
  const Arg run = new_registers(width() / register_dwords);
  copy(run, value);
  return run;
}

Arg Emitter::read_lane(Arg value, Arg lane) {
  if (value.is_scalar()) return value;
  const Arg run = in_order_of_lanes(value);
  if (lane.is_immediate()) return run.part(lane.number % width());
  const Arg offset = new_scalar();
  emit(Opcode::shl, offset, lane, immediate(2));
  emit(Opcode::and_, offset, offset, immediate(4 * (width() - 1)));
  emit(Opcode::add, architecture(arf::a0, Type::uw), offset.field(Type::uw),
       run.with(&Arg::mode, Arg::Mode::as_address));
  const Arg result = new_scalar();
  emit(Opcode::mov, result, run.with(&Arg::mode, Arg::Mode::through_a0));
  return result;
}

Arg Emitter::lane_id() {
  return recent.get({Recent::lane_id}, [&] {
    const Arg words = new_registers(divide_up(width(), 16)).as(Type::uw);
    emit_unmasked(8, Opcode::mov, words, immediate(0x76543210, Type::uv));
    for (uint8_t done = 8; done < width(); done *= 2) {
      emit_unmasked(done, Opcode::add, words.at(2 * done), words, immediate(done, Type::uw));
    }
    return convert(Type::ud, words);
  });
}

}  // namespace scoria::intel

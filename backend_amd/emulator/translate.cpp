#include "backend_amd/emulator/translate.h"

#include <bit>

#include "backend_amd/emulator/units/units.h"
#include "backend_amd/isa/registers.h"

namespace scoria::amd::emulator {
namespace {

using enum Opcode;

Value number(uint64_t bits) {
  return {{.constant = static_cast<uint32_t>(bits)}, {.constant = static_cast<uint32_t>(bits >> 32)}};
}

Value scalar_pair(uint16_t first, bool is_wide) {
  return {{.scalar = first}, {.scalar = static_cast<uint16_t>(is_wide ? first + 1 : Place::sink)}};
}

Type element_type(Type type) {
  return type == Type::f16x2 ? Type::f16 : type == Type::i16x2 ? Type::i16 : type == Type::b16x2 ? Type::b16 : type;
}

// The lane of its row of 16 that a lane reads. It may be outside the row.
int dpp_source(const Dpp& dpp, int lane) {
  const auto control = static_cast<int>(dpp.control);
  const int count = control & 15;
  if (dpp.kind == Dpp::Kind::dpp8) return (lane & 8) | (control >> 3 * (lane & 7) & 7);
  switch (dpp.control & ~15U) {
    case Dpp::row_shl: return lane + count;
    case Dpp::row_shr: return lane - count;
    case Dpp::row_ror: return (lane - count) & 15;
    case Dpp::row_mirror: return lane ^ (dpp.control == Dpp::row_mirror ? 15 : 7);
    case Dpp::row_share: return count;
    case Dpp::row_xmask: return lane ^ count;
    default: return (lane & 12) | (control >> 2 * (lane & 3) & 3);
  }
}

Handler arithmetic_handler(Opcode opcode) {
  for (const auto find : {float_handler, integer_handler, compare_handler, wide_handler}) {
    if (const Handler handler = find(opcode)) return handler;
  }
  fail(ErrorKind::internal, "the emulator lacks {}", info(opcode).name);
}

class Translator {
 public:
  Translator(const Located& at, const ProgramInfo& program, std::vector<Step>& steps)
      : at_(at), program_(program), steps_(steps) {}

  void translate() {
    const Instruction& in = at_.instruction;
    const OpcodeInfo& op = info(in.opcode);
    if (in.is_dual()) return dual(in);
    if (const Handler handler = cross_lane_handler(in.opcode)) {
      emit(handler, destination(in.dst, op.dst), {source(in.src[0], Type::b32), source(in.src[1], Type::b32)});
    } else if (op.is_salu()) {
      scalar_alu(in, op);
    } else if (in.opcode == v_permlane16_b32 || in.opcode == v_permlanex16_b32) {
      permute_lanes(in);
    } else if (op.is_valu()) {
      if (in.opcode != v_nop) vector_alu(in, destination(in.dst, op.dst));
    } else {
      memory(in, op);
    }
  }

 private:
  using Sources = std::array<Value, 3>;

  Step& emit(Handler handler, const Value& dst = {}, const Sources& sources = {}, uint32_t parameter = 0) {
    return steps_.emplace_back(Step{handler, dst, sources, Place::sink, parameter, &at_});
  }

  Place row(unsigned index) const { return {.row = static_cast<uint16_t>(index * program_.wave_size)}; }
  bool is_wide(Type type) const { return type == Type::mask ? program_.wave_size == 64 : size_in_bytes(type) >= 8; }

  // Temporaries come in pairs of rows, with one for each purpose.
  enum class Temporary : uint8_t { src0, src1, src2, result, low_result, first_half };
  Value temporary(Temporary purpose) const {
    return {row(1 + 2 * static_cast<unsigned>(purpose)), row(2 + 2 * static_cast<unsigned>(purpose))};
  }

  Value source(Operand operand, Type type) const {
    if (operand.is_none() || operand == null_sgpr) return {};
    if (operand == shared_base) return number(uint64_t{shared_aperture} << 32);
    if (operand == private_base) return number(uint64_t{private_aperture} << 32);
    if (operand.is_constant()) return number(*constant_value(operand, type));
    Value value = destination(operand, type);
    if (!is_wide(type)) value.high = {};
    return value;
  }

  Value destination(Operand operand, Type type) const {
    if (operand.is_none() || operand == null_sgpr) return scalar_pair(Place::sink, false);
    if (operand.is_scalar()) return scalar_pair(operand.code, is_wide(type));
    return {row(Place::temporary_rows + operand.index()), row(Place::temporary_rows + operand.index() + 1)};
  }

  void scalar_alu(const Instruction& in, const OpcodeInfo& op) {
    if (in.opcode == s_sendmsg) emit(run_message);
    if (op.dst == Type::none && !op.has(trait::writes_scc)) return;
    const Handler handler = scalar_alu_handler(in.opcode);
    if (!handler) fail(ErrorKind::internal, "the emulator lacks {}", op.name);
    Sources sources = {source(in.src[0], op.src[0]), source(in.src[1], op.src[1])};
    if (op.format == Format::sopk) {
      const auto immediate =
          static_cast<uint32_t>(op.name.ends_with("u32") ? in.immediate : sign_extend(in.immediate, 16));
      sources[in.src[0].is_none() ? 0 : 1] = number(immediate);
    }
    emit(handler, destination(in.dst, op.dst), sources, is_wide(op.dst) ? 64 : 32);
  }

  void move_mask(Operand to, uint16_t from) {
    emit(scalar_alu_handler(s_mov_b64), destination(to, Type::mask), {scalar_pair(from, is_wide(Type::mask))});
  }

  void memory(const Instruction& in, const OpcodeInfo& op) {
    if (op.format == Format::exp) emit(run_export);
    if (op.format == Format::ldsdir) emit(run_parameter_load);
    if (op.format == Format::mimg) emit(run_image);
    // Those that invalidate caches have nothing to do.
    if (op.format == Format::mimg || (!op.has(trait::loads | trait::stores) && op.atomic() == Atomic::none)) return;
    Sources scalars{};
    if (op.format == Format::smem) scalars = {source(in.src[0], Type::b64), source(in.src[1], Type::b32)};
    if (op.format == Format::global) scalars = {source(in.src[Instruction::resource], Type::b64)};
    if (op.format == Format::scratch) scalars = {source(in.src[Instruction::resource], Type::b32)};
    if (op.format >= Format::mubuf) scalars = {source(in.src[Instruction::soffset], Type::b32)};
    emit(memory_handler(op), {}, scalars);
  }

  // Both halves read before either writes.
  void dual(const Instruction& pair) {
    const auto [x, y] = split_dual(pair);
    const Value x_dst = destination(x.dst, Type::b32);
    const bool is_read_by_y = registers_read(y, 32).overlaps({x.dst.code, 1});
    vector_alu(x, is_read_by_y ? temporary(Temporary::first_half) : x_dst);
    vector_alu(y, destination(y.dst, Type::b32));
    if (is_read_by_y) emit(integer_handler(v_mov_b32), x_dst, {temporary(Temporary::first_half)});
  }

  // op_sel has the bits that DPP calls fetch_inactive and bound_ctrl.
  void permute_lanes(const Instruction& in) {
    const uint32_t flags = (in.opcode == v_permlanex16_b32 ? uint32_t{permute::other_row} : 0) |
                           (in.op_sel & 1) * permute::fetch_inactive | (in.op_sel >> 1 & 1) * permute::missing_is_zero;
    const Value selectors{source(in.src[1], Type::b32).low, source(in.src[2], Type::b32).low};
    const Value moved = temporary(Temporary::src0);
    emit(permute_rows, moved, {source(in.src[0], Type::b32), selectors, number(0xfffff0000ffff)},
         flags | permute::narrows_exec);
    emit(integer_handler(v_mov_b32), destination(in.dst, Type::b32), {moved});
    move_mask(exec, Place::saved_exec);
  }

  // Returns whether exec has to be restored.
  bool apply_dpp(const Dpp& dpp, Value& value, Temporary into) {
    uint64_t selectors = 0;
    uint64_t masks = uint64_t{dpp.row_mask} << 48;
    for (int lane = 0; lane < 16; ++lane) {
      const int from = dpp_source(dpp, lane);
      selectors |= static_cast<uint64_t>(from & 15) << 4 * lane;
      masks |= uint64_t{from >= 0 && from < 16} << lane | static_cast<uint64_t>(dpp.bank_mask >> lane / 4 & 1)
                                                              << (32 + lane);
    }
    const bool missing_is_zero = dpp.bound_ctrl || dpp.kind == Dpp::Kind::dpp8;
    const bool narrows = !missing_is_zero || dpp.row_mask != 0xf || dpp.bank_mask != 0xf;
    emit(permute_rows, temporary(into), {value, number(selectors), number(masks)},
         dpp.fetch_inactive * permute::fetch_inactive | missing_is_zero * permute::missing_is_zero |
             narrows * permute::narrows_exec);
    value.low = temporary(into).low;
    return narrows;
  }

  // Each quad's lanes hold P0, P10 and P20.
  void broadcast_in_quads(Value& value, unsigned lane, Temporary into) {
    const Dpp dpp{.kind = Dpp::Kind::dpp16,
                  .bound_ctrl = true,
                  .fetch_inactive = true,
                  .control = Dpp::quad_perm(lane, lane, lane, lane)};
    apply_dpp(dpp, value, into);
  }

  bool flushes(Type type) const {
    return is_float(type) && (type == Type::f32 ? program_.flush_f32_denormals : program_.flush_f16_f64_denormals);
  }

  static Handler flush_handler(Type type) {
    return helper_handler(type == Type::f16   ? Helper::flush_f16
                          : type == Type::f32 ? Helper::flush_f32
                                              : Helper::flush_f64);
  }

  struct SourceForm {
    Type type;
    bool is_high_half = false;
    bool neg = false;
    bool abs = false;
    bool keeps_bits = false;  // A float is neither widened nor flushed.
  };

  // The value as a handler wants it.
  Value prepare(Value value, const SourceForm& form, unsigned slot) {
    const Value spare = temporary(static_cast<Temporary>(slot));
    unsigned size = 8 * size_in_bytes(form.type);
    if (size == 16 && !form.keeps_bits) {
      const Handler widen = form.type == Type::f16 ? helper_handler(Helper::widen_f16)
                                                   : integer_handler(is_signed(form.type) ? v_bfe_i32 : v_bfe_u32);
      emit(widen, spare, {value, number(form.is_high_half ? 16 : 0), number(16)});
      value.low = spare.low;
      size = 32;
    }
    if (form.neg || form.abs) {
      const uint32_t sign = 1U << (size - 1) % 32;
      Place& signed_word = size == 64 ? value.high : value.low;
      const Place changed = size == 64 ? spare.high : spare.low;
      emit(helper_handler(Helper::change_sign), {changed},
           {Value{signed_word}, number(form.abs ? ~sign : ~0U), number(form.neg ? sign : 0)});
      signed_word = changed;
    }
    if (!flushes(form.type) || form.keeps_bits) return value;
    emit(flush_handler(form.type), spare, {value});
    return spare;
  }

  // `half` is which half of a packed instruction is being done.
  static SourceForm form_of(const Instruction& in, unsigned slot, unsigned half) {
    const OpcodeInfo& op = info(in.opcode);
    const auto bit = [&](unsigned bits) { return (bits >> slot & 1) != 0; };
    const Type type = op.src[slot] == Type::none && op.has(trait::reads_dst) ? op.dst : op.src[slot];
    if (op.has(trait::mixed))
      return {bit(in.op_sel_hi) ? Type::f16 : Type::f32, bit(in.op_sel), bit(in.neg), bit(in.abs)};
    if (op.format == Format::vop3p) {
      return {element_type(type), bit(half == 0 ? in.op_sel : in.op_sel_hi),
              is_float(type) && bit(half == 0 ? in.neg : in.abs)};
    }
    const bool is_class_test = op.format == Format::vopc && op.src[0] != op.src[1];
    return {element_type(type), type == Type::f16x2 ? half == 1 : bit(in.op_sel), bit(in.neg), bit(in.abs),
            is_class_test};
  }

  Sources prepare_all(const Instruction& in, Sources sources, unsigned half) {
    for (unsigned slot = 0; slot < 3; ++slot) sources[slot] = prepare(sources[slot], form_of(in, slot, half), slot);
    return sources;
  }

  // Makes the last step's result what the register gets, with f16 in the low half. Each step but the last writes to a
  // temporary, and the last to `dst`.
  void finish(const Instruction& in, Type type, const Value& dst) {
    const Value result = temporary(Temporary::result);
    const auto then = [&](Handler handler, const Value& second = {}, const Value& third = {}) {
      steps_.back().dst = result;
      emit(handler, result, {result, second, third});
    };
    const bool is_double = type == Type::f64;
    if (in.omod != 0 && flushes(type)) {
      const double factor = std::array{1.0, 2.0, 4.0, 0.5}[in.omod];
      then(arithmetic_handler(is_double ? v_mul_f64 : v_mul_f32),
           number(is_double ? std::bit_cast<uint64_t>(factor) : std::bit_cast<uint32_t>(static_cast<float>(factor))));
    }
    if (in.clamp && is_float(type)) then(helper_handler(is_double ? Helper::clamp_f64 : Helper::clamp_f32));
    if (flushes(type)) then(flush_handler(type));
    if (type == Type::f16) then(helper_handler(Helper::narrow_f16));
    if (in.clamp && type == Type::i16) then(integer_handler(v_med3_i32), number(0xffff8000), number(0x7fff));
    if (in.clamp && type == Type::b16) {
      const bool may_be_negative = in.opcode == v_sub_nc_u16 || in.opcode == v_pk_sub_u16;
      then(integer_handler(may_be_negative ? v_med3_i32 : v_med3_u32), number(0), number(0xffff));
    }
    if (in.clamp && type == Type::b32 && info(in.opcode).has(trait::carries)) {
      steps_.back().carry = Place::temporary_mask;
      const bool adds = in.opcode == v_add_co_u32 || in.opcode == v_add_co_ci_u32;
      then(integer_handler(v_cndmask_b32), number(adds ? UINT32_MAX : 0), scalar_pair(Place::temporary_mask, true));
      steps_.back().dst = dst;
      return move_mask(in.carry, Place::temporary_mask);
    }
    steps_.back().dst = dst;
  }

  void arithmetic(const Instruction& in, const Sources& sources, const Value& dst) {
    const OpcodeInfo& op = info(in.opcode);
    const Value result = temporary(Temporary::result);
    const Value low_result = temporary(Temporary::low_result);
    if (op.src[0] == Type::f16x2 && op.dst == Type::f32) {  // A dot product.
      emit(float_handler(v_fma_f32), result, prepare_all(in, sources, 0));
      emit(float_handler(v_fma_f32), result,
           {prepare(sources[0], form_of(in, 0, 1), 0), prepare(sources[1], form_of(in, 1, 1), 1), result});
      return finish(in, op.dst, dst);
    }
    const Handler saturating = in.clamp ? saturating_handler(in.opcode) : nullptr;
    const Handler handler = saturating ? saturating : arithmetic_handler(in.opcode);
    const Type type = element_type(op.dst);
    emit(handler, dst, prepare_all(in, sources, 0), op.number).carry = destination(in.carry, Type::mask).low.scalar;
    if (size_in_bytes(type) != 2) return finish(in, type, dst);

    finish(in, type, low_result);
    const Handler insert = helper_handler(Helper::insert_half);
    if (type == op.dst) {
      emit(insert, dst, {low_result, dst, number(in.opcode == v_fma_mixhi_f16 || in.op_sel >> 3 != 0 ? 16 : 0)});
    } else {
      emit(handler, result, prepare_all(in, sources, 1));
      finish(in, type, result);
      emit(insert, dst, {result, low_result, number(16)});
    }
  }

  void vector_alu(const Instruction& in, const Value& dst) {
    const OpcodeInfo& op = info(in.opcode);
    Sources sources;
    for (unsigned slot = 0; slot < 3; ++slot) {
      const bool is_half = op.has(trait::mixed) && (in.op_sel_hi >> slot & 1) != 0;
      sources[slot] = source(in.src[slot], is_half ? Type::f16x2 : op.src[slot]);
    }
    if (op.has(trait::reads_dst) && op.src[2] == Type::none) sources[2] = source(in.dst, op.dst);
    if (op.format == Format::vinterp) {
      const bool is_first = in.opcode == v_interp_p10_f32 || in.opcode == v_interp_p10_f16_f32;
      broadcast_in_quads(sources[0], is_first ? 1 : 2, Temporary::src0);
      if (is_first) broadcast_in_quads(sources[2], 0, Temporary::src2);
    }
    const bool narrows_exec = in.dpp.kind != Dpp::Kind::none && apply_dpp(in.dpp, sources[0], Temporary::src0);
    if (op.dst != Type::none) {
      arithmetic(in, sources, dst);
      if (narrows_exec && in.dst != exec) move_mask(exec, Place::saved_exec);
    } else {
      arithmetic(in, sources, destination(exec, Type::mask));
    }
  }

  const Located& at_;
  const ProgramInfo& program_;
  std::vector<Step>& steps_;
};

}  // namespace

void translate(const Located& at, const ProgramInfo& program, std::vector<Step>& steps) {
  if (at.is_known) Translator(at, program, steps).translate();
}

}  // namespace scoria::amd::emulator

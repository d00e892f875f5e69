// Subgroup operations. DPP moves values within rows of 16 lanes, and the permutes between rows.
#include <algorithm>

#include "backend_amd/compiler/select/selection.h"
#include "ir/evaluate.h"

namespace scoria::amd {
namespace {

constexpr uint32_t row_lanes = 16;

// Runs instructions in every lane, until end(). The registers that are made meanwhile share their places with no value
// that an inactive lane may be holding.
class WholeWave {
 public:
  WholeWave(Selection& selection, Arg value) : s_(selection) {
    if (s_.divergent_depth != 0) s_.lanes = codegen::Lanes::all;
    source = s_.join_in_vgprs({&value, 1});
    active = s_.mask_op(Opcode::s_or_saveexec_b32, {s_.mask_constant(-1)});
  }

  Arg end(Arg result) {
    s_.copy(s_.exec_mask(), active);
    s_.lanes = codegen::Lanes::active;
    return result.is_vector() ? s_.join_in_vgprs({&result, 1}) : result;
  }

  Arg source;
  Arg active;

 private:
  Selection& s_;
};

// `move(result, source)`, for each word.
template <typename Move>
Arg by_words(Arg result, Arg value, Move&& move) {
  for (unsigned i = 0; i < value.size; ++i) move(result.part(i), value.part(i));
  return result;
}

Arg read_lane(Selection& s, Arg value, Arg lane) {
  if (!value.is_vector()) return value;
  return by_words(s.new_sgprs(value.size), value, [&](Arg to, Arg from) {
    s.emit(Opcode::v_readlane_b32, to, {from, lane});
  });
}

// Each lane reads from the other row of its 32. `places` has four bits for each of the row's lanes.
Arg from_other_row(Selection& s, Arg value, uint64_t places) {
  const Arg low = s.in_sgprs(word(places));
  const Arg high = s.in_sgprs(word(places >> 32));
  return by_words(s.new_vgprs(value.size), value, [&](Arg to, Arg from) {
    s.emit(Opcode::v_permlanex16_b32, to, {from, low, high});
  });
}

Arg from_other_half(Selection& s, Arg value) {
  return by_words(s.new_vgprs(value.size), value,
                  [&](Arg to, Arg from) { s.emit(Opcode::v_permlane64_b32, to, {from}); });
}

Arg permute(Selection& s, Arg value, Arg byte_index) {
  return by_words(s.new_vgprs(value.size), value, [&](Arg to, Arg from) {
    s.emit(Opcode::ds_bpermute_b32, to, {byte_index, from});
  });
}

bool is_lane_id(const Instr* value) {
  return value->op == Op::system_value && value->system_value() == ir::SystemValue::subgroup_invocation;
}

Arg shuffle(Selection& s, const Instr& instr) {
  const Arg value = s.operand_of(instr, 0);
  const Instr* lane = instr.operand(1);
  if (!value.is_vector()) return value;
  if (lane->op == Op::ixor && is_lane_id(lane->operand(0)) && lane->operand(1)->is_constant() &&
      lane->operand(1)->literal() < row_lanes) {
    return s.move_across_lanes(value, Dpp::row_xmask + lane->operand(1)->literal());
  }
  const Arg byte_index = s.in_vgprs(integer_arithmetic(s, Op::ishl, s.value(lane), word(2)));
  const Arg near = permute(s, value, byte_index);
  if (s.wave_size() == 32) return near;

  // A permute stays within 32 lanes, so it is done again with the halves exchanged.
  const Arg stays = compare(s, Op::ult, integer_arithmetic(s, Op::ixor, s.value(lane), lane_id(s)), word(32));
  const Arg both = s.join_in_vgprs(std::array{byte_index, value});
  WholeWave wave(s, both);
  const Arg far = permute(s, from_other_half(s, wave.source.part(1, value.size)), wave.source.part(0));
  return choose(s, stays, near, wave.end(far));
}

class Reduction {
 public:
  Reduction(Selection& selection, const Instr& instr)
      : s(selection), op_(static_cast<Op>(instr.get(ir::Imm::reduce_op))) {
    const uint64_t identity = ir::reduction_identity(op_, instr.bits);
    identity_ = instr.bits == 64 ? double_word(identity) : word(identity);
  }

  Arg identity() const { return identity_; }

  Arg reduce(Arg value, uint32_t cluster) {
    for (uint32_t distance = 1; distance < std::min(cluster, row_lanes); distance *= 2) {
      value = combine(s.move_across_lanes(value, Dpp::row_xmask + distance), value);
    }
    if (cluster > row_lanes) value = combine(from_other_row(s, value, 0), value);
    return cluster > 2 * row_lanes ? combine(from_other_half(s, value), value) : value;
  }

  Arg scan(Arg value) {
    for (uint32_t distance = 1; distance < row_lanes; distance *= 2) {
      value = combine(s.move_across_lanes(value, Dpp::row_shr + distance, identity_), value);
    }
    value = combine_in(0xffff'0000'ffff'0000, from_other_row(s, value, UINT64_MAX), value);
    return s.wave_size() == 32 ? value : combine_in(0xffff'ffff'0000'0000, read_lane(s, value, word(31)), value);
  }

  // Each lane gets the value of the one before it.
  Arg shift_up(Arg value) {
    const Arg shifted = s.move_across_lanes(value, Dpp::row_shr + 1, identity_);
    for (uint32_t first = row_lanes; first < s.wave_size(); first += row_lanes) {
      by_words(shifted, read_lane(s, value, word(first - 1)), [&](Arg to, Arg from) {
        s.emit(Opcode::v_writelane_b32, to, {from, word(first)}).keeps_dst = true;
      });
    }
    return shifted;
  }

 private:
  Arg combine(Arg a, Arg b) {
    return is_float_arithmetic(op_) ? s.op(float_opcode(op_, 32 * a.size), {a, b}) : integer_arithmetic(s, op_, a, b);
  }

  Arg combine_in(uint64_t lanes, Arg a, Arg b) { return choose(s, s.mask_constant(lanes), combine(a, b), b); }

  Selection& s;
  Op op_;
  Arg identity_;
};

Arg select_reduction(Selection& s, const Instr& instr) {
  Reduction reduction(s, instr);
  WholeWave wave(s, s.operand_of(instr, 0));
  const Arg value = choose(s, wave.active, wave.source, reduction.identity());
  if (instr.op == Op::inclusive_scan) return wave.end(reduction.scan(value));
  if (instr.op == Op::exclusive_scan) return wave.end(reduction.scan(reduction.shift_up(value)));
  if (const uint32_t cluster = instr.get(ir::Imm::cluster)) {
    return wave.end(reduction.reduce(value, std::min(cluster, s.wave_size())));
  }
  return wave.end(read_lane(s, reduction.reduce(value, s.wave_size()), word(0)));
}

}  // namespace

Arg select_subgroup(Selection& s, const Instr& instr) {
  using enum Opcode;
  const Arg all = s.mask_constant(-1);
  const Arg none = s.mask_constant(0);
  const Arg value = instr.operands.empty() ? Arg{} : s.operand_of(instr, 0);
  switch (instr.op) {
    case Op::elect: return s.mask_op(s_lshl_b32, {s.mask_constant(1), s.mask_op(s_ctz_i32_b32, {s.exec_mask()})});
    case Op::ballot: {
      const Arg result = s.new_sgprs(2);
      s.emit_for_masks(s_and_b32, result.part(0, s.mask_size()), {value, s.exec_mask()});
      if (s.wave_size() == 32) s.copy(result.part(1), word(0));
      return result;
    }
    case Op::vote_any: s.mask_op(s_and_b32, {s.exec_mask(), value}); return s.mask_op(s_cselect_b32, {all, none});
    case Op::vote_all: s.mask_op(s_and_not1_b32, {s.exec_mask(), value}); return s.mask_op(s_cselect_b32, {none, all});
    case Op::read_first: return s.in_sgprs(value);
    case Op::read_lane: {
      const Arg lane = s.operand_of(instr, 1);
      return read_lane(s, value, lane.is_constant() ? word(lane.number % s.wave_size()) : s.in_sgprs(lane));
    }
    case Op::shuffle: return shuffle(s, instr);
    default: return select_reduction(s, instr);
  }
}

}  // namespace scoria::amd

// The GroupNonUniform operations, and the older ones of SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote.
#include <bit>

#include "ir/evaluate.h"
#include "spirv_to_ir/math/float_bits.h"
#include "spirv_to_ir/math/packing.h"
#include "spirv_to_ir/operations/rules.h"

namespace scoria::spirv {
namespace {

using ir::Op;
using ir::Value;

constexpr Shape ballot_shape = {Kind::integer, 32, 4};

Value lane(ir::Builder& b) { return b.system_value(ir::SystemValue::subgroup_invocation); }

// Runs a cross-lane operation on a value, with a Boolean as a 32-bit integer meanwhile.
template <typename Exchange>
Value across_lanes(ir::Builder& b, Value value, const Exchange& exchange) {
  if (value->bits != 1) return exchange(value);
  return b.ine(exchange(b.select(value, b.u32(UINT32_MAX), b.u32(0))), b.u32(0));
}

template <typename Exchange>
void exchange_each(Operation& op, size_t index, const Exchange& exchange) {
  const Scalars x = op.operand(index, op.result(any(op.type.scalar_kind)));
  op.define_each([&](unsigned i) { return across_lanes(op.b, x[i], exchange); });
}

Value read_first(ir::Builder& b, Value value) { return b.emit(Op::read_first, value->bits, {value}); }

void broadcast_first(Operation& op) {
  exchange_each(op, 0, [&](Value x) { return read_first(op.b, x); });
}

void read_from(Operation& op, Op read, Value source) {
  exchange_each(op, 0, [&](Value x) { return op.b.emit(read, x->bits, {x, source}); });
}

template <Op read>
void read_named_lane(Operation& op) {
  read_from(op, read, op.u32_operand(1));
}

template <Op relation>
void shuffle_relative(Operation& op) {
  Value delta = op.u32_operand(1);
  read_from(op, Op::shuffle, op.b.alu(relation, lane(op.b), delta));
}

void quad_broadcast(Operation& op) {
  Value index = op.u32_operand(1);
  read_from(op, Op::shuffle, op.b.ior(op.b.iand(lane(op.b), op.b.u32(~3U)), index));
}

// The directions are horizontal, vertical and diagonal.
void quad_swap(Operation& op) {
  const uint64_t direction = op.constant_operand(1);
  if (direction > 2) invalid("there is no direction {}", direction);
  read_from(op, Op::shuffle, op.b.ixor(lane(op.b), op.b.u32(direction + 1)));
}

template <Op kind>
void vote(Operation& op) {
  op.define(op.b.emit(kind, 1, {op.scalar_operand(0, Kind::boolean)}));
}

void vote_equal(Operation& op) {
  ir::Builder& b = op.b;
  const Exact exact(b);
  const Kind kind = op.operand_type(0).scalar_kind;
  Value all_equal = nullptr;
  for (Value x : op.operand(0, any(kind))) {
    Value first = across_lanes(b, x, [&](Value own) { return read_first(b, own); });
    Value equal = kind == Kind::floating ? b.feq(x, first) : b.ieq(x, first);
    all_equal = all_equal ? b.iand(all_equal, equal) : equal;
  }
  op.define(b.emit(Op::vote_all, 1, {all_equal}));
}

void ballot(Operation& op) {
  op.result(ballot_shape);
  Value lanes = op.b.emit(Op::ballot, 64, {op.scalar_operand(0, Kind::boolean)});
  op.define_each([&](unsigned i) { return i < 2 ? split_bits(op.b, lanes, 32, i) : op.b.u32(0); });
}

// The bits of a ballot that stand for lanes, in 32 bits where the subgroup is that small.
Value ballot_operand(const Operation& op, size_t index) {
  const Scalars words = op.operand(index, ballot_shape);
  const uint32_t size = op.context.options.subgroup_size;
  return size > 32 ? op.b.pack_64(words[0], words[1]) : op.b.iand(words[0], op.b.u32(bit_mask(size)));
}

void define_ballot_bit(Operation& op, Value index) {
  ir::Builder& b = op.b;
  Value lanes = ballot_operand(op, 0);
  op.define(b.ine(b.iand(b.ushr(lanes, index), b.constant(lanes->bits, 1)), b.constant(lanes->bits, 0)));
}

void define_count(Operation& op, Value count) {
  op.define(resize(op.b, Op::u2u, op.result(scalar(Kind::integer)).bits, count));
}

spv::GroupOperation group_operation(const Operation& op) {
  if (op.words[0] > static_cast<uint32_t>(spv::GroupOperation::ClusteredReduce)) {
    unsupported("group operation {} is not supported", op.words[0]);
  }
  return static_cast<spv::GroupOperation>(op.words[0]);
}

void count_ballot_bits(Operation& op) {
  ir::Builder& b = op.b;
  Value lanes = ballot_operand(op, 1);
  const spv::GroupOperation operation = group_operation(op);
  if (operation != spv::GroupOperation::Reduce) {
    const uint64_t at_lane_0 = operation == spv::GroupOperation::InclusiveScan ? ~uint64_t{1} : ~uint64_t{0};
    lanes = b.iand(lanes, b.inot(b.ishl(b.constant(lanes->bits, at_lane_0), lane(b))));
  }
  define_count(op, b.bit_count(lanes));
}

template <Op find>
void find_ballot_bit(Operation& op) {
  define_count(op, op.b.alu(find, ballot_operand(op, 0)));
}

uint32_t cluster_size(const Operation& op) {
  const uint64_t size = op.constant_operand(2);
  if (!std::has_single_bit(size)) invalid("the cluster size {} is not a power of two", size);
  return size >= op.context.options.subgroup_size ? 0 : size;
}

void combine_lanes(Operation& op, Kind kind, Op combine) {
  using enum spv::GroupOperation;
  ir::Builder& b = op.b;
  op.result(any(kind));
  const spv::GroupOperation operation = group_operation(op);
  const uint32_t cluster = operation == ClusteredReduce ? cluster_size(op) : 0;
  const Op scan = operation == InclusiveScan ? Op::inclusive_scan : Op::exclusive_scan;
  exchange_each(op, 1, [&](Value x) {
    // The minimum and the maximum ignore NaNs.
    if (combine == Op::fmin || combine == Op::fmax) {
      x = b.select(is_nan({b, x}), b.constant(x->bits, ir::reduction_identity(combine, x->bits)), x);
    }
    if (operation == InclusiveScan || operation == ExclusiveScan)
      return b.emit(scan, x->bits, {x}, ir::immediates(combine));
    return b.emit(Op::reduce, x->bits, {x}, ir::immediates(combine, cluster));
  });
}

template <Kind kind, Op combine>
void arithmetic(Operation& op) {
  combine_lanes(op, kind, combine);
}

// The newer operations differ from the older by a first operand that names their scope.
template <Translate translate>
void scoped(Operation& op) {
  if (op.constant_operand(0) != static_cast<uint64_t>(spv::Scope::Subgroup)) invalid("its scope is not Subgroup");
  op.words = op.words.skip(1);
  translate(op);
}

void elect(Operation& op) { op.define(op.b.emit(Op::elect, 1, {})); }
void inverse_ballot(Operation& op) { define_ballot_bit(op, lane(op.b)); }
void extract_ballot_bit(Operation& op) { define_ballot_bit(op, op.u32_operand(1)); }

using enum spv::Op;
constexpr Rule rules[] = {
    {OpSubgroupBallotKHR, ballot},
    {OpSubgroupFirstInvocationKHR, broadcast_first},
    {OpSubgroupReadInvocationKHR, read_named_lane<Op::shuffle>},
    {OpSubgroupAllKHR, vote<Op::vote_all>},
    {OpSubgroupAnyKHR, vote<Op::vote_any>},
    {OpSubgroupAllEqualKHR, vote_equal},

    {OpGroupNonUniformElect, scoped<elect>},
    {OpGroupNonUniformAll, scoped<vote<Op::vote_all>>},
    {OpGroupNonUniformAny, scoped<vote<Op::vote_any>>},
    {OpGroupNonUniformAllEqual, scoped<vote_equal>},
    {OpGroupNonUniformBroadcast, scoped<read_named_lane<Op::read_lane>>},
    {OpGroupNonUniformBroadcastFirst, scoped<broadcast_first>},
    {OpGroupNonUniformBallot, scoped<ballot>},
    {OpGroupNonUniformInverseBallot, scoped<inverse_ballot>},
    {OpGroupNonUniformBallotBitExtract, scoped<extract_ballot_bit>},
    {OpGroupNonUniformBallotBitCount, scoped<count_ballot_bits>},
    {OpGroupNonUniformBallotFindLSB, scoped<find_ballot_bit<Op::find_lsb>>},
    {OpGroupNonUniformBallotFindMSB, scoped<find_ballot_bit<Op::ufind_msb>>},
    {OpGroupNonUniformShuffle, scoped<read_named_lane<Op::shuffle>>},
    {OpGroupNonUniformShuffleXor, scoped<shuffle_relative<Op::ixor>>},
    {OpGroupNonUniformShuffleUp, scoped<shuffle_relative<Op::isub>>},
    {OpGroupNonUniformShuffleDown, scoped<shuffle_relative<Op::iadd>>},
    {OpGroupNonUniformQuadBroadcast, scoped<quad_broadcast>},
    {OpGroupNonUniformQuadSwap, scoped<quad_swap>},

    {OpGroupNonUniformIAdd, scoped<arithmetic<Kind::integer, Op::iadd>>},
    {OpGroupNonUniformIMul, scoped<arithmetic<Kind::integer, Op::imul>>},
    {OpGroupNonUniformSMin, scoped<arithmetic<Kind::integer, Op::imin>>},
    {OpGroupNonUniformUMin, scoped<arithmetic<Kind::integer, Op::umin>>},
    {OpGroupNonUniformSMax, scoped<arithmetic<Kind::integer, Op::imax>>},
    {OpGroupNonUniformUMax, scoped<arithmetic<Kind::integer, Op::umax>>},
    {OpGroupNonUniformBitwiseAnd, scoped<arithmetic<Kind::integer, Op::iand>>},
    {OpGroupNonUniformBitwiseOr, scoped<arithmetic<Kind::integer, Op::ior>>},
    {OpGroupNonUniformBitwiseXor, scoped<arithmetic<Kind::integer, Op::ixor>>},
    {OpGroupNonUniformFAdd, scoped<arithmetic<Kind::floating, Op::fadd>>},
    {OpGroupNonUniformFMul, scoped<arithmetic<Kind::floating, Op::fmul>>},
    {OpGroupNonUniformFMin, scoped<arithmetic<Kind::floating, Op::fmin>>},
    {OpGroupNonUniformFMax, scoped<arithmetic<Kind::floating, Op::fmax>>},
    {OpGroupNonUniformLogicalAnd, scoped<arithmetic<Kind::boolean, Op::iand>>},
    {OpGroupNonUniformLogicalOr, scoped<arithmetic<Kind::boolean, Op::ior>>},
    {OpGroupNonUniformLogicalXor, scoped<arithmetic<Kind::boolean, Op::ixor>>},
};

}  // namespace

std::span<const Rule> subgroup_rules() { return rules; }

}  // namespace scoria::spirv

#include "backend_cpu/select/lane_loop.h"

namespace scoria::cpu {

Reg lane_bits(Selection& s, Lanes lanes) {
  Assembler& a = s.a;
  if (lanes.empty()) return a.scalar_reg({Reg::none, bit_mask(s.plan.lanes())}, 8);
  Reg bits = Reg::none;
  for (uint32_t slice = s.plan.slices; slice-- > 0;) {
    const Reg own = a.scalar(X86::vmovmskps, 4, a.vector_reg(lanes[slice].low), {});
    bits = bits == Reg::none ? own
                             : a.scalar(X86::or_, 8, a.scalar(X86::shl, 8, bits, Operand::immediate(slice_lanes)), own);
  }
  return bits;
}

void write_lane_table(Selection& s, const ir::Instr& value, unsigned table) {
  const auto bytes = static_cast<int32_t>(scalar_bytes(value));
  const Lanes lanes = s.values.lanes(value);
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    store_lanes(s.a, {lane_table(table) + slice * slice_lanes * bytes, bytes}, bytes * 8, std::span(&lanes[slice], 1));
  }
}

StagedValue::StagedValue(Selection& s, const ir::Instr& value, unsigned table) : value_(&value), table_(table) {
  if (!s.uniformity.is_uniform(value)) write_lane_table(s, value, table);
}

Scalar StagedValue::read(Selection& s, Reg lane) const {
  if (s.uniformity.is_uniform(*value_)) return s.values.scalar(*value_);
  const unsigned bytes = scalar_bytes(*value_);
  return {s.a.scalar(X86::load, bytes, lane_table(table_).indexed(lane, bytes))};
}

}  // namespace scoria::cpu

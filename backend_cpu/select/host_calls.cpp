// The ways in and out of code that the engine calls: its caller's data, and calls to functions of the driver.
#include "backend_cpu/select/selection.h"

namespace scoria::cpu {

void select_call_data(Selection& s, const ir::Instr& instr) {
  s.values.define_scalars(instr)[0] = {s.a.scalar(X86::load, 8, Operand::in_worker(offsetof(Worker, call_data)))};
}

void select_host_call(Selection& s, const ir::Instr& call) {
  const auto row = [&](size_t index, uint32_t slice) {
    return Operand::in_worker(offsetof(Worker, host_call_rows) + (index * s.plan.slices + slice) * vector_bytes);
  };
  for (size_t i = 0; i < info(call.op).operands; ++i) {
    s.a.store_scalar(8, Operand::in_worker(offsetof(Worker, host_call) + 8 * i), s.values.scalar_reg(*call.operand(i)));
  }
  for (uint32_t slice = 0; slice < s.plan.slices; ++slice) {
    s.a.store(X86::store_vector, row(0, slice), s.mask.empty() ? s.a.ones() : s.mask[slice].low);
    size_t index = 1;
    for (const ir::Use& word : call.extra_operands()) {
      s.a.store(X86::store_vector, row(index++, slice), s.values.lanes(*word.def())[slice].low);
    }
  }
  s.a.effect(X86::call_host);
  for_each_component(call, [&](const ir::Instr& value, unsigned component) {
    const Lanes lanes = s.values.define_lanes(value);
    for (uint32_t slice = 0; slice < lanes.size(); ++slice) lanes[slice] = {s.a.vector_reg(row(1 + component, slice))};
  });
}

}  // namespace scoria::cpu

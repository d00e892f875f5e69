// Makes the shader run a row of workgroups:
//
//   for (band = 0; band < invocations; band += band_lanes)
//     for (x = first_x; x != end_x; ++x)
//       for (first = band; first < band + band_lanes; first += lanes)   // If batches take turns, each has its own.
//         if (first + lane < invocations) body
#include <bit>

#include "backend_cpu/lower/host_state.h"
#include "backend_cpu/lower/passes.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/rewrite.h"

namespace scoria::cpu {
namespace {

using namespace ir;

// Runs `body(counter)` at least once.
template <typename Body>
void build_counted_loop(Builder& b, Value first, Value end, uint32_t step, Body body) {
  Construct& loop = b.begin_loop(std::span(&first, 1));
  body(loop.header_phis[0]);
  Value next = b.iadd(loop.header_phis[0], b.u32(step));
  b.exit_if(b.ieq(next, end), loop);
  b.repeat(loop, std::span(&next, 1));
  b.end(loop);
}

struct QuotientAndRest {
  Value quotient;
  Value rest;
};

// Where whole slices share a quotient, it is computed on scalars, and the rest stays affine.
QuotientAndRest divide(Builder& b, Value index, uint32_t divisor) {
  const auto shift = static_cast<uint32_t>(std::countr_zero(divisor));
  const uint32_t odd_part = divisor >> shift;
  Value high = b.ushr(index, b.u32(shift));
  Value low = b.iand(index, b.u32(bit_mask(shift)));
  if (odd_part == 1) return {high, low};
  Value quotient = build_udiv(b, high, odd_part);
  Value high_rest = b.iand(b.isub(high, b.imul(quotient, b.u32(odd_part))), b.u32(std::bit_ceil(odd_part) - 1));
  return {quotient, b.iadd(b.ishl(high_rest, b.u32(shift)), low)};
}

class Invocation {
 public:
  Invocation(const ShaderInfo& info, Value workgroup_x, Value index)
      : info_(info), workgroup_x_(workgroup_x), index_(index) {}

  Value system_value(Builder& b, SystemValue which, unsigned component) const {
    switch (which) {
      case SystemValue::local_invocation_index: return info_.workgroup_invocations() == 1 ? b.u32(0) : index_;
      case SystemValue::local_invocation_id: return local_id(b, component);
      case SystemValue::subgroup_id: return divide(b, index_, info_.subgroup_size).quotient;
      case SystemValue::subgroup_invocation:
        return divide(b, b.system_value(SystemValue::lane_index), info_.subgroup_size).rest;
      case SystemValue::workgroup_id:
        return component == 0 ? workgroup_x_ : argument(b, component == 1 ? Argument::y : Argument::z);
      case SystemValue::num_workgroups:
        return load_read_only(b, dispatch_state(b),
                              b.u32(offsetof(codegen::DispatchState, num_workgroups) + 4 * component), 32);
      default: return nullptr;
    }
  }

 private:
  Value local_id(Builder& b, unsigned component) const {
    QuotientAndRest step = {index_, nullptr};
    uint32_t covered = 1;
    for (unsigned i = 0; i <= component; ++i) {
      covered *= info_.workgroup_size[i];
      if (i == component && covered == info_.workgroup_invocations()) return step.quotient;
      step = divide(b, step.quotient, info_.workgroup_size[i]);
    }
    return step.rest;
  }

  const ShaderInfo& info_;
  Value workgroup_x_;
  Value index_;
};

// Moves the original code, which follows `wrapper`, to the cursor.
void run_batch(Builder& b, Instr& wrapper, const BatchPlan& plan, Value workgroup_x, Value first) {
  const ShaderInfo& info = b.shader().info;
  // The mask changes nothing, but tells the analyses the range and alignment of `first`.
  const uint32_t possible_bits = std::bit_ceil(plan.batches * plan.lanes()) - plan.lanes();
  Value index = b.iadd(b.iand(first, b.u32(possible_bits)), b.system_value(SystemValue::lane_index));
  const Invocation invocation(info, workgroup_x, index);

  Construct* guard = nullptr;
  if (info.workgroup_invocations() % plan.lanes() != 0)
    guard = &b.begin_if(b.ult(index, b.u32(info.workgroup_invocations())));
  std::vector<Instr*> system_values;
  for_each_instr(*wrapper.block, [&](Instr& instr) {
    if (instr.op == Op::system_value) system_values.push_back(&instr);
  });
  for (Instr* old : system_values) {
    if (Value value = invocation.system_value(b, old->system_value(), old->get(Imm::component))) replace(*old, value);
  }
  while (wrapper.next->op != Op::return_) move(*wrapper.next, b.cursor());
  if (!guard) return;
  b.exit(*guard);
  b.begin_else(*guard);
  b.exit(*guard);
  b.end(*guard);
}

}  // namespace

bool lower_invocations(Shader& shader, Impl& impl, const BatchPlan& plan) {
  if (impl.body.first->op == Op::return_) return false;
  Builder b(shader, Cursor::at_start(impl.body));
  Construct& wrapper = b.begin_scope();
  const auto for_each_batch = [&](uint32_t invocations, uint32_t step, auto body) {
    invocations > step ? build_counted_loop(b, b.u32(0), b.u32(invocations), step, body) : body(b.u32(0));
  };
  for_each_batch(plan.batches * plan.lanes(), plan.band_lanes, [&](Value band) {
    Value first_x = argument(b, Argument::first_x);
    build_counted_loop(b, first_x, argument(b, Argument::end_x), 1, [&](Value x) {
      if (plan.batches_take_turns) {
        run_batch(b, wrapper, plan, x, argument(b, Argument::first_invocation));
        b.emit(Op::end_workgroup, 0, {});
        return;
      }
      for_each_batch(plan.band_lanes, plan.lanes(),
                     [&](Value first) { run_batch(b, wrapper, plan, x, b.iadd(band, first)); });
    });
  });
  b.exit(wrapper);
  return true;
}

}  // namespace scoria::cpu

// Walks the IR, and turns its constructs into branches and masks.
//
// A uniform construct is plain branches. In a divergent one, an exit blends its values into the phis and parks its
// lanes; when no lane is left running, control goes to the next place where some may be waiting.
#include <algorithm>

#include "backend_cpu/select/phis.h"
#include "backend_cpu/select/selection.h"
#include "support/error.h"

namespace scoria::cpu {
namespace {

using ir::Block;
using ir::Construct;
using ir::Instr;
using ir::Op;

// Quicker to run for no lanes than to branch round.
bool is_cheap(const Block& arm) {
  constexpr int most = 4;
  int count = 0;
  for (const Instr* instr = arm.first; instr != arm.last; instr = instr->next) {
    if (!is_alu(instr->op) || instr->op == Op::udiv || ++count > most) return false;
  }
  return true;
}

bool ends_by_exit_to(const Block& block, const Construct& construct) {
  return block.last->op == Op::exit && block.last->as_jump()->target == &construct;
}

class ControlFlow {
 public:
  explicit ControlFlow(Selection& s) : s_(s), a_(s.a), targets_(s.shader.id_count()) {}

  void select_block(const Block& block) {
    select_body(block);
    if (block.last->op == Op::exit) select_exit(*block.last->as_jump(), s_.mask, waiting_);
    if (block.last->op == Op::repeat) select_repeat(*block.last->as_jump());
  }

 private:
  struct Target {
    BlockId end = codegen::no_block;
    BlockId header = codegen::no_block;
    Lanes arrived;            // The lanes that have reached the end. Kept only if that may not be all that entered.
    Lanes loop_mask;          // Kept only if it may shrink.
    bool is_written = false;  // Whether the phis and `arrived` hold lanes that a later exit must keep.
  };

  // All but the terminator.
  void select_body(const Block& block) {
    for (const Instr* instr = block.first; instr != block.last;) {
      if (is_alu(instr->op)) {
        instr = select_arithmetic(*instr);
        continue;
      }
      a_.location = instr->location;
      select(*instr);
      instr = instr->next;
    }
    a_.location = block.last->location;
  }

  // Takes a run of ALU instructions through a few slices at a time, and returns the instruction after it.
  const Instr* select_arithmetic(const Instr& first) {
    const Instr* instr = nullptr;
    for (uint32_t start = 0; start < s_.plan.slices; start += s_.plan.interleaved_slices) {
      for (instr = &first; is_alu(instr->op); instr = instr->next) {
        a_.location = instr->location;
        const bool varying = s_.uniformity.shape(*instr).is_varying();
        if (start > 0 && !varying) continue;
        if (!varying && runs_on_scalars(s_, *instr)) {
          select_scalar_alu(s_, *instr);
          continue;
        }
        const Lanes result = start == 0 ? s_.values.define_lanes(*instr) : s_.values.lanes(*instr);
        const size_t end = std::min<size_t>(start + s_.plan.interleaved_slices, result.size());
        for (uint32_t slice = start; slice < end; ++slice) {
          const std::optional<Slice> folded = varying ? fold_lane_constants(s_, *instr, slice) : std::nullopt;
          result[slice] = folded ? *folded : select_vector_alu(s_, *instr, slice);
        }
      }
    }
    return instr;
  }

  void select(const Instr& instr) {
    if (const Construct* construct = instr.as_construct()) return select_construct(*construct);
    switch (instr.op) {
      case Op::extract: return select_extract(s_, instr);
      case Op::memory_barrier: return;  // x86 orders memory enough, and instructions are never reordered.
      case Op::barrier:
        if (s_.plan.batches_take_turns) a_.effect(X86::barrier);
        return;
      case Op::end_workgroup: return a_.effect(X86::end_workgroup);
      case Op::system_value: return select_lane_index(instr);
      case Op::argument: return select_argument(instr);
      case Op::call_data: return select_call_data(s_, instr);
      case Op::call_host: return select_host_call(s_, instr);
      case Op::load_groups:
      case Op::store_groups: return select_group_access(s_, instr);
      default:
        return instr.has(ir::trait::convergent) ? select_subgroup_operation(s_, instr)
                                                : select_memory_access(s_, instr);
    }
  }

  void select_lane_index(const Instr& instr) {
    if (instr.system_value() != ir::SystemValue::lane_index) {
      fail(ErrorKind::unsupported, "a compute shader reads a built-in of another stage");
    }
    s_.values.define_scalars(instr)[0] = {Reg::none, 0};
  }

  void select_argument(const Instr& instr) {
    const std::array places = {Operand::in_worker(offsetof(Worker, dispatch_state)),
                               Operand::in_worker(offsetof(Worker, first_x)),
                               Operand::in_worker(offsetof(Worker, y)),
                               Operand::in_worker(offsetof(Worker, z)),
                               Operand::in_worker(offsetof(Worker, end_x)),
                               Operand::in_frame(offsetof(Frame, first_invocation))};
    s_.values.define_scalars(instr)[0] = {a_.scalar(X86::load, scalar_bytes(instr), places[instr.get(ir::Imm::index)])};
  }

  void select_construct(const Construct& construct) {
    const bool divergent = s_.uniformity.is_divergent(construct);
    Target target{.end = a_.new_block()};
    targets_[construct.id] = &target;
    for (const Instr* phi : construct.phis) declare_phi(s_, *phi);
    if (s_.uniformity.loses_lanes(construct)) target.arrived = declare_mask(s_);

    const Lanes entry_mask = s_.mask;
    const BlockId outer_waiting = waiting_;
    if (construct.op == Op::if_) {
      divergent ? select_divergent_if(construct, target) : select_uniform_if(construct);
    } else {
      if (divergent) {
        clear(construct, target);
        waiting_ = target.end;
      }
      if (construct.op == Op::loop) begin_loop(construct, target);
      select_block(construct.body());
    }
    waiting_ = outer_waiting;

    a_.start(target.end);
    s_.mask = target.arrived.empty() ? entry_mask : target.arrived;
    if (divergent && !target.arrived.empty()) go_on_if_any_lane();
    for (const Instr* phi : construct.phis) s_.values.settle(*phi);
  }

  void clear(const Construct& construct, Target& target) {
    ParallelCopy copy(s_);
    copy.add_zeros(construct.phis, target.arrived);
    copy.emit();
    target.is_written = true;
  }

  void go_on_if_any_lane() {
    Operand any = s_.mask[0].low;
    for (uint32_t slice = 1; slice < s_.mask.size(); ++slice) any = a_.vector(X86::vpor, any, s_.mask[slice].low);
    const Reg lanes = a_.vector_reg(any);
    const BlockId next = a_.new_block();
    a_.branch_any(lanes, lanes, next, waiting_);
    a_.start(next);
  }

  void branch_uniformly(const Construct& branch, BlockId if_true, BlockId if_false) {
    if (branch_on_ballot(s_, branch, if_true, if_false)) return;
    const Instr& condition = *branch.operand(0);
    if (s_.values.has_scalar(condition)) return a_.branch(scalar_test(s_, condition), if_true, if_false);
    const Reg lanes = a_.vector_reg(s_.values.lanes(condition)[0].low);
    a_.branch_any(lanes, lanes, if_true, if_false);
  }

  void select_uniform_if(const Construct& branch) {
    const std::array arms = {a_.new_block(), a_.new_block()};
    branch_uniformly(branch, arms[0], arms[1]);
    const Lanes mask = s_.mask;
    for (size_t i = 0; i < arms.size(); ++i) {
      const Block& arm = branch.blocks()[i];
      a_.start(arms[i]);
      if (arm.first == arm.last && !ends_by_exit_to(arm, branch)) a_.mark_cold();
      s_.mask = mask;
      select_block(arm);
    }
  }

  void select_divergent_if(const Construct& branch, Target& target) {
    const Lanes mask = s_.mask;
    const Lanes condition = s_.values.lanes(*branch.operand(0));
    const std::array arm_masks = {s_.values.new_lanes(s_.plan.slices), s_.values.new_lanes(s_.plan.slices)};
    for (uint32_t slice = 0; slice < s_.plan.slices; ++slice) {
      const std::array sides = {condition[slice], complement(a_, condition[slice])};
      for (size_t i = 0; i < sides.size(); ++i)
        arm_masks[i][slice] = mask.empty() ? sides[i] : both(a_, mask[slice], sides[i]);
    }
    // If only the arms' ends reach the merge, the first to do so can write the phis whole. They are then cleared
    // only on the path that skips it, and take no registers before.
    const auto is_arm_end = [&](const ir::Jump* exit) { return exit->block->parent == &branch; };
    if (!std::ranges::all_of(branch.exits, is_arm_end) || branch.exits.empty()) clear(branch, target);

    for (size_t i = 0; i < arm_masks.size(); ++i) {
      const Block& arm = branch.blocks()[i];
      const BlockId next = i == 0 ? a_.new_block() : target.end;
      const bool writes_first = !target.is_written && ends_by_exit_to(arm, branch);
      const BlockId skipped = writes_first ? a_.new_block() : next;
      s_.mask = arm_masks[i];
      waiting_ = skipped;
      if (!is_cheap(arm)) go_on_if_any_lane();
      select_body(arm);
      // After a cheap first arm the other lanes have yet to leave, and will overwrite whatever its exit gives them.
      select_exit(*arm.last->as_jump(), i == 0 && is_cheap(arm) ? mask : s_.mask, next);
      if (writes_first) {
        a_.start(skipped);
        a_.mark_cold();
        clear(branch, target);
        a_.jump(next);
      }
      if (i == 0) a_.start(next);
    }
  }

  // `written` is the lanes whose phis it sets. If they must wait for others, control goes on at `next`.
  void select_exit(const ir::Jump& exit, Lanes written, BlockId next) {
    Target& target = *targets_[exit.target->id];
    const bool waits = s_.uniformity.is_divergent(*exit.target);
    const bool merges = waits && std::exchange(target.is_written, true);
    ParallelCopy copy(s_);
    copy.add(exit.target->phis, exit, merges ? written : Lanes());
    copy.add_mask(target.arrived, merges && !target.arrived.empty() ? with_active_lanes(target.arrived) : s_.mask);
    copy.emit();
    a_.jump(waits ? next : target.end);
  }

  Lanes with_active_lanes(Lanes lanes) {
    if (s_.mask.empty()) return {};
    const Lanes united = s_.values.new_lanes(lanes.size());
    for (uint32_t slice = 0; slice < lanes.size(); ++slice)
      united[slice] = {a_.vector(X86::vpor, lanes[slice].low, s_.mask[slice].low)};
    return united;
  }

  void begin_loop(const Construct& loop, Target& target) {
    for (const Instr* phi : loop.header_phis) declare_phi(s_, *phi);
    if (s_.uniformity.is_divergent(loop) || s_.uniformity.loses_lanes(loop)) target.loop_mask = declare_mask(s_);
    feed_header(loop, loop);
    a_.start(target.header = a_.new_block());
    for (const Instr* phi : loop.header_phis) s_.values.settle(*phi);
    if (!target.loop_mask.empty()) s_.mask = target.loop_mask;
  }

  void select_repeat(const ir::Jump& repeat) {
    feed_header(*repeat.target, repeat);
    a_.jump(targets_[repeat.target->id]->header);
  }

  // Lanes that have left never come back, so header phis need no blending.
  void feed_header(const Construct& loop, const Instr& source) {
    ParallelCopy copy(s_);
    copy.add(loop.header_phis, source);
    copy.add_mask(targets_[loop.id]->loop_mask, s_.mask);
    copy.emit();
  }

  Selection& s_;
  Assembler& a_;
  std::vector<Target*> targets_;         // By construct, while it is open.
  BlockId waiting_ = codegen::no_block;  // Where to go when no lane is running.
};

}  // namespace

void select_instructions(Program& program, const ir::Shader& shader, const ir::Impl& impl, const BatchPlan& plan) {
  Selection selection(program, shader, impl, plan);
  ControlFlow(selection).select_block(impl.body);
  selection.a.finish();
}

}  // namespace scoria::cpu

// Ifs, loops and scopes. A uniform condition is a branch; a divergent one takes lanes out of exec.
//
// Lanes that leave early wait until their construct ends, which puts them back in exec. When none is left, the wave
// jumps to the nearest place where some are waiting. So code never runs with an empty exec, bar the few harmless
// instructions that tidy() lets through.
#include <algorithm>

#include "backend_amd/compiler/select/selection.h"

namespace scoria::amd {
namespace {

using ir::Block;
using ir::Construct;
using ir::Jump;

// A guess that saves moves: only the vector unit has floats.
bool is_mostly_float(const Instr& phi) {
  const auto is_float = [](const Instr* instr) { return is_float_arithmetic(instr->op); };
  for (const ir::Use& use : phi.uses()) {
    if (is_float(use.user())) return true;
  }
  const auto& exits = static_cast<const ir::Phi&>(phi).construct->exits;
  return phi.op == Op::phi &&
         std::ranges::any_of(exits, [&](const Jump* exit) { return is_float(exit->operand(phi.get(ir::Imm::index))); });
}

class ControlFlow {
 public:
  explicit ControlFlow(Selection& selection) : s(selection) {}

  void select_block(const Block& block) {
    s.recent.enter_block();
    for (const Instr& instr : block.instrs()) {
      s.location = instr.location;
      switch (instr.op) {
        case Op::if_: select_if(*instr.as_construct()); break;
        case Op::loop:
        case Op::scope: select_loop_or_scope(*instr.as_construct()); break;
        case Op::exit: select_exit(*instr.as_jump()); break;
        case Op::repeat: select_repeat(*instr.as_jump()); break;
        case Op::return_: break;
        default: select_instruction(s, instr);
      }
    }
    s.recent.leave_block();
  }

 private:
  struct Frame {
    const Construct* construct = nullptr;
    bool divergent = false;  // Lanes may wait for its end.
    Label end = 0;
    Label resume = 0;  // Where the wave goes when no lane in it is active.
    Label head = 0;
    // What exec is after a divergent construct: the lanes that entered or, if it may lose some, those that arrived.
    Arg after;
    bool collects = false;
  };

  void make_phis(std::span<const Value> phis) {
    for (const Instr* phi : phis) {
      const unsigned size = phi->bits == 64 ? 2 : 1;
      const bool is_scalar = s.is_uniform(phi) && !is_mostly_float(*phi);
      s.define(*phi, phi->bits == 1 ? s.new_mask() : is_scalar ? s.new_sgprs(size) : s.new_vgprs(size));
    }
  }

  // The caller gives `after` its value.
  void open(const Construct& construct, bool divergent) {
    const Label end = s.program.new_label();
    const bool collects = divergent && s.uniformity.loses_lanes(construct);
    frames_.push_back({&construct, divergent, end, end, 0, divergent ? s.new_mask() : Arg{}, collects});
    s.divergent_depth += divergent;
    make_phis(construct.phis);
    for (const Instr* phi : construct.phis) {
      if (divergent && phi->bits == 1) s.marker(Inst::Kind::undefined).dst = Emitter::operand(s.value(phi));
    }
  }

  void open_with_all_lanes(const Construct& construct, bool divergent) {
    open(construct, divergent);
    if (divergent) s.copy(frames_.back().after, frames_.back().collects ? s.mask_constant(0) : s.exec_mask());
  }

  void close() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    s.divergent_depth -= frame.divergent;
    s.label(frame.end);
    if (frame.divergent) s.copy(s.exec_mask(), frame.after);
    if (frame.collects) skip_if_no_lanes();
  }

  void skip_if_no_lanes() {
    const auto waiting = std::find_if(frames_.rbegin(), frames_.rend(), [](const Frame& f) { return f.divergent; });
    s.wave_branch(Opcode::s_cbranch_execz, waiting->resume);
  }

  const Frame& frame_of(const Jump& jump) const {
    return *std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& f) { return f.construct == jump.target; });
  }

  // Where the wave goes once all the active lanes have taken this exit.
  Label destination(const Jump& exit) const {
    return std::find_if(frames_.rbegin(), frames_.rend(),
                        [&](const Frame& f) { return f.divergent || f.construct == exit.target; })
        ->resume;
  }

  // It may also run for lanes that then do not exit, since they write the phis again when they do.
  void set_phis(const Jump& exit) {
    for (size_t i = 0; i < exit.operands.size(); ++i) {
      const Instr* phi = exit.target->phis[i];
      if (phi->bits == 1 && frame_of(exit).divergent) {
        merge_mask(s.value(phi), s.operand_of(exit, i));
      } else {
        s.copy(s.value(phi), s.operand_of(exit, i));
      }
    }
  }

  void merge_mask(Arg phi, Arg mask) {
    const bool is_true = mask.is_constant() && mask.number != 0;
    s.emit_for_masks(is_true ? Opcode::s_or_b32 : Opcode::s_and_not1_b32, phi, {phi, s.exec_mask()});
    if (mask.is_constant()) return;
    s.emit_for_masks(Opcode::s_or_b32, phi, {phi, s.mask_op(Opcode::s_and_b32, {mask, s.exec_mask()})});
  }

  void select_exit(const Jump& exit) {
    const Frame& target = frame_of(exit);
    set_phis(exit);
    if (target.collects) s.emit_for_masks(Opcode::s_or_b32, target.after, {target.after, s.exec_mask()});
    s.marker(Inst::Kind::lanes_jump, target.end);
    s.wave_branch(Opcode::s_branch, destination(exit));
  }

  // The copies are parallel, so one header phi that feeds another is set aside first.
  void select_repeat(const Jump& repeat) {
    const auto& phis = repeat.target->header_phis;
    std::vector<Arg> next(phis.size());
    for (size_t i = 0; i < phis.size(); ++i) {
      const Arg from = next[i] = s.operand_of(repeat, i);
      const bool is_overwritten = std::any_of(phis.begin(), phis.begin() + static_cast<ptrdiff_t>(i), [&](Value phi) {
        const Arg to = s.value(phi);
        return to.kind == from.kind && from.number - to.number < to.size;
      });
      if (!is_overwritten) continue;
      next[i] = from.is_vector() ? s.new_vgprs(from.size) : s.new_sgprs(from.size);
      s.copy(next[i], from);
    }
    for (size_t i = 0; i < phis.size(); ++i) s.copy(s.value(phis[i]), next[i]);
    s.branch(Opcode::s_branch, frames_.back().head);
  }

  void select_loop_or_scope(const Construct& construct) {
    open_with_all_lanes(construct, s.uniformity.is_divergent(construct));
    if (construct.op == Op::loop) {
      preload_descriptors(s, construct);
      make_phis(construct.header_phis);
      for (size_t i = 0; i < construct.operands.size(); ++i) {
        s.copy(s.value(construct.header_phis[i]), s.operand_of(construct, i));
      }
      s.label(frames_.back().head = s.program.new_label());
    }
    select_block(construct.body());
    close();
  }

  void select_if(const Construct& branch) {
    const size_t short_arm = shorter_arm(branch);
    const Jump* bare = bare_exit(branch.arms[short_arm]);
    if (s.is_uniform(branch.operand(0))) {
      select_uniform_if(branch, short_arm);
    } else if (!bare) {
      select_two_arms(branch);
    } else if (bare->target == &branch) {
      select_one_arm(branch, short_arm);
    } else {
      select_early_exit(branch, short_arm);
    }
    close();
  }

  void branch_to_arm(const Construct& branch, size_t arm, Label label) {
    const bool on_scc = set_scc(s, branch.operand(0)) == (arm == 0);
    s.branch(on_scc ? Opcode::s_cbranch_scc1 : Opcode::s_cbranch_scc0, label);
  }

  void select_uniform_if(const Construct& branch, size_t short_arm) {
    open_with_all_lanes(branch, s.uniformity.is_divergent(branch));
    const Jump* exit = bare_exit(branch.arms[short_arm]);
    if (exit == branch.arms[short_arm].first && !frame_of(*exit).collects &&
        destination(*exit) == frame_of(*exit).end) {
      set_phis(*exit);
      branch_to_arm(branch, short_arm, frame_of(*exit).end);
      return select_block(branch.arms[1 - short_arm]);
    }
    const Label otherwise = s.program.new_label();
    branch_to_arm(branch, 1, otherwise);
    select_block(branch.arms[0]);
    s.label(otherwise);
    select_block(branch.arms[1]);
  }

  // dst = the active lanes that take this arm.
  Arg lanes_of_arm(const Construct& branch, size_t arm, Arg dst, Arg active) {
    s.emit_for_masks(arm == 0 ? Opcode::s_and_b32 : Opcode::s_and_not1_b32, dst, {active, s.operand_of(branch, 0)});
    return dst;
  }

  void enter_arm(const Construct& branch, size_t arm, Arg saved) {
    s.emit_for_masks(arm == 0 ? Opcode::s_and_saveexec_b32 : Opcode::s_and_not0_saveexec_b32, saved,
                     {s.operand_of(branch, 0)});
  }

  // The work of a bare arm, done without entering it.
  void pass_through(const Construct& branch, size_t arm) {
    const Jump& exit = *branch.arms[arm].last->as_jump();
    const Frame& target = frame_of(exit);
    set_phis(exit);
    const bool is_own = exit.target == &branch;
    const Arg lanes = lanes_of_arm(branch, arm, is_own && target.collects ? target.after : s.new_mask(), s.exec_mask());
    if (target.collects && !is_own) s.emit_for_masks(Opcode::s_or_b32, target.after, {target.after, lanes});
    if (branch.arms[arm].first != &exit) demote(s, lanes);
    s.marker(Inst::Kind::lanes_branch, target.end);
  }

  void select_one_arm(const Construct& branch, size_t short_arm) {
    const Block& other = branch.arms[1 - short_arm];
    const bool is_idle =
        other.first->op == Op::exit && other.first->as_jump()->target == &branch && branch.phis.empty();
    open(branch, !is_idle);
    pass_through(branch, short_arm);
    if (is_idle) return;
    if (frames_.back().collects) {
      lanes_of_arm(branch, 1 - short_arm, s.exec_mask(), s.exec_mask());
    } else {
      enter_arm(branch, 1 - short_arm, frames_.back().after);
    }
    skip_if_no_lanes();
    select_block(other);
  }

  // Once the lanes of the bare arm have left, the other arm is like a scope's body.
  void select_early_exit(const Construct& branch, size_t short_arm) {
    pass_through(branch, short_arm);
    lanes_of_arm(branch, 1 - short_arm, s.exec_mask(), s.exec_mask());
    skip_if_no_lanes();
    const Block& other = branch.arms[1 - short_arm];
    open_with_all_lanes(branch,
                        std::ranges::any_of(branch.exits, [&](const Jump* exit) { return exit != other.last; }));
    select_block(other);
  }

  void select_two_arms(const Construct& branch) {
    open(branch, true);
    const Frame frame = frames_.back();
    const Arg entered = frame.collects ? s.new_mask() : frame.after;
    if (frame.collects) s.copy(frame.after, s.mask_constant(0));
    const Label otherwise = frames_.back().resume = s.program.new_label();
    s.marker(Inst::Kind::lanes_branch, otherwise);
    enter_arm(branch, 0, entered);
    skip_if_no_lanes();
    select_block(branch.arms[0]);

    s.label(otherwise);
    frames_.back().resume = frame.end;
    lanes_of_arm(branch, 1, s.exec_mask(), entered);
    skip_if_no_lanes();
    select_block(branch.arms[1]);
  }

  Selection& s;
  std::vector<Frame> frames_;
};

}  // namespace

void select_body(Selection& s, const ir::Block& body) { ControlFlow(s).select_block(body); }

}  // namespace scoria::amd

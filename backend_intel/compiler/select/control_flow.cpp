// Ifs, loops and scopes. Each lane has an instruction pointer of its own, so a branch only says where its lanes wait
// (the UIP), and where the thread goes if it has none left (the JIP): the nearest place where some may be waiting.
//
// A construct uses if, else, while and break unless an exit that those cannot express leaves it. Then it uses goto and
// join.
#include <algorithm>
#include <optional>

#include "backend_intel/compiler/select/selection.h"
#include "ir/walk.h"

namespace scoria::intel {
namespace {

using ir::Block;
using ir::Construct;
using ir::Jump;

bool is_tail(const Jump& exit) { return exit.block->parent == exit.target; }

// By id: the constructs that need goto and join.
std::vector<bool> find_unstructured(const ir::Shader& shader, const Block& body) {
  std::vector<bool> marked(shader.id_count());
  std::vector<const Jump*> breaks;
  ir::for_each_instr(body, [&](const Instr& instr) {
    if (instr.op == Op::loop) marked[instr.id] = instr.as_construct()->body().last->op != Op::repeat;
    if (instr.op == Op::exit && !is_tail(*instr.as_jump())) breaks.push_back(instr.as_jump());
  });
  const auto becomes_goto = [&](const Jump* exit) {
    bool needs_goto = exit->target->op != Op::loop || marked[exit->target->id];
    for (const Construct* left = exit->block->parent; left != exit->target; left = left->block->parent) {
      needs_goto |= left->op == Op::loop || marked[left->id];
    }
    for (const Construct* left = exit->block->parent; needs_goto; left = left->block->parent) {
      marked[left->id] = true;
      if (left == exit->target) break;
    }
    return needs_goto;
  };
  while (std::erase_if(breaks, becomes_goto) != 0) {
  }
  return marked;
}

class ControlFlow {
 public:
  ControlFlow(Selection& selection, const Block& body)
      : s(selection), uniformity_(s.analyses.uniformity), unstructured_(find_unstructured(s.shader, body)) {}

  void select_block(const Block& block, bool falls_to_end = true) {
    s.recent.enter_block();
    for (const Instr& instr : block.instrs()) {
      s.location = instr.location;
      switch (instr.op) {
        case Op::if_: select_if(*instr.as_construct()); break;
        case Op::loop:
        case Op::scope: select_loop_or_scope(*instr.as_construct()); break;
        case Op::exit:
          set_phis(*instr.as_jump());
          if (!falls_to_end || !is_tail(*instr.as_jump())) leave(frame_of(*instr.as_jump()));
          break;
        case Op::repeat: select_repeat(*instr.as_jump()); break;
        case Op::return_: break;
        default: select_instruction(s, instr);
      }
    }
    s.recent.leave_block();
  }

 private:
  // A structured branch names the `else` or `while` before the place where lanes wait.
  struct Target {
    Label named = 0;
    Label reached = 0;
  };
  struct Frame {
    const Construct* construct = nullptr;
    bool divergent = false;  // Lanes may wait in it while others run.
    bool is_structured = false;
    bool has_branch = false;  // To its end.
    Target end;
    Target resume;  // Where the thread goes when no lane in it is active.
    Label head = 0;
  };

  Target new_target(bool is_named_early) {
    const Label reached = s.program.new_label();
    return {is_named_early ? s.program.new_label() : reached, reached};
  }

  void label(Label which) { s.marker(InstKind::label, which); }

  Inst& branch(Opcode opcode, Label jip, Label uip = 0) {
    Inst& inst = s.append(opcode);
    inst.label = jip;
    inst.uip = uip;
    return inst;
  }

  void make_phis(std::span<const Value> phis) {
    for (const Instr* phi : phis) {
      s.define(*phi, s.has_scalars && uniformity_.is_uniform(*phi) ? s.new_scalar() : s.new_lanes());
    }
  }

  Frame& open(const Construct& construct, bool divergent) {
    const bool is_structured = !unstructured_[construct.id];
    const Target end = new_target(is_structured && construct.op == Op::loop);
    make_phis(construct.phis);
    return frames_.emplace_back(Frame{&construct, divergent, is_structured, false, end, end});
  }

  void close() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    label(frame.end.reached);
    if (!frame.has_branch || frame.end.named != frame.end.reached) return;
    const Opcode opcode = frame.is_structured ? Opcode::endif : Opcode::join;
    if (frame.divergent && uniformity_.loses_lanes(*frame.construct)) {
      const Target waiting = skip_to(nullptr);
      branch(opcode, waiting.named);
      s.marker(InstKind::thread_branch, waiting.reached);
    } else {
      const Label next = s.program.new_label();
      branch(opcode, next);
      label(next);
    }
  }

  Frame& frame_of(const Jump& jump) {
    return *std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& f) { return f.construct == jump.target; });
  }

  // Where the thread goes once all the active lanes have left for `target`.
  Target skip_to(const Frame* target) {
    Frame& stop =
        *std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& f) { return f.divergent || &f == target; });
    stop.has_branch = true;
    return stop.divergent ? stop.resume : stop.end;
  }

  // It may also run for lanes that then do not exit, since they write the phis again when they do.
  void set_phis(const Jump& exit) {
    for (size_t i = 0; i < exit.operands.size(); ++i) s.copy(s.value(exit.target->phis[i]), s.operand_of(exit, i));
  }

  // Makes the last instruction take the lanes where f0 is not `inverted`.
  void predicate(bool inverted) {
    s.last().is_predicated = true;
    s.last().invert_predicate = inverted;
  }

  void leave(Frame& target, std::optional<bool> inverted = {}) {
    const Target skip = skip_to(&target);
    target.has_branch = true;
    branch(target.is_structured ? Opcode::break_ : Opcode::goto_, skip.named, target.end.named);
    if (inverted) predicate(*inverted);
    s.marker(inverted ? InstKind::lanes_branch : InstKind::lanes_jump, target.end.reached);
    s.marker(inverted ? InstKind::thread_branch : InstKind::thread_jump, skip.reached);
  }

  // The copies are parallel, so one header phi that feeds another is set aside first.
  void select_repeat(const Jump& repeat) {
    const auto& phis = repeat.target->header_phis;
    std::vector<Arg> next(phis.size());
    for (size_t i = 0; i < phis.size(); ++i) {
      next[i] = s.operand_of(repeat, i);
      const auto overwrites = [&](Value phi) { return s.value(phi).overlaps(next[i]); };
      if (std::ranges::any_of(std::span(phis).first(i), overwrites)) next[i] = s.convert(Type::ud, next[i]);
    }
    for (size_t i = 0; i < phis.size(); ++i) s.copy(s.value(phis[i]), next[i]);
    Frame& frame = frames_.back();
    frame.has_branch = true;
    if (frame.is_structured) label(frame.end.named);
    branch(frame.is_structured ? Opcode::while_ : Opcode::goto_, frame.is_structured ? frame.head : frame.end.named,
           frame.head)
        .branch_control = !frame.is_structured;
    s.marker(InstKind::lanes_jump, frame.head);
    s.marker(InstKind::thread_jump, frame.head);
  }

  void select_loop_or_scope(const Construct& construct) {
    Frame& frame = open(construct, uniformity_.is_divergent(construct));
    if (construct.op == Op::loop) {
      make_phis(construct.header_phis);
      for (size_t i = 0; i < construct.operands.size(); ++i) {
        s.copy(s.value(construct.header_phis[i]), s.operand_of(construct, i));
      }
      label(frame.head = s.program.new_label());
    }
    select_block(construct.body());
    close();
  }

  void select_if(const Construct& choice) {
    const size_t short_arm = shorter_arm(choice);
    if (bare_exit(choice.arms[short_arm])) {
      select_one_arm(choice, short_arm);
    } else {
      select_two_arms(choice);
    }
    close();
  }

  // The work of the bare arm is done without entering it. If its lanes leave for an outer construct, the other arm is
  // then like a scope's body.
  void select_one_arm(const Construct& choice, size_t short_arm) {
    const Jump& exit = *choice.arms[short_arm].last->as_jump();
    const Block& other = choice.arms[1 - short_arm];
    const bool is_own = exit.target == &choice;
    const bool is_idle =
        is_own && other.first->op == Op::exit && is_tail(*other.first->as_jump()) && choice.phis.empty();
    const bool divergent = uniformity_.is_divergent(choice);
    if (is_own) open(choice, divergent);
    if (choice.arms[short_arm].first != &exit) demote(s, choice.operand(0), short_arm == 0);
    if (is_idle) return;
    set_phis(exit);
    const bool inverted = set_flag(s, choice.operand(0)) != (short_arm == 1);
    Frame& target = frame_of(exit);
    if (is_own && target.is_structured) {
      enter_first_arm(target, target.end, !inverted);
    } else {
      leave(target, inverted);
    }
    const auto leaves_early = [&](const Jump* own) { return !is_tail(*own); };
    if (!is_own) open(choice, divergent && std::ranges::any_of(choice.exits, leaves_early));
    select_block(other);
  }

  void enter_first_arm(Frame& frame, Target otherwise, bool inverted) {
    frame.has_branch = true;
    if (frame.is_structured) {
      branch(Opcode::if_, otherwise.reached, frame.end.named);
    } else {
      branch(Opcode::goto_, otherwise.reached, otherwise.reached);
    }
    predicate(inverted == frame.is_structured);
    s.marker(InstKind::lanes_branch, otherwise.reached);
    s.marker(InstKind::thread_branch, otherwise.reached);
  }

  void select_two_arms(const Construct& choice) {
    const bool inverted = set_flag(s, choice.operand(0));
    Frame& opened = open(choice, uniformity_.is_divergent(choice));
    const Target otherwise = opened.resume = new_target(opened.is_structured);
    enter_first_arm(opened, otherwise, inverted);
    const Frame frame = opened;
    select_block(choice.arms[0], frame.is_structured);

    if (frame.is_structured) {
      label(otherwise.named);
      branch(Opcode::else_, frame.end.named, frame.end.named);
      s.marker(InstKind::lanes_jump, frame.end.reached);
      if (!frame.divergent) s.marker(InstKind::thread_jump, frame.end.reached);
    }
    label(otherwise.reached);
    if (!frame.is_structured) branch(Opcode::join, frame.end.named);
    if (frame.divergent) s.marker(InstKind::thread_branch, frame.end.reached);
    frames_.back().resume = frame.end;
    select_block(choice.arms[1]);
  }

  Selection& s;
  const ir::Uniformity& uniformity_;
  std::vector<bool> unstructured_;
  std::vector<Frame> frames_;
};

}  // namespace

void select_body(Selection& s, const ir::Block& body) { ControlFlow(s, body).select_block(body); }

}  // namespace scoria::intel

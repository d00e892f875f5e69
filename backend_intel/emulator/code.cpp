#include "backend_intel/emulator/code.h"

#include <algorithm>

#include "backend_intel/isa/printer.h"
#include "support/float_state.h"

namespace scoria::intel {
namespace {

bool ends_block(const Step& step) {
  const Instruction& instruction = step.instruction;
  return step.fault || info(instruction.opcode).is_control_flow() || instruction.opcode == Opcode::sync_bar ||
         instruction.send.end_of_thread;
}

std::vector<Block> make_blocks(std::span<const Step> steps, bool uses_vectors) {
  std::vector<Block> blocks;
  for (uint32_t i = 0; i < steps.size(); ++i) {
    if (i == 0 || steps[i].is_target || steps[i].depends_on_a0 || ends_block(steps[i - 1]))
      blocks.push_back({.first = i});
    translate(steps[i], uses_vectors, blocks.back().actions);
    blocks.back().end = i + 1;
  }
  return blocks;
}

// What a step that depends on a0 uses. If it is a send, this also plans it.
Uses resolved_uses(const Step& step, const Resolution& resolution, SendPlan& send) {
  Uses uses = step.uses;
  uses.read.add_registers(resolution.read);
  uses.written.add_registers(resolution.written);
  if (info(step.instruction.opcode).format == Format::send)
    send = plan_send(step.instruction, resolution.descriptor, resolution.extended, uses);
  return uses;
}

std::string trace_line(const Thread& thread, const Step& step, uint32_t lanes, const Footprint& written) {
  std::string line = fmt::format("{:#06x} [{:08x}] {}", step.uses.offset, lanes, to_text(step.instruction));
  for (unsigned number = 0; number < register_count; ++number) {
    if (!written.touches(number)) continue;
    line += fmt::format("  r{} =", number);
    for (unsigned i = 0; i < 8; ++i) line += fmt::format(" {:08x}", thread.dwords[8 * number + i]);
  }
  return line;
}

}  // namespace

Code::Code(std::span<const uint64_t> words, const ProgramInfo& info)
    : name_(info.name),
      steps_(plan_steps(words)),
      blocks_(make_blocks(steps_, info.uses_vectors)),
      paths_(blocks_.size()) {
  for (const Step& step : steps_) depends_on_a0_.push_back(step.depends_on_a0);
}

void Code::report(Rule rule, uint32_t step, std::string_view cause) const {
  const DefaultFloatState float_state;
  const uint32_t offset = steps_[step].uses.offset;
  const std::string text = steps_[step].is_decoded ? ", " + to_text(steps_[step].instruction) : "";
  throw Fault(rule, offset, fmt::format("{} at offset {:#x}{}: {}", name_, offset, text, cause));
}

Passed Code::pass(const Passed& from, const Entry& entry) const {
  Passed next{&*std::ranges::lower_bound(blocks_, entry.step, {}, &Block::first), entry.resolution, from.scoreboard};
  if (from.block && from.block->end != entry.step) next.scoreboard.jumped();
  for (uint32_t i = entry.step; i < next.block->end && !steps_[i].fault; ++i) {
    const Step& step = steps_[i];
    try {
      next.scoreboard.issue(step.instruction,
                            step.depends_on_a0 ? resolved_uses(step, entry.resolution, next.send) : step.uses);
    } catch (const Fault& fault) {
      report(fault.rule(), i, fault.what());
    }
  }
  return next;
}

const Paths::Path& Code::enter_resolved(Thread& thread, const Paths::Path& from, Paths::Path& spare) {
  Entry entry{thread.next, true};
  try {
    entry.resolution = resolve(steps_[entry.step], thread);
  } catch (const Fault& fault) {
    report(fault.rule(), entry.step, fault.what());
  }
  const Paths::Path& path = paths_.follow(from, entry, spare, [&] { return pass(from.state, entry); });
  thread.resolved_send = &path.state.send;
  return path;
}

[[gnu::always_inline]] inline void Code::run_actions(Thread& thread, std::span<const Action> actions) const {
  auto action = actions.begin();
  try {
    for (; action != actions.end(); ++action) action->run(thread, *action);
  } catch (const Fault& fault) {
    report(fault.rule(), action->step - steps_.data(), fault.what());
  } catch (const Error& error) {
    report(Rule::environment, action->step - steps_.data(), error.what());
  }
}

void Code::run_traced(Thread& thread, const Block& block) const {
  std::span<const Action> actions = block.actions;
  for (const Step& step : std::span(steps_).subspan(block.first, block.end - block.first)) {
    SendPlan send;
    const Uses uses = step.depends_on_a0 ? resolved_uses(step, resolve(step, thread), send) : step.uses;
    const uint32_t lanes = running_lanes(thread, step.instruction);
    const size_t count =
        std::ranges::find_if(actions, [&](const Action& a) { return a.step != &step; }) - actions.begin();
    run_actions(thread, actions.first(count));
    actions = actions.subspan(count);
    const DefaultFloatState float_state;
    thread.group->environment->trace(trace_line(thread, step, lanes, uses.written));
  }
}

void Code::run(Thread& thread, Trail& trail) {
  const Environment& environment = *thread.group->environment;
  const bool is_traced = environment.trace && environment.traced_thread == thread.index;
  const Paths::Path* path = trail.path ? trail.path : &paths_.start();
  thread.apply_float_mode();
  while (thread.state == Thread::State::running) {
    if (environment.stop && *environment.stop) fail(ErrorKind::over_limit, "{} was stopped", name_);
    thread.rejoin();
    const Entry entry{thread.next};
    path = depends_on_a0_[entry.step] != 0 ? &enter_resolved(thread, *path, trail.spare)
                                           : &paths_.follow(*path, entry, trail.spare, [this, path, step = entry.step] {
                                               return pass(path->state, {step});
                                             });
    const Block& block = *path->state.block;
    thread.next = block.end;
    is_traced ? run_traced(thread, block) : run_actions(thread, block.actions);
  }
  trail.path = path;
}

}  // namespace scoria::intel

#include "backend_intel/emulator/emulator.h"

#include <algorithm>

#include "backend_intel/emulator/step.h"
#include "backend_intel/isa/printer.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

constexpr uint32_t garbage = 0xcdcdcdcd;

std::string trace_line(const Thread& thread, const Step& step, uint32_t lanes) {
  std::string line = fmt::format("{:#06x} [{:08x}] {}", step.uses.offset, lanes, to_text(step.instruction));
  for (unsigned number = 0; number < register_count; ++number) {
    if (!step.uses.written.touches(number)) continue;
    line += fmt::format("  r{} =", number);
    for (unsigned i = 0; i < 8; ++i) line += fmt::format(" {:08x}", thread.dwords[8 * number + i]);
  }
  return line;
}

void wait_at_barrier(Thread& thread) {
  if (++thread.barrier_waits != thread.barrier_signals)
    broken(Rule::barrier, "the thread has not signalled the barrier");
  thread.state = Thread::State::at_barrier;
}

void execute(Thread& thread, GroupState& group, const Step& step, uint32_t lanes) {
  const Instruction& instruction = step.instruction;
  const OpcodeInfo& opcode = info(instruction.opcode);
  thread.scoreboard.issue(instruction, step.uses);
  if (opcode.is_alu()) {
    if (lanes != 0) run_alu(thread, step, lanes);
  } else if (opcode.format == Format::send) {
    run_send(thread, group, step, lanes);
  } else if (opcode.is_control_flow()) {
    run_branch(thread, step);
  } else if (instruction.opcode == Opcode::sync_bar) {
    wait_at_barrier(thread);
  }
  const Environment& environment = *group.environment;
  if (environment.trace && environment.traced_thread == thread.index)
    environment.trace(trace_line(thread, step, lanes));
}

void run_step(Thread& thread, GroupState& group, const Step& step) {
  if (step.fault) broken(step.fault->rule(), "{}", step.fault->what());
  if (thread.waiting != 0 && step.may_rejoin) rejoin(thread);
  ++thread.next;
  const Instruction& instruction = step.instruction;
  uint32_t lanes = enabled_lanes(thread, instruction);
  // The predicate of a sel chooses a source.
  if (instruction.opcode != Opcode::sel) lanes &= predicate_lanes(thread, instruction);
  if (step.depends_on_a0) return execute(thread, group, resolve(step, thread, lanes), lanes);
  execute(thread, group, step, lanes);
}

}  // namespace

struct Program::Contents {
  ProgramInfo info;
  std::vector<Step> steps;

  [[noreturn]] void report(Rule rule, const Step& step, std::string_view cause) const {
    const std::string text = step.is_decoded ? ", " + to_text(step.instruction) : "";
    throw Fault(rule, step.uses.offset,
                fmt::format("{} at offset {:#x}{}: {}", info.name, step.uses.offset, text, cause));
  }

  void run(Thread& thread, GroupState& group) const {
    while (thread.state == Thread::State::running) {
      const Step& step = steps[thread.next];
      try {
        run_step(thread, group, step);
      } catch (const Fault& fault) {
        report(fault.rule(), step, fault.what());
      } catch (const Error& error) {
        report(Rule::environment, step, error.what());
      }
    }
  }
};

Program::Program(std::span<const uint64_t> code, ProgramInfo info)
    : contents_(std::make_unique<Contents>(Contents{std::move(info), plan_steps(code)})) {}
Program::~Program() = default;
const ProgramInfo& Program::info() const { return contents_->info; }

struct ThreadGroup::Contents {
  const Program::Contents* program = nullptr;
  GroupState state;
  std::vector<Thread> threads;
};

ThreadGroup::ThreadGroup() : contents_(std::make_unique<Contents>()) {}
ThreadGroup::~ThreadGroup() = default;

void ThreadGroup::begin(const Program& program, const Environment& environment, unsigned thread_count) {
  contents_->program = program.contents_.get();
  GroupState& state = contents_->state;
  state.environment = &environment;
  state.last_allocation = {};
  state.shared_memory.assign(program.info().shared_bytes, garbage & 255);
  contents_->threads.resize(thread_count);
  for (unsigned index = 0; index < thread_count; ++index) {
    Thread& thread = contents_->threads[index];
    std::fill(std::fill_n(thread.dwords.begin(), place::ce / 4, garbage), thread.dwords.end(), 0);
    thread.accumulator_high.fill(0);
    thread.index = index;
    thread.state = Thread::State::running;
    thread.next = thread.waiting = 0;
    thread.barrier_signals = thread.barrier_waits = 0;
    thread.scoreboard.reset();
    set_dispatch_mask(index, bit_mask(program.info().width));
  }
}

std::span<uint32_t> ThreadGroup::registers(unsigned thread) {
  return std::span(contents_->threads[thread].dwords).first(place::a0 / 4);
}

void ThreadGroup::set_dispatch_mask(unsigned thread, uint32_t channels) {
  Thread& state = contents_->threads[thread];
  state.enabled = state.dwords[place::sr0 / 4 + 2] = state.dwords[place::sr0 / 4 + 3] = channels;
}

void ThreadGroup::run() {
  auto& [program, state, threads] = *contents_;
  for (Thread& thread : threads) thread.barrier_id = thread.dwords[2] & barrier_id_bits;
  for (bool some_wait = true; some_wait;) {
    uint64_t signals = UINT64_MAX;
    for (Thread& thread : threads) {
      program->run(thread, state);
      signals = std::min(signals, thread.barrier_signals);
    }
    some_wait = false;
    for (Thread& thread : threads) {
      if (thread.state != Thread::State::at_barrier) continue;
      if (thread.barrier_waits > signals)
        program->report(Rule::barrier, program->steps[thread.next - 1], "it waits for a thread that has ended");
      thread.state = Thread::State::running;
      some_wait = true;
    }
  }
}

}  // namespace scoria::intel

#include "backend_intel/emulator/emulator.h"

#include <algorithm>
#include <mutex>

#include "backend_intel/emulator/code.h"
#include "codegen/vectors/words.h"
#include "support/bits.h"
#include "support/float_state.h"

namespace scoria::intel {
namespace {

constexpr uint8_t garbage = 0xcd;

struct RunningThread {
  Thread thread;
  Trail trail;
};

SCORIA_BEGIN_AVX2
// For so few bytes, memset takes twice as long.
void reset_registers(Thread& thread) {
  using namespace codegen::vectors;
#pragma GCC unroll 160
  for (unsigned at = 0; at < place::zeros; at += register_bytes)
    store(thread.bytes() + at, splat(at < place::ce ? garbage * 0x01010101U : 0));
}
SCORIA_END_AVX2

}  // namespace

struct Program::Contents {
  ProgramInfo info;
  std::vector<uint64_t> words;
  std::once_flag is_decoded;
  std::optional<Code> code;
};

Program::Program(std::span<const uint64_t> code, ProgramInfo info) : contents_(std::make_unique<Contents>()) {
  contents_->info = std::move(info);
  contents_->words.assign(code.begin(), code.end());
}

Program::~Program() = default;
const ProgramInfo& Program::info() const { return contents_->info; }

struct ThreadGroup::Contents {
  Code* code = nullptr;
  GroupState state;
  std::vector<std::unique_ptr<RunningThread>> pool;
  std::span<const std::unique_ptr<RunningThread>> threads;
};

ThreadGroup::ThreadGroup() : contents_(std::make_unique<Contents>()) {}
ThreadGroup::~ThreadGroup() = default;

void ThreadGroup::begin(const Program& program, const Environment& environment, unsigned thread_count) {
  Program::Contents& source = *program.contents_;
  std::call_once(source.is_decoded, [&] { source.code.emplace(source.words, source.info); });
  auto& [code, state, pool, threads] = *contents_;
  code = &*source.code;
  state.environment = &environment;
  state.allocations = {};
  state.surface_keys = {};
  state.shared_memory.assign(source.info.shared_bytes, garbage);
  while (pool.size() < thread_count) pool.push_back(std::make_unique<RunningThread>());
  threads = std::span(pool).first(thread_count);
  for (unsigned index = 0; index < thread_count; ++index) {
    auto& [thread, trail] = *pool[index];
    reset_registers(thread);
    thread.accumulator_high.fill(0);
    thread.group = &state;
    thread.index = index;
    thread.state = Thread::State::running;
    thread.next = thread.nearest_stop = 0;
    thread.barrier_signals = thread.barrier_waits = 0;
    trail.path = nullptr;
    set_dispatch_mask(index, bit_mask(source.info.width));
  }
}

std::span<uint32_t> ThreadGroup::registers(unsigned thread) {
  return std::span(contents_->threads[thread]->thread.dwords).first(place::a0 / 4);
}

void ThreadGroup::set_dispatch_mask(unsigned thread, uint32_t channels) {
  Thread& state = contents_->threads[thread]->thread;
  state.enabled = state.dwords[place::sr0 / 4 + 2] = state.dwords[place::sr0 / 4 + 3] = channels;
}

void ThreadGroup::run() {
  auto& [code, state, pool, threads] = *contents_;
  const DefaultFloatState float_state;
  state.host_float_mode = _MM_MASK_MASK;
  for (const auto& running : threads) running->thread.barrier_id = running->thread.dwords[2] & barrier_id_bits;
  for (bool some_wait = true; some_wait;) {
    uint64_t signals = UINT64_MAX;
    for (const auto& running : threads) {
      code->run(running->thread, running->trail);
      signals = std::min(signals, running->thread.barrier_signals);
    }
    some_wait = false;
    for (const auto& running : threads) {
      Thread& thread = running->thread;
      if (thread.state != Thread::State::at_barrier) continue;
      if (thread.barrier_waits > signals)
        code->report(Rule::barrier, thread.next - 1, "it waits for a thread that has ended");
      thread.state = Thread::State::running;
      some_wait = true;
    }
  }
}

}  // namespace scoria::intel

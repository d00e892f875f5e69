#include "engine/execute.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "engine/dispatch.h"
#include "engine/queue.h"
#include "engine/raster/rasterizer.h"
#include "engine/transfer/buffers.h"
#include "support/error.h"

namespace scoria::engine {
namespace {

// Queries, conditions and transform feedback end in the list where they begin, so their state is here.
class Executor {
 public:
  Executor(Queue& queue, WorkerPool& workers) : queue_(queue), workers_(workers) {}

  void run(std::span<const Command> commands) {
    const auto is_drawn = [&](const Command& command) { return Rasterizer::takes(command) && !skips(command); };
    for (auto next = commands.begin(); next != commands.end();) {
      const auto draws_end = std::find_if_not(next, commands.end(), is_drawn);
      if (draws_end != next) {
        queue_.rasterizer().run({std::exchange(next, draws_end), draws_end}, tallies_,
                                feedback_ ? &*feedback_ : nullptr);
      } else if (const Command& command = *next++; !skips(command)) {
        std::visit(*this, command);
      }
      if (queue_.time_limit()) queue_.time_limit()->check([] { return "a command that is no shader"; });
    }
  }

  void operator()(const command::Dispatch& dispatch) {
    if (!dispatch.indirect) return run_kernel(*dispatch.kernel, *dispatch.state);
    codegen::DispatchState state = *dispatch.state;
    std::memcpy(state.num_workgroups.data(), dispatch.indirect, sizeof(state.num_workgroups));
    run_kernel(*dispatch.kernel, state);
  }

  void operator()(const command::Copy& copy) { copy_memory(copy.destination, copy.source, workers_); }
  void operator()(const command::Fill& fill) { fill_memory(fill.destination, fill.value, workers_); }
  void operator()(const command::Signal& signal) { queue_.signal(signal.point); }
  void operator()(const command::Wait& wait) {
    if (wait.point.reached()) return;
    queue_.wait_for(wait.point);
    if (queue_.time_limit()) queue_.time_limit()->start();  // The program kept it waiting.
  }
  void operator()(const command::ResetQueries& reset) { reset_queries(reset.queries); }

  void operator()(const command::WriteTimestamp& timestamp) {
    for (size_t i = 0; i < timestamp.queries.count; ++i) {
      *timestamp.queries.values(i) = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
      queue_.signal({&timestamp.queries.available(i)});
    }
  }

  void operator()(const command::CopyQueryResults& copy) {
    write_query_results(copy.queries, copy.destination, copy.layout);
  }

  template <typename Operation>
  void operator()(const command::Transfer<Operation>& command) {
    transfer(*command.operation, queue_.routines(), workers_);
  }

  void operator()(const command::BeginRendering& begin) { queue_.rasterizer().set_target(*begin.target); }
  void operator()(const command::FinishDraws&) {}

  void operator()(const command::BeginQuery& begin) {
    tallies_.wanted |= begin.tallies;
    for (TallySet left = begin.tallies; left != 0; left &= left - 1) tallies_.values[std::countr_zero(left)] = 0;
  }

  void operator()(const command::EndQuery& end) {
    tallies_.wanted &= ~end.tallies;
    for (size_t i = 0; i < end.queries.count; ++i) {
      Counter* value = end.queries.values(i);
      for (TallySet left = end.tallies; left != 0; left &= left - 1) {
        *value++ = std::exchange(tallies_.values[std::countr_zero(left)], 0);
      }
      queue_.signal({&end.queries.available(i)});
    }
  }

  void operator()(const command::BeginCondition& begin) {
    uint32_t word = 0;
    std::memcpy(&word, begin.word, sizeof word);
    condition_fails_ = (word == 0) != begin.is_inverted;
  }
  void operator()(const command::EndCondition&) { condition_fails_ = false; }

  void operator()(const command::BeginFeedback& begin) { feedback_.emplace(*begin.buffers, *begin.counters); }
  void operator()(const command::EndFeedback& end) {
    if (feedback_) feedback_->save(*end.counters);
    feedback_.reset();
  }

  void operator()(const auto& /*command*/) { fail(ErrorKind::unsupported, "the engine lacks this command"); }

 private:
  bool skips(const Command& command) const {
    if (!condition_fails_) return false;
    if (const auto* clear = std::get_if<ClearAttachment>(&command)) return clear->is_conditional;
    return std::holds_alternative<Draw>(command) || std::holds_alternative<command::Dispatch>(command);
  }

  void run_kernel(Kernel& kernel, const codegen::DispatchState& state) {
    const auto& [x, y, z] = state.num_workgroups;
    tallies_[Tally::compute_invocations] += uint64_t{kernel.workgroup_invocations()} * x * y * z;
    kernel.dispatch(state, workers_);
  }

  Queue& queue_;
  WorkerPool& workers_;
  Tallies tallies_;
  bool condition_fails_ = false;
  std::optional<Feedback> feedback_;
};

}  // namespace

void execute(const CommandList& list, Queue& queue, WorkerPool& workers) {
  Executor(queue, workers).run(list.commands());
}

}  // namespace scoria::engine

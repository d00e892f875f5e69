#include "engine/execute.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/dispatch.h"
#include "engine/queue.h"
#include "engine/raster/rasterizer.h"
#include "engine/transfer/buffers.h"
#include "support/error.h"

namespace scoria::engine {
namespace {

struct Executor {
  Queue& queue;
  WorkerPool& workers;

  void operator()(const command::Dispatch& dispatch) const {
    if (!dispatch.indirect) return dispatch.kernel->dispatch(*dispatch.state, workers);
    codegen::DispatchState state = *dispatch.state;
    std::memcpy(state.num_workgroups.data(), dispatch.indirect, sizeof(state.num_workgroups));
    dispatch.kernel->dispatch(state, workers);
  }

  void operator()(const command::Copy& copy) const { copy_memory(copy.destination, copy.source, workers); }
  void operator()(const command::Fill& fill) const { fill_memory(fill.destination, fill.value, workers); }
  void operator()(const command::Signal& signal) const { queue.signal(signal.point); }
  void operator()(const command::Wait& wait) const { queue.wait_for(wait.point); }
  void operator()(const command::ResetQueries& reset) const { reset_queries(reset.queries); }

  void operator()(const command::WriteTimestamp& timestamp) const {
    timestamp.query->value = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
    queue.signal({&timestamp.query->available});
  }

  void operator()(const command::CopyQueryResults& copy) const {
    write_query_results(copy.queries, copy.destination, copy.layout);
  }

  template <typename Operation>
  void operator()(const command::Transfer<Operation>& command) const {
    transfer(*command.operation, queue.routines(), workers);
  }

  void operator()(const command::BeginRendering& begin) const { queue.rasterizer().set_target(*begin.target); }
  void operator()(const command::FinishDraws&) const {}
  void operator()(const command::BeginOcclusion&) const { queue.rasterizer().start_counting(); }

  void operator()(const command::EndOcclusion& end) const {
    uint64_t samples = queue.rasterizer().stop_counting();
    for (Query& query : end.queries) {
      query.value = std::exchange(samples, 0);
      queue.signal({&query.available});
    }
  }

  void operator()(const auto& /*command*/) const { fail(ErrorKind::unsupported, "the engine lacks this command"); }
};

}  // namespace

void execute(const CommandList& list, Queue& queue, WorkerPool& workers) {
  const std::span<const Command> commands = list.commands();
  for (auto next = commands.begin(); next != commands.end();) {
    const auto draws_end = std::find_if_not(next, commands.end(), Rasterizer::takes);
    if (draws_end == next) {
      std::visit(Executor{queue, workers}, *next++);
    } else {
      queue.rasterizer().run({std::exchange(next, draws_end), draws_end});
    }
  }
}

}  // namespace scoria::engine

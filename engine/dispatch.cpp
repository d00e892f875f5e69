#include "engine/dispatch.h"

#include <algorithm>

#include "engine/worker_pool.h"

namespace scoria::engine {
namespace {

static_assert(HostMemory::alignment % codegen::scratch_alignment == 0);

// Work shorter than this would be over before another thread woke.
constexpr Clock::duration worth_sharing = std::chrono::microseconds(20);

// Workgroups are numbered along x, then y, then z.
void run_workgroups(const codegen::Executable& executable, const codegen::DispatchState& state, ItemRange workgroups,
                    Worker& worker) {
  std::byte* scratch = worker.scratch(executable.scratch_size());
  const uint32_t width = state.num_workgroups[0];
  const uint32_t height = state.num_workgroups[1];
  const auto& base = state.base_workgroup;
  uint32_t x = workgroups.begin % width;
  uint32_t y = workgroups.begin / width % height;
  uint32_t z = workgroups.begin / width / height;
  for (uint64_t left = workgroups.size(); left != 0;) {
    const uint32_t count = std::min<uint64_t>(width - x, left);
    executable.run(state, {.first = {base[0] + x, base[1] + y, base[2] + z}, .count = count}, scratch);
    left -= count;
    x = 0;
    if (++y == height) {
      y = 0;
      ++z;
    }
  }
}

}  // namespace

bool Kernel::looks_brief(uint64_t workgroups) const {
  return workgroup_time_ && workgroups <= static_cast<uint64_t>(worth_sharing / *workgroup_time_);
}

void Kernel::dispatch(const codegen::DispatchState& state, WorkerPool& workers) {
  const uint64_t total = uint64_t{state.num_workgroups[0]} * state.num_workgroups[1] * state.num_workgroups[2];
  if (total == 0) return;
  const auto run = [&](ItemRange workgroups, Worker& worker) {
    run_workgroups(*executable_, state, workgroups, worker);
  };
  const Clock::time_point start = Clock::now();

  // The cost may depend on data that has changed, so a dispatch that looks brief watches the clock as it goes.
  uint64_t done = 0;
  if (looks_brief(total)) {
    do {
      const uint64_t end = std::min(2 * done + 1, total);
      run({done, end}, workers.caller());
      done = end;
    } while (done < total && Clock::now() - start < worth_sharing);
  }
  workers.share({done, total}, std::ref(run));

  // An estimate falls slowly, so that a kernel whose cost alternates is still shared.
  const Clock::duration measured((Clock::now() - start).count() / total + 1);
  workgroup_time_ = std::max(measured, workgroup_time_.value_or(measured) / 2);
}

}  // namespace scoria::engine

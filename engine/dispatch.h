// Runs the workgroups of a compute shader.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "codegen/executable.h"
#include "engine/notifier.h"

namespace scoria::engine {

class WorkerPool;

// A compute shader, with what its earlier dispatches tell of its cost.
class Kernel {
 public:
  explicit Kernel(std::shared_ptr<const codegen::Executable> executable, uint32_t workgroup_invocations = 1)
      : executable_(std::move(executable)), workgroup_invocations_(workgroup_invocations) {}

  uint32_t workgroup_invocations() const { return workgroup_invocations_; }

  // Returns when every workgroup has ended. The thread must be in the default floating-point state.
  void dispatch(const codegen::DispatchState& state, WorkerPool& workers);

 private:
  bool looks_brief(uint64_t workgroups) const;

  std::shared_ptr<const codegen::Executable> executable_;
  uint32_t workgroup_invocations_;
  std::optional<Clock::duration> workgroup_time_;
};

}  // namespace scoria::engine

// Runs draws and clears in rounds of two phases, each on all threads: jobs of primitives are shaded and binned until
// the bins' memory is full, and then each tile draws what they left for it, in order.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/command_list.h"
#include "engine/raster/bins.h"

namespace scoria::engine {

class Routines;
class Splitter;
class Worker;
class WorkerPool;

// The calling thread must be in the default floating-point state.
class Rasterizer {
 public:
  Rasterizer(Routines& routines, WorkerPool& workers);
  ~Rasterizer();

  static bool takes(const Command& command) {
    return std::holds_alternative<Draw>(command) || std::holds_alternative<ClearAttachment>(command);
  }

  void set_target(const RenderTarget& target) { target_ = &target; }
  // Returns when all are done.
  void run(std::span<const Command> commands);

  void start_counting();
  // Returns the number of samples that have passed since.
  uint64_t stop_counting();

 private:
  struct Thread;

  Thread& thread_of(const Worker& worker);
  bool bin_next_job(Splitter& splitter, Worker& worker);
  void render_tiles();

  Routines& routines_;
  WorkerPool& workers_;
  BinMemory memory_;
  std::vector<std::unique_ptr<Thread>> threads_;
  const RenderTarget* target_ = nullptr;
  bool counts_samples_ = false;
  std::atomic<uint64_t> passed_samples_ = 0;

  std::mutex mutex_;  // Guards the splitter and the list of bins.
  std::vector<Bin> bins_;
};

}  // namespace scoria::engine

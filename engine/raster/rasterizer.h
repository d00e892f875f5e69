// Runs draws and clears in rounds of two phases, each on all threads: jobs of primitives are shaded and binned until
// the bins' memory is full, and then each tile draws what they left for it, in order.
//
// Tessellated draws have a phase before those, in which jobs make patches until the memory for them is full.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "engine/command_list.h"
#include "engine/raster/assembly/job_output.h"
#include "engine/raster/assembly/patches.h"

namespace scoria::engine {

// The calling thread must be in the default floating-point state.
class Rasterizer {
 public:
  Rasterizer(Routines& routines, WorkerPool& workers);
  ~Rasterizer();

  static bool takes(const Command& command) {
    return std::holds_alternative<Draw>(command) || std::holds_alternative<ClearAttachment>(command);
  }

  void set_target(const RenderTarget& target) { target_ = &target; }
  // Returns when all are done. `feedback` is null unless it is active.
  void run(std::span<const Command> commands, Tallies& tallies, Feedback* feedback);

 private:
  struct Thread;

  Thread& thread_of(const Worker& worker);
  template <typename Source, typename Result, typename Job>
  void run_jobs(Source& source, const BinMemory& memory, std::vector<Result>& results, const Job& job);
  template <typename Source>
  void bin_all(Source& source);
  void bin(std::span<const Piece> pieces, Thread& thread, Worker& worker);
  void bin(std::span<const PatchPiece> pieces, Thread& thread, Worker& worker);
  void tessellate_all(Splitter& splitter);
  void finish_round();
  void render_tiles();

  Routines& routines_;
  WorkerPool& workers_;
  std::vector<std::unique_ptr<Thread>> threads_;
  const RenderTarget* target_ = nullptr;
  double stipple_counter_ = 0;  // After the last round.
  Tallies* tallies_ = nullptr;
  Feedback* feedback_ = nullptr;

  std::mutex mutex_;  // Guards the source of jobs, and the list of their results.
  std::optional<BinMemory> patch_memory_;
  std::vector<std::span<const Patch>> patches_;
  BinMemory memory_;
  std::vector<JobResult> jobs_;
  // Those of all the round's jobs.
  std::vector<Bin> bins_;
  std::vector<Capture> captures_;
};

}  // namespace scoria::engine

#include "engine/raster/rasterizer.h"

#include <algorithm>

#include "engine/raster/binner.h"
#include "engine/raster/tile_renderer.h"
#include "support/error.h"

namespace scoria::engine {

struct Rasterizer::Thread {
  std::vector<Piece> pieces;
  VertexStage vertex_stage;
  OpenBin bin;
  TileRenderer tile_renderer;
};

Rasterizer::Rasterizer(Routines& routines, WorkerPool& workers)
    : routines_(routines), workers_(workers), memory_(workers.thread_count()), threads_(workers.thread_count()) {}

Rasterizer::~Rasterizer() = default;

Rasterizer::Thread& Rasterizer::thread_of(const Worker& worker) {
  std::unique_ptr<Thread>& thread = threads_[worker.number];
  if (!thread) thread = std::make_unique<Thread>();
  return *thread;
}

void Rasterizer::run(std::span<const Command> commands) {
  if (!target_) fail(ErrorKind::invalid_input, "a draw or clear is outside every rendering");
  Splitter splitter(commands, target_->view_mask);
  const auto bin_jobs = [&](ItemRange, Worker& worker) {
    while (bin_next_job(splitter, worker)) {
    }
  };
  // One job is not worth waking another thread for.
  for (bool is_first = true; !splitter.is_done(); is_first = false) {
    bins_.clear();
    memory_.clear();
    if (is_first) bin_next_job(splitter, workers_.caller());
    if (!splitter.is_done()) workers_.share({0, workers_.thread_count()}, std::ref(bin_jobs));
    render_tiles();
  }
}

bool Rasterizer::bin_next_job(Splitter& splitter, Worker& worker) {
  Thread& thread = thread_of(worker);
  std::unique_lock lock(mutex_);
  if (splitter.is_done() || memory_.is_full()) return false;
  splitter.take(thread.pieces);
  const size_t number = bins_.size();
  bins_.emplace_back();
  lock.unlock();

  for (auto piece = thread.pieces.begin(); piece != thread.pieces.end();) {
    const auto end = std::ranges::find_if(piece + 1, thread.pieces.end(), &Piece::starts_call);
    if (const Draw* draw = std::get_if<Draw>(piece->command)) {
      const DrawSetup setup(*target_, *draw, piece->view);
      bin_primitives(thread.vertex_stage.run({piece, end}, setup, memory_, worker), setup, thread.bin);
    } else {
      bin_clear(std::get<ClearAttachment>(*piece->command), *target_, piece->view, routines_, thread.bin);
    }
    piece = end;
  }
  const Bin bin = thread.bin.close(memory_);
  lock.lock();
  bins_[number] = bin;
  return true;
}

void Rasterizer::render_tiles() {
  Box tiles;
  for (const Bin& bin : bins_) tiles = tiles | bin.tiles;
  const TileRenderer::Job job = {*target_, bins_, counts_samples_};
  const auto render = [&](ItemRange items, Worker& worker) {
    TileRenderer& renderer = thread_of(worker).tile_renderer;
    uint64_t passed = 0;
    for (uint32_t item = items.begin; item < items.end; ++item) {
      passed += renderer.render(job, tiles.left + item % tiles.width(), tiles.top + item / tiles.width(), worker);
    }
    if (counts_samples_) passed_samples_ += passed;
  };
  workers_.share({0, tiles.width() * tiles.height()}, std::ref(render));
}

void Rasterizer::start_counting() {
  counts_samples_ = true;
  passed_samples_ = 0;
}

uint64_t Rasterizer::stop_counting() {
  counts_samples_ = false;
  return passed_samples_;
}

}  // namespace scoria::engine

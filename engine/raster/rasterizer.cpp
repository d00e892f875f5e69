#include "engine/raster/rasterizer.h"

#include <algorithm>
#include <tuple>

#include "engine/raster/assembly/evaluation_stage.h"
#include "engine/raster/tile_renderer.h"
#include "support/error.h"

namespace scoria::engine {
namespace {

bool is_tessellated(const Command& command) {
  const Draw* draw = std::get_if<Draw>(&command);
  return draw && draw->code->interface.tessellation.is_present();
}

// Visits each run of items, given whether an item starts a new one after another.
template <typename T, typename Starts, typename Visit>
void for_each_run(std::span<const T> items, const Starts& starts_run, const Visit& visit) {
  for (size_t first = 0, end = 1; first < items.size(); first = end++) {
    while (end < items.size() && !starts_run(items[first], items[end])) ++end;
    visit(items.subspan(first, end - first));
  }
}

bool starts_call(const Piece& /*first*/, const Piece& piece) { return piece.starts_call; }

}  // namespace

struct Rasterizer::Thread {
  Thread(BinMemory& memory, TallySet wanted) : tallies{.wanted = wanted}, output(memory, tallies) {}

  Tallies tallies;
  std::tuple<std::vector<Piece>, std::vector<PatchPiece>> parts;
  std::vector<Patch> patches;
  JobOutput output;
  VertexStage vertex_stage{tallies};
  GeometryStage geometry_stage{output, tallies};
  EvaluationStage evaluation_stage{geometry_stage, output, tallies};
  TileRenderer tile_renderer;
};

Rasterizer::Rasterizer(Routines& routines, WorkerPool& workers)
    : routines_(routines), workers_(workers), threads_(workers.thread_count()), memory_(workers.thread_count()) {}

Rasterizer::~Rasterizer() = default;

Rasterizer::Thread& Rasterizer::thread_of(const Worker& worker) {
  std::unique_ptr<Thread>& thread = threads_[worker.number];
  if (!thread) thread = std::make_unique<Thread>(memory_, tallies_->wanted);
  return *thread;
}

void Rasterizer::run(std::span<const Command> commands, Tallies& tallies, Feedback* feedback) {
  if (!target_) fail(ErrorKind::invalid_input, "a draw or clear is outside every rendering");
  tallies_ = &tallies;
  feedback_ = feedback;
  const auto for_each_counting_thread = [&](const auto& visit) {
    if (tallies.wanted == 0) return;
    for (const std::unique_ptr<Thread>& thread : threads_) {
      if (thread) visit(thread->tallies);
    }
  };
  for_each_counting_thread([&](Tallies& own) { own = {.wanted = tallies.wanted}; });

  const auto differs = [](const Command& a, const Command& b) { return is_tessellated(a) != is_tessellated(b); };
  for_each_run(commands, differs, [&](std::span<const Command> run) {
    Splitter splitter(run, target_->view_mask);
    is_tessellated(run.front()) ? tessellate_all(splitter) : bin_all(splitter);
  });
  finish_round();
  for_each_counting_thread([&](Tallies& own) { tallies.add(std::exchange(own, {})); });
}

// Until the source is done or the memory is full. The results are appended in the source's order.
template <typename Source, typename Result, typename Job>
void Rasterizer::run_jobs(Source& source, const BinMemory& memory, std::vector<Result>& results, const Job& job) {
  const auto run_next = [&](Worker& worker) {
    Thread& thread = thread_of(worker);
    auto& parts = std::get<std::vector<typename Source::Part>>(thread.parts);
    std::unique_lock lock(mutex_);
    if (source.is_done() || memory.is_full()) return false;
    source.take(parts);
    const size_t number = results.size();
    results.emplace_back();
    lock.unlock();
    const Result result = job(std::span<const typename Source::Part>(parts), thread, worker);
    lock.lock();
    results[number] = result;
    return true;
  };
  const auto run_all = [&](ItemRange, Worker& worker) {
    while (run_next(worker)) {
    }
  };
  // One job is not worth waking another thread for.
  if (!source.has_begun()) run_next(workers_.caller());
  if (!source.is_done()) workers_.share({0, workers_.thread_count()}, std::ref(run_all));
}

template <typename Source>
void Rasterizer::bin_all(Source& source) {
  while (!source.is_done()) {
    if (memory_.is_full()) finish_round();
    run_jobs(source, memory_, jobs_, [&](auto pieces, Thread& thread, Worker& worker) {
      thread.output.begin(*target_, feedback_ != nullptr);
      bin(pieces, thread, worker);
      return thread.output.finish();
    });
  }
}

void Rasterizer::bin(std::span<const Piece> pieces, Thread& thread, Worker& worker) {
  for_each_run(pieces, starts_call, [&](std::span<const Piece> call) {
    const Draw* draw = std::get_if<Draw>(call[0].command);
    if (!draw) return thread.output.add(std::get<ClearAttachment>(*call[0].command), call[0].view, routines_);
    const fixed_function::GeometryInterface& geometry = draw->code->interface.geometry;
    if (geometry.is_present()) {
      thread.geometry_stage.run(thread.vertex_stage.run_as_input(call, *draw, geometry.input_rows, worker), *draw,
                                worker);
    } else {
      thread.output.add(thread.vertex_stage.run(call, *draw, memory_, worker), *draw, call[0].view);
    }
  });
}

void Rasterizer::bin(std::span<const PatchPiece> pieces, Thread& thread, Worker& worker) {
  const auto differs = [](const PatchPiece& a, const PatchPiece& b) {
    return a.patch->draw != b.patch->draw || a.patch->view != b.patch->view;
  };
  for_each_run(pieces, differs, [&](std::span<const PatchPiece> run) { thread.evaluation_stage.run(run, worker); });
}

void Rasterizer::tessellate_all(Splitter& splitter) {
  if (!patch_memory_) patch_memory_.emplace(workers_.thread_count());
  const auto control = [&](std::span<const Piece> pieces, Thread& thread, Worker& worker) {
    thread.patches.clear();
    for_each_run(pieces, starts_call, [&](std::span<const Piece> call) {
      const Draw& draw = std::get<Draw>(*call[0].command);
      const fixed_function::PrimitiveList input =
          thread.vertex_stage.run_as_input(call, draw, draw.code->interface.tessellation.input_rows, worker);
      thread.tallies[Tally::control_patches] += input.count;
      make_patches(input, draw, *patch_memory_, worker, thread.patches);
    });
    return patch_memory_->copy<Patch>(thread.patches);
  };
  while (!splitter.is_done()) {
    run_jobs(splitter, *patch_memory_, patches_, control);
    PatchSplitter patches(patches_);
    bin_all(patches);
    patches_.clear();
    patch_memory_->clear();
  }
}

void Rasterizer::finish_round() {
  for (const JobResult& job : jobs_) {
    bins_.insert(bins_.end(), job.bins.begin(), job.bins.end());
    captures_.insert(captures_.end(), job.captures.begin(), job.captures.end());
  }
  if (feedback_) feedback_->write(captures_, *tallies_, workers_);
  render_tiles();
  jobs_.clear();
  bins_.clear();
  captures_.clear();
  memory_.clear();
}

void Rasterizer::render_tiles() {
  Box tiles;
  for (Bin& bin : bins_) {
    tiles = tiles | bin.tiles;
    bin.stipple_start = stipple_counter_;
    stipple_counter_ = bin.stipple_end.value + (bin.stipple_end.continues ? stipple_counter_ : 0);
  }
  const auto render = [&](ItemRange items, Worker& worker) {
    Thread& thread = thread_of(worker);
    const TileRenderer::Job job = {*target_, bins_, thread.tallies};
    for (uint32_t item = items.begin; item < items.end; ++item) {
      thread.tile_renderer.render(job, tiles.left + item % tiles.width(), tiles.top + item / tiles.width(), worker);
    }
  };
  workers_.share({0, tiles.width() * tiles.height()}, std::ref(render));
}

}  // namespace scoria::engine

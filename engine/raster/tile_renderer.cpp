#include "engine/raster/tile_renderer.h"

#include <bit>
#include <limits>

#include "engine/raster/line_coverage.h"
#include "engine/raster/primitive_setup.h"
#include "engine/raster/quad_list.h"
#include "engine/transfer/clear.h"
#include "ir/io.h"

namespace scoria::engine {

using fixed_function::FragmentCall;
using fixed_function::Primitive;
using fixed_function::Quad;
using fixed_function::Row;

namespace {

struct SetUp {
  Primitive primitive;
  Edges edges;
};

}  // namespace

struct TileRenderer::Buffers {
  static constexpr size_t primitive_rows = 1024;
  static constexpr size_t largest_primitive = sizeof(Primitive) / sizeof(Row) + 3 * (ir::max_locations + 4);

  std::array<SetUp, 64> set_up;
  QuadList list;
  std::array<Quad, tile_quads + 1> covered;
  alignas(64) std::array<Row, primitive_rows + largest_primitive> primitives;
};

TileRenderer::TileRenderer() : buffers_(std::make_unique_for_overwrite<Buffers>()) {}
TileRenderer::~TileRenderer() = default;

}  // namespace scoria::engine

SCORIA_BEGIN_AVX2
namespace scoria::engine {

class TileRenderer::Tile {
 public:
  Tile(const Job& job, int32_t x, int32_t y, Buffers& buffers, Worker& worker)
      : job_(job),
        box_{x * tile_width, y * tile_height, (x + 1) * tile_width, (y + 1) * tile_height},
        buffers_(buffers),
        worker_(worker),
        free_rows_(buffers.primitives.data()) {}

  // Setting up is one long chain of latencies, and covering is full of branches that cannot be predicted. So many are
  // set up before any is covered, and then their chains overlap.
  void draw(const Bin& bin, const BinnedPrimitive* primitives, uint64_t chosen) {
    SetUp* next = buffers_.set_up.data();
    for (uint64_t bits = chosen; bits != 0; bits &= bits - 1, ++next) {
      const BinnedPrimitive& binned = primitives[std::countr_zero(bits)];
      if (!binned.vertices[0]) continue;
      const Shape shape = set_up(binned, bin, box_, next->primitive);
      next->edges.set_up(shape, cut_to_tile(binned), bin.draws[binned.source].state().samples);
    }
    next = buffers_.set_up.data();
    for (uint64_t bits = chosen; bits != 0; bits &= bits - 1, ++next) {
      const BinnedPrimitive& binned = primitives[std::countr_zero(bits)];
      if (binned.vertices[0]) {
        draw(binned, bin, *next);
      } else {
        clear(bin.clears[binned.source], cut_to_tile(binned));
      }
    }
  }

  // Which jobs share a round depends on the threads, so a shader that can tell has no step with quads of two jobs.
  void end_job() {
    if (draw_ && draw_->code->interface.sees_subgroup) shade();
  }

  void finish() {
    shade();
    job_.tallies[Tally::samples_passed] += passed_;
  }

 private:
  Box cut_to_tile(const BinnedPrimitive& binned) const {
    const auto own = (Int4)_mm_cvtepi16_epi32(_mm_loadu_si64(&binned.bounds));
    const auto tile = load<Int4>(&box_);
    return std::bit_cast<Box>(__builtin_shufflevector(max(own, tile), min(own, tile), 0, 1, 6, 7));
  }

  [[gnu::always_inline]] void draw(const BinnedPrimitive& binned, const Bin& bin, const SetUp& ready) {
    const DrawSetup& setup = bin.draws[binned.source];
    const fixed_function::StageInterface& interface = setup.interface();
    const uint32_t own_layer =
        interface.extras_row == 0 ? 0 : std::bit_cast<uint32_t>(binned.vertices[0][interface.extras_row][1]);
    const uint32_t layer = job_.target.view_mask != 0 ? setup.view : own_layer;
    if (setup.draw != draw_ || layer != layer_ || setup.viewport_index != viewport_) {
      if (job_.target.view_mask == 0 && layer >= job_.target.layers) return;
      bind(setup, layer);
    }

    Primitive& primitive = *new (free_rows_) Primitive(ready.primitive);
    Quad* first = buffers_.covered.data();
    const bool is_styled = binned.outline != BinnedPrimitive::no_outline && bin.outlines[binned.outline].is_styled_line;
    const std::span<const Quad> quads(first, is_styled ? cover_line(bin.outlines[binned.outline], bin, setup.state(),
                                                                    ready.edges, primitive, early_, first)
                                                       : cover(ready.edges, primitive, early_, first));
    if (counts_early_) {
      for (const Quad& quad : quads) passed_ += std::popcount(covered_samples(quad));
    }
    if (quads.empty() || !draw_->code->fragment) return;

    primitive.layer = own_layer;
    primitive.viewport = viewport_;
    free_rows_ = set_up_varyings(binned, interface, primitive);
    buffers_.list.add(quads);
    if (buffers_.list.is_full() || free_rows_ > &buffers_.primitives[Buffers::primitive_rows]) shade();
  }

  void clear(const BinnedClear& clear, const Box& box) {
    shade();
    const VkRect2D area = {{box.left, box.top}, {box.width(), box.height()}};
    fill_surface(clear.surface.window(area, 0, clear.surface.layers), clear.texel);
  }

  void bind(const DrawSetup& setup, uint32_t layer) {
    shade();
    const Draw* before = std::exchange(draw_, setup.draw);
    const bool same_layer = std::exchange(layer_, layer) == layer;
    const bool same_viewport = std::exchange(viewport_, setup.viewport_index) == setup.viewport_index;
    if (before && same_layer && same_viewport && before->state == draw_->state && before->code == draw_->code) return;

    const RasterState& state = setup.state();
    const bool tests_late = draw_->code->fragment && setup.interface().tests_late;
    late_ = DepthStencil(setup, layer);
    early_ = {state.samples, state.sample_mask, late_};
    if (tests_late) early_.tests = setup.interface().may_reject_early ? late_.rehearsal() : DepthStencil();
    const bool counts_samples = job_.tallies.wants(Tally::samples_passed);
    counts_early_ = counts_samples && !tests_late;

    for (size_t i = 0; i < call_.targets.size(); ++i) {
      const fixed_function::Surface& surface = job_.target.attachments[i];
      const bool is_written = surface.address && (state.written_colors >> i & 1) != 0;
      std::byte* address = is_written ? surface.address + size_t{layer} * surface.layer_pitch : nullptr;
      call_.targets[i] = {address, surface.row_pitch, surface.sample_pitch};
    }
    call_.blend_constants = {state.blend_constants};
    call_.view_index = setup.view;
    call_.logic_op = state.logic_op;
    call_.is_in_order = state.orders_attachment_reads;
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const bool is_in_unit_range = state.clips_depth && !state.has_any_depth_range;
    call_.depth_limits = {is_in_unit_range ? 0 : -infinity, is_in_unit_range ? 1 : infinity};
    call_.late_tests = !late_.is_idle() || counts_samples ? run_late_tests : nullptr;
    call_.tests = this;
  }

  void shade() {
    if (buffers_.list.is_empty()) return;
    const std::span<const Quad> quads = buffers_.list.take();
    if (job_.tallies.wants(Tally::fragment_invocations)) count_invocations(quads);
    call_.quads = quads.data();
    call_.quads_end = quads.data() + quads.size();
    const codegen::Executable& function = *draw_->code->fragment;
    function.call(draw_->resources, &call_, worker_.scratch(function.scratch_size()));
    free_rows_ = buffers_.primitives.data();
  }

  // Helper invocations are not counted.
  void count_invocations(std::span<const Quad> quads) const {
    const bool per_sample = draw_->code->interface.runs_per_sample != 0;
    for (const Quad& quad : quads) {
      const uint32_t samples = covered_samples(quad);
      const uint32_t halves = samples | samples >> 8;
      job_.tallies[Tally::fragment_invocations] += std::popcount(per_sample ? samples : (halves | halves >> 4) & 0xf);
    }
  }

  // FragmentCall::late_tests. Two quads of a primitive that lie side by side are tested as one block.
  [[gnu::flatten]] static void run_late_tests(uint64_t address, uint64_t first_quad, uint64_t mode,
                                              uint32_t* rows) noexcept {
    Tile& tile = *reinterpret_cast<Tile*>(address);
    const size_t lanes = mode & ~(FragmentCall::shader_depth | FragmentCall::shader_stencil);
    const bool has_depth = mode & FragmentCall::shader_depth;
    const bool has_stencil = mode & FragmentCall::shader_stencil;
    for (size_t lane = 0; lane < lanes; lane += 4) {
      const Quad* quad = reinterpret_cast<const Quad*>(first_quad) + lane / 4;
      uint32_t* coverage = rows + lanes + lane;
      const uint32_t* stencils = coverage + (has_depth ? 2 : 1) * lanes;
      if (lane + 4 < lanes && is_left_of(quad[0], quad[1])) {
        const auto depth = has_depth ? load<Float8>(coverage + lanes) : Float8{};
        const auto stencil = has_stencil ? load<Int8>(stencils) : Int8{};
        const Int8 covered = load<Int8>(coverage) & load<Int8>(rows + lane);
        store(coverage,
              tile.test_late(*quad, quad->x, covered, has_depth ? &depth : nullptr, has_stencil ? &stencil : nullptr));
        lane += 4;
        continue;
      }
      // A lone quad is in both halves of its block, of which only its own is covered.
      const int32_t left = quad->x & -block_width;
      const auto depth = has_depth ? (Float8)twice(load<Int4>(coverage + lanes)) : Float8{};
      const auto stencil = has_stencil ? twice(load<Int4>(stencils)) : Int8{};
      const Int8 covered =
          twice(load<Int4>(coverage) & load<Int4>(rows + lane)) & ((lane_columns() & 2) == quad->x - left);
      const Int8 passed =
          tile.test_late(*quad, left, covered, has_depth ? &depth : nullptr, has_stencil ? &stencil : nullptr);
      store(coverage,
            __builtin_shufflevector(passed, passed, 0, 1, 2, 3) | __builtin_shufflevector(passed, passed, 4, 5, 6, 7));
    }
  }

  static bool is_left_of(const Quad& a, const Quad& b) {
    return a.x + 2 == b.x && a.y == b.y && a.primitive == b.primitive;
  }
  static Int8 twice(Int4 lanes) { return __builtin_shufflevector(lanes, lanes, 0, 1, 2, 3, 0, 1, 2, 3); }

  // Of the block that starts at column `left` of the quad's rows. Lanes are given and returned as a bit for each
  // sample.
  Int8 test_late(const Quad& quad, int32_t left, Int8 coverage, const Float8* shader_depth,
                 const Int8* shader_stencil) {
    const auto test_sample = [&](uint32_t samples, uint32_t sample) {
      const Int8 covered = coverage << (31 - sample);
      if (signs(covered) == 0) return Int8{};
      const DepthPlane plane(*quad.primitive, sample_place(samples, sample));
      const Float8 depth = shader_depth ? *shader_depth : plane.at(lane_columns() + left, lane_rows() + quad.y);
      const Int8 lanes = late_.test({static_cast<uint32_t>(left), quad.y, sample}, depth, covered,
                                    quad.primitive->front_facing, shader_stencil);
      passed_ += std::popcount(signs(lanes));
      return lanes >> 31 & 1 << sample;
    };
    if (early_.samples == 1) return test_sample(1, 0);
    Int8 passed = {};
    for (uint32_t sample = 0; sample < early_.samples; ++sample) passed |= test_sample(early_.samples, sample);
    return passed;
  }

  const Job& job_;
  const Box box_;
  Buffers& buffers_;
  Worker& worker_;
  Row* free_rows_;
  uint64_t passed_ = 0;

  // What the quads in the list belong to.
  const Draw* draw_ = nullptr;
  uint32_t layer_ = 0;
  uint32_t viewport_ = 0;
  Sampling early_;
  DepthStencil late_;
  bool counts_early_ = false;
  FragmentCall call_;
};

void TileRenderer::render(const Job& job, int32_t tile_x, int32_t tile_y, Worker& worker) {
  Tile tile(job, tile_x, tile_y, *buffers_, worker);
  for (const Bin& bin : job.bins) {
    if (!bin.tiles.contains(tile_x, tile_y)) continue;
    const uint64_t* column = bin.column(tile_x);
    const uint64_t* row = bin.row(tile_y);
    for (uint32_t word = 0; word < bin.words; ++word) {
      if (const uint64_t bits = column[word] & row[word]) tile.draw(bin, bin.primitives + 64 * word, bits);
    }
    tile.end_job();
  }
  tile.finish();
}

}  // namespace scoria::engine
SCORIA_END_AVX2

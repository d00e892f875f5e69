#include "engine/raster/tile_renderer.h"

#include <bit>
#include <limits>

#include "engine/raster/line_coverage.h"
#include "engine/raster/opaque_queue.h"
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
  OpaqueQueue opaque;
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
        free_rows_(buffers.primitives.data()) {
    for (size_t i = 0; i < call_.targets.size(); ++i)
      colors_ |= uint32_t{job.target.attachments[i].address != nullptr} << i;
  }

  // Setting up is one long chain of latencies, and covering is full of branches that cannot be predicted. So many are
  // set up before any is covered, and then their chains overlap.
  void draw(const Bin& bin, const BinnedPrimitive* primitives, uint64_t chosen) {
    SetUp* next = buffers_.set_up.data();
    for (uint64_t bits = chosen; bits != 0; bits &= bits - 1, ++next) {
      const BinnedPrimitive& binned = primitives[std::countr_zero(bits)];
      if (!binned.vertices[0]) continue;
      set_up(binned, bin, box_, cut_to_tile(binned), next->primitive, next->edges);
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
    if (shaded_ && shaded_->code->interface.sees_subgroup) shade();
  }

  void finish() {
    shade_all();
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
    const uint32_t layer = job_.target.view_mask != 0 ? setup.view : own_layer(binned, setup);
    if (setup.draw != tested_ || layer != layer_ || setup.viewport_index != viewport_) {
      if (job_.target.view_mask == 0 && layer >= job_.target.layers) return;
      bind_tests(setup, layer);
    }

    OpaqueQueue& opaque = buffers_.opaque;
    CoveredQuad* first = opaque.free_quads();
    const bool is_styled = binned.outline != BinnedPrimitive::no_outline && bin.outlines[binned.outline].is_styled_line;
    CoveredQuad* end = is_styled ? cover_line(bin.outlines[binned.outline], bin, setup.state(), ready.edges,
                                              ready.primitive, early_, first)
                                 : cover(ready.edges, ready.primitive, early_, first);
    if (counts_early_) {
      for (const CoveredQuad& quad : std::span(first, end)) passed_ += std::popcount(quad.samples());
    }
    if (first == end || !tested_->code->fragment) return;
    if (!may_wait_) return list_quads({first, end}, ready.primitive, binned, setup);
    opaque.add(ready.primitive, binned, setup, end);
    if (opaque.is_full()) shade_opaque();
  }

  static uint32_t own_layer(const BinnedPrimitive& binned, const DrawSetup& setup) {
    const uint32_t row = setup.interface().extras_row;
    return row == 0 ? 0 : std::bit_cast<uint32_t>(binned.vertices[0][row][1]);
  }

  [[gnu::always_inline]] void list_quads(std::span<const CoveredQuad> quads, const Primitive& planes,
                                         const BinnedPrimitive& binned, const DrawSetup& setup) {
    Primitive& primitive = *new (free_rows_) Primitive(planes);
    primitive.layer = own_layer(binned, setup);
    primitive.viewport = setup.viewport_index;
    free_rows_ = set_up_varyings(binned, setup.interface(), primitive);
    buffers_.list.add(quads, primitive);
    if (buffers_.list.is_full() || free_rows_ > &buffers_.primitives[Buffers::primitive_rows]) shade();
  }

  void shade_opaque() {
    if (buffers_.opaque.is_empty()) return;
    for (const OpaqueQueue::Entry& entry : buffers_.opaque.take()) {
      if (entry.first == entry.end) continue;
      if (entry.setup->draw != shaded_) bind_shader(*entry.setup);
      list_quads({entry.first, entry.end}, entry.primitive, *entry.binned, *entry.setup);
    }
  }

  void shade_all() {
    shade_opaque();
    shade();
  }

  void clear(const BinnedClear& clear, const Box& box) {
    shade_all();
    const VkRect2D area = {{box.left, box.top}, {box.width(), box.height()}};
    fill_surface(clear.surface.window(area, 0, clear.surface.layers), clear.texel);
  }

  // Whether its quads leave nothing of what they cover, and have no other effect. Counted ones must all be shaded.
  bool is_opaque(const DrawSetup& setup) const {
    const uint32_t replaced = setup.interface().replaced_colors & setup.state().written_colors;
    return replaced != 0 && (colors_ & ~replaced) == 0 && !job_.tallies.wants(Tally::fragment_invocations);
  }

  void bind_tests(const DrawSetup& setup, uint32_t layer) {
    const bool may_wait = !setup.draw->code->fragment || is_opaque(setup);
    if (!may_wait || !may_wait_ || layer != layer_) shade_all();
    may_wait_ = may_wait;
    const Draw* before = std::exchange(tested_, setup.draw);
    const bool same_layer = std::exchange(layer_, layer) == layer;
    const bool same_viewport = std::exchange(viewport_, setup.viewport_index) == setup.viewport_index;
    if (!same_layer) shaded_ = nullptr;
    if (!may_wait) bind_shader(setup);
    if (before && same_layer && same_viewport && before->state == tested_->state && before->code == tested_->code)
      return;

    const RasterState& state = setup.state();
    const bool tests_late = tested_->code->fragment && setup.interface().tests_late;
    late_ = DepthStencil(setup, layer);
    early_ = {state.samples, state.sample_mask, late_};
    if (tests_late) early_.tests = setup.interface().may_reject_early ? late_.rehearsal() : DepthStencil();
    const bool counts_samples = job_.tallies.wants(Tally::samples_passed);
    counts_early_ = counts_samples && !tests_late;
    call_.late_tests = !late_.is_idle() || counts_samples ? run_late_tests : nullptr;
    call_.tests = this;
  }

  void bind_shader(const DrawSetup& setup) {
    shade();
    const Draw* before = std::exchange(shaded_, setup.draw);
    if (before && before->state == shaded_->state) return;

    const RasterState& state = setup.state();
    for (size_t i = 0; i < call_.targets.size(); ++i) {
      const fixed_function::Surface& surface = job_.target.attachments[i];
      const bool is_written = surface.address && (state.written_colors >> i & 1) != 0;
      std::byte* address = is_written ? surface.address + size_t{layer_} * surface.layer_pitch : nullptr;
      call_.targets[i] = {address, surface.row_pitch, surface.sample_pitch};
    }
    call_.blend_constants = {state.blend_constants};
    call_.view_index = setup.view;
    call_.logic_op = state.logic_op;
    call_.is_in_order = state.orders_attachment_reads;
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const bool is_in_unit_range = state.clips_depth && !state.has_any_depth_range;
    call_.depth_limits = {is_in_unit_range ? 0 : -infinity, is_in_unit_range ? 1 : infinity};
  }

  void shade() {
    if (buffers_.list.is_empty()) return;
    const std::span<const Quad> quads = buffers_.list.take();
    if (job_.tallies.wants(Tally::fragment_invocations)) count_invocations(quads);
    call_.quads = quads.data();
    call_.quads_end = quads.data() + quads.size();
    const codegen::Executable& function = *shaded_->code->fragment;
    function.call(shaded_->resources, &call_, worker_.scratch(function.scratch_size()));
    free_rows_ = buffers_.primitives.data();
  }

  // Helper invocations are not counted.
  void count_invocations(std::span<const Quad> quads) const {
    const bool per_sample = shaded_->code->interface.runs_per_sample != 0;
    for (const Quad& quad : quads) {
      const uint32_t samples = static_cast<uint16_t>(quad.coverage);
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

  uint32_t colors_ = 0;  // A bit for each colour attachment.
  uint32_t layer_ = 0;   // Of all the quads that are not yet shaded.

  // What is being covered and tested.
  const Draw* tested_ = nullptr;
  bool may_wait_ = false;  // Whether its quads go to the opaque queue, if it has any to shade.
  uint32_t viewport_ = 0;
  Sampling early_;
  DepthStencil late_;
  bool counts_early_ = false;

  // What the quads in the list belong to.
  const Draw* shaded_ = nullptr;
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

#include "engine/raster/vertices/splitter.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/raster/assembly/tessellator.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::engine {
namespace {

template <typename T>
T read(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

DrawRange read_range(const Draw& draw, uint32_t number) {
  if (!draw.indirect) return draw.range;
  const std::byte* from = draw.indirect->commands + size_t{number} * draw.indirect->stride;
  if (const std::optional<uint32_t>& offset = draw.indirect->counter_offset) {
    DrawRange range = draw.range;
    range.count = (std::max(read<uint32_t>(from), *offset) - *offset) / draw.indirect->stride;
    return range;
  }
  if (draw.indices.index_bytes == 0) {
    const auto [count, instances, first, first_instance] = read<VkDrawIndirectCommand>(from);
    return {count, instances, first, 0, first_instance};
  }
  const auto [count, instances, first, offset, first_instance] = read<VkDrawIndexedIndirectCommand>(from);
  return {count, instances, first, offset, first_instance};
}

uint32_t count_ranges(const Draw& draw) {
  if (!draw.indirect) return 1;
  return std::min(draw.indirect->max_count, draw.indirect->count ? read<uint32_t>(draw.indirect->count) : UINT32_MAX);
}

// The place of the first restart from `first` on, or else `end`.
template <typename Index>
uint64_t find_restart(std::span<const std::byte> bytes, uint64_t first, uint64_t end) {
  for (uint64_t place = first; place < std::min(end, bytes.size() / sizeof(Index)); ++place) {
    if (read<Index>(&bytes[place * sizeof(Index)]) == static_cast<Index>(-1)) return place;
  }
  return end;
}

// A function that amplifies gets fewer primitives in a job, but still enough to fill a step.
uint32_t cost_of_output(uint32_t output, uint32_t output_of_job) {
  const uint32_t most_cost = job_room / fixed_function::step_lanes;
  return std::clamp(divide_up(job_room * output, output_of_job), least_cost, most_cost);
}

uint32_t input_cost(const fixed_function::StageInterface& interface) {
  constexpr uint32_t patch_rows_of_job = 16384;
  return interface.tessellation.is_present() ? cost_of_output(interface.tessellation.patch_rows, patch_rows_of_job)
                                             : primitive_cost(interface.geometry);
}

void check_corners(const fixed_function::GeometryInterface& geometry, uint32_t corners, const char* source) {
  if (!geometry.is_present() || geometry.input_corners == corners) return;
  fail(ErrorKind::invalid_input, "the geometry shader takes {} vertices, but the {}'s primitives have {}",
       geometry.input_corners, source, corners);
}

}  // namespace

Topology input_topology(const Draw& draw) {
  const RasterState& state = *draw.state;
  const fixed_function::TessellationInterface& tessellation = draw.code->interface.tessellation;
  const fixed_function::GeometryInterface& geometry = draw.code->interface.geometry;
  if (tessellation.is_present()) {
    if (state.patch_corners == 0) fail(ErrorKind::invalid_input, "the number of patch control points was never set");
    const TessellationMode mode = {.domain = tessellation.domain, .makes_points = tessellation.point_mode != 0};
    check_corners(geometry, mode.corners(), "tessellator");
    return Topology::of_patches(state.patch_corners);
  }
  if (state.topology >= std::size(topologies)) fail(ErrorKind::invalid_input, "patches need tessellation shaders");
  const Topology topology = topology_of(state.topology, state.provokes_last);
  check_corners(geometry, topology.span, "topology");
  return topology;
}

uint32_t primitive_cost(const fixed_function::GeometryInterface& geometry) {
  constexpr uint32_t emitted_vertices_of_job = 8192;
  return cost_of_output(geometry.invocations * geometry.max_vertices, emitted_vertices_of_job);
}

Splitter::Splitter(std::span<const Command> commands, uint32_t view_mask)
    : commands_(commands), view_mask_(view_mask == 0 ? 1 : view_mask) {
  find_primitives();
}

void Splitter::take(std::vector<Piece>& pieces) {
  pieces.clear();
  has_begun_ = true;
  next_.starts_call = true;
  for (int32_t room = job_room; room > 0 && !is_done();) {
    const uint32_t count = next_.primitive_count = std::min(left_, divide_up<uint32_t>(room, cost_));
    room -= count * cost_ + next_.topology.span + (next_.starts_call ? fixed_function::step_lanes : 0);
    next_.ends_strip = count == left_;
    pieces.push_back(next_);
    next_.starts_call = false;
    next_.first_primitive += count;
    next_.first_id += count;
    left_ -= count;
    find_primitives();
  }
}

// Each level starts the one below it afresh.
void Splitter::find_primitives() {
  while (left_ == 0 && (next_strip() || next_instance() || next_view() || next_range() || next_command())) {
  }
}

bool Splitter::next_strip() {
  const DrawRange& range = next_.range;
  if (next_strip_start_ >= range.count) return false;
  const uint64_t first = range.first + next_strip_start_;
  uint64_t end = uint64_t{range.first} + range.count;
  if (draw_ && draw_->state->primitive_restart) {
    const auto& [bytes, index_bytes] = draw_->indices;
    if (index_bytes == 1) end = find_restart<uint8_t>(bytes, first, end);
    if (index_bytes == 2) end = find_restart<uint16_t>(bytes, first, end);
    if (index_bytes == 4) end = find_restart<uint32_t>(bytes, first, end);
  }
  next_.strip_start = next_strip_start_;
  next_.first_primitive = 0;
  next_strip_start_ += end - first + 1;
  left_ = next_.topology.primitives(end - first);
  return true;
}

bool Splitter::next_instance() {
  if (instances_left_ == 0) return false;
  next_.instance = next_.range.instance_count - instances_left_--;
  next_.first_id = 0;
  next_strip_start_ = 0;
  return true;
}

bool Splitter::next_view() {
  if (views_left_ == 0) return false;
  next_.view = std::countr_zero(views_left_);
  next_.starts_call = true;
  views_left_ &= views_left_ - 1;
  instances_left_ = next_.range.instance_count;
  return true;
}

bool Splitter::next_range() {
  if (ranges_begun_ == range_count_) return false;
  next_.draw_index = ranges_begun_++;
  next_.range = draw_ ? read_range(*draw_, next_.draw_index) : DrawRange{.count = 1, .instance_count = 1};
  next_strip_start_ = UINT64_MAX;
  views_left_ = next_.topology.primitives(next_.range.count) == 0 ? 0 : view_mask_;
  return true;
}

// A clear counts as a draw of one point.
bool Splitter::next_command() {
  if (commands_.empty()) return false;
  next_.command = commands_.data();
  commands_ = commands_.subspan(1);
  draw_ = std::get_if<Draw>(next_.command);
  next_.topology = draw_ ? input_topology(*draw_) : topologies[VK_PRIMITIVE_TOPOLOGY_POINT_LIST];
  cost_ = draw_ ? std::max<uint32_t>(next_.topology.step, input_cost(draw_->code->interface)) : least_cost;
  ranges_begun_ = 0;
  range_count_ = draw_ ? count_ranges(*draw_) : 1;
  return true;
}

}  // namespace scoria::engine

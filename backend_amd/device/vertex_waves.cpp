// Stands for the geometry engine. The rasterizer assembles primitives itself, so a wave is given a point for each of
// its vertices, and must pass those through.
#include <algorithm>
#include <bit>

#include "backend_amd/device/launch.h"
#include "support/bits.h"

namespace scoria::amd {
namespace {

using codegen::Vector;
using codegen::VertexBatch;

constexpr uint32_t ring_block_lanes = 32;
constexpr uint32_t ring_unit_bytes = 512;
constexpr uint32_t ring_offset = 1;  // In those units. On the hardware, each wave has another.

struct VertexMemory {
  std::array<BufferDescriptor, max_vertex_buffers> buffers;
  std::array<Vector, ring_offset * ring_unit_bytes / sizeof(Vector) + ir::max_locations * ir::max_wave_lanes> ring;
};

class VertexWaves final : private ExportSink {
 public:
  VertexWaves(const LoadedShader& shader, const codegen::DispatchState& state, const VertexBatch& batch,
              VertexMemory& memory)
      : parameters_(shader.parameters),
        batch_(batch),
        memory_(memory),
        launch_(shader, HardwareStage::vertex, state, this),
        attributes_(&memory.ring[ring_offset * ring_unit_bytes / sizeof(Vector)],
                    parameters_.attributes * parameters_.wave_size) {
    Root& root = launch_.root();
    root.base_vertex = batch.base_vertex;
    root.base_instance = batch.base_instance;
    root.draw_index = batch.draw_index;
    root.view_index = batch.view_index;
    for (size_t i = 0; i < batch.bindings.size(); ++i) {
      memory.buffers[i] = encode_raw_buffer(batch.bindings[i].memory);
      root.vertex_strides[i] = batch.bindings[i].stride;
    }
    root.tables[vertex_buffer_table] = reinterpret_cast<uintptr_t>(memory.buffers.data());
    if (is_prefetched()) {
      root.vertex_strides[0] = batch.fetched.stride;
      launch_.map(batch.fetched.memory.address, batch.fetched.memory.size);
    }
    launch_.map(memory.buffers.data(), (is_prefetched() ? 1 : batch.bindings.size()) * sizeof(BufferDescriptor));

    std::ranges::fill(attributes_, Vector());
    root.attribute_ring = encode_attribute_ring({reinterpret_cast<std::byte*>(memory.ring.data()), sizeof memory.ring},
                                                parameters_.attributes);
    launch_.map(attributes_.data(), attributes_.size_bytes());
    plan_positions();
  }

  void shade(uint32_t first, uint32_t count) {
    vertices_ = batch_.vertices + first * batch_.stride;
    count_ = count;
    if (is_prefetched()) {
      const auto [address, size] = batch_.fetched.memory;
      memory_.buffers[0] = encode_raw_buffer({address + 4 * first, size - 4 * first});
    }
    missing_ = bit_mask(position_count_) << export_target::pos0 | 1U << export_target::prim;
    Workgroup& waves = launch_.begin(1, vertex_sgpr::first_user);
    const std::span<uint32_t> sgprs = waves.sgprs(0);
    sgprs[vertex_sgpr::group_info] = count << 12 | count << 22;
    sgprs[vertex_sgpr::wave_info] = count | count << 8 | 1U << 28;
    sgprs[vertex_sgpr::attribute_offset] = ring_offset;
    uint32_t* primitives = waves.vgpr(0, vertex_vgpr::primitive).data();
    uint32_t* vertex_ids = waves.vgpr(0, vertex_vgpr::vertex_id).data();
    uint32_t* instance_ids = waves.vgpr(0, vertex_vgpr::instance_id).data();
    for (uint32_t lane = 0; lane < count; ++lane) {
      primitives[lane] = lane;
      vertex_ids[lane] = batch_.vertex_indices[first + lane] - batch_.base_vertex;
      instance_ids[lane] = batch_.instance_indices[first + lane] - batch_.base_instance;
    }
    waves.set_exec(0, 0);
    waves.run();
    if (missing_ != 0) launch_.refuse("ends without exporting its primitives and all its positions");
    read_ring();
  }

 private:
  bool is_prefetched() const { return batch_.fetched.memory.size != 0; }

  // Which vector of a vertex each position export is.
  void plan_positions() {
    using namespace vertex_output;
    const auto add = [&](uint32_t place) { positions_[position_count_++] = place; };
    add(batch_.position);
    if (parameters_.outputs & (point_size | layer | viewport)) add(batch_.extras);
    if (parameters_.outputs & distances_0) add(batch_.distances);
    if (parameters_.outputs & distances_1) add(batch_.distances + 1);
    if (position_count_ != batch_.varyings - batch_.position) {
      launch_.refuse("declares other position exports than its pipeline has");
    }
  }

  void receive(const Export& values) override {
    if ((missing_ >> values.target & 1) == 0) fail(ErrorKind::invalid_input, "it is repeated, or was not declared");
    missing_ &= ~(uint64_t{1} << values.target);
    if (values.active != bit_mask(count_)) fail(ErrorKind::invalid_input, "exec is not the wave's {} lanes", count_);
    const bool is_primitive = values.target == export_target::prim;
    const size_t position = values.target - export_target::pos0;
    if (values.done != (is_primitive || position + 1 == position_count_)) {
      fail(ErrorKind::invalid_input, "`done` belongs on the primitive and the last position, and on no other");
    }
    for (uint32_t lane = 0; lane < count_; ++lane) {
      Vector vector = {};
      for (size_t i = 0; i < vector.size(); ++i) vector[i] = values.components[i] ? values.components[i][lane] : 0;
      if (is_primitive && vector[0] != lane) fail(ErrorKind::invalid_input, "a primitive is not passed through");
      if (is_primitive) continue;
      const uint32_t place = positions_[position];
      vertices_[lane * batch_.stride + place] = place == batch_.extras ? extras_of(vector) : vector;
    }
  }

  Vector extras_of(const Vector& exported) const {
    const auto has = [&](uint32_t output) { return (parameters_.outputs & output) != 0; };
    return {has(vertex_output::point_size) ? exported[0] : std::bit_cast<uint32_t>(1.0F),
            has(vertex_output::layer) ? exported[2] & 0xffff : 0,
            has(vertex_output::viewport) ? exported[2] >> 16 & 0xf : 0};
  }

  void read_ring() {
    for (uint32_t lane = 0; lane < count_; ++lane) {
      Vector* varyings = vertices_ + lane * batch_.stride + batch_.varyings;
      const uint32_t block = lane / ring_block_lanes * parameters_.attributes;
      for (uint32_t i = 0; i < batch_.stride - batch_.varyings; ++i) {
        const bool is_stored = i < parameters_.attributes;
        varyings[i] = is_stored ? attributes_[(block + i) * ring_block_lanes + lane % ring_block_lanes] : Vector();
      }
    }
  }

  const Parameters& parameters_;
  const VertexBatch& batch_;
  VertexMemory& memory_;
  Launch launch_;
  std::span<Vector> attributes_;  // The wave's part of the ring.
  std::array<uint32_t, 4> positions_ = {};
  uint32_t position_count_ = 0;

  Vector* vertices_ = nullptr;
  uint32_t count_ = 0;
  uint64_t missing_ = 0;  // A bit for each export target that is still to come.
};

}  // namespace

size_t vertex_scratch_size() { return sizeof(VertexMemory); }

void shade_vertices(const LoadedShader& shader, const codegen::DispatchState& state, const VertexBatch& batch,
                    std::byte* scratch) {
  VertexWaves waves(shader, state, batch, *new (scratch) VertexMemory);
  const auto count = static_cast<uint32_t>(batch.vertex_indices.size());
  const uint32_t lanes = shader.parameters.wave_size;
  for (uint32_t first = 0; first < count; first += lanes) waves.shade(first, std::min(lanes, count - first));
}

}  // namespace scoria::amd

// Stands for the vertex fetch unit and the URB.
#include <algorithm>
#include <bit>
#include <cstring>

#include "backend_intel/device/launch.h"

namespace scoria::intel {
namespace {

using codegen::Vector;
using codegen::VertexBatch;

constexpr uint32_t lanes = codegen::fetched_vertices;
constexpr uint32_t entry_slots = 40;
constexpr uint32_t most_message_words = 8;
static_assert(4 * entry_slots >= vertex_input::count);

// In units of 64 bytes.
constexpr uint32_t handle_of(uint32_t lane) { return 64 + lane * (entry_slots / 4); }

class VertexThreads final : private SharedFunction {
 public:
  VertexThreads(const LoadedShader& shader, const codegen::DispatchState& state, const VertexBatch& batch,
                std::byte* scratch)
      : parameters_(shader.parameters),
        batch_(batch),
        launch_(shader, HardwareStage::vertex, state, scratch,
                {batch.base_vertex, batch.base_instance, batch.draw_index, batch.view_index}) {
    launch_.environment().urb = this;
    if (parameters_.first_varying_slot > entry_slots - (batch.stride - batch.varyings)) {
      launch_.refuse("has its varyings beyond its URB entries");
    }
  }

  void shade(uint32_t first, uint32_t count) {
    count_ = count;
    has_ended_ = false;
    written_.fill(0);
    fetch(first);
    ThreadGroup& threads = launch_.begin();
    uint32_t* registers = threads.registers(0).data();
    for (uint32_t lane = 0; lane < lanes; ++lane) registers[register_dwords + lane] = handle_of(lane);
    std::memcpy(registers + parameters_.first_input_register() * register_dwords, entries_.data(),
                parameters_.pushed_inputs * register_bytes);
    threads.set_dispatch_mask(0, bit_mask(count));
    threads.run();
    if (!has_ended_) launch_.refuse("does not end with a write to the URB");
    for (uint32_t lane = 0; lane < count; ++lane) read_outputs(lane, batch_.vertices + (first + lane) * batch_.stride);
  }

 private:
  void fetch(uint32_t first) {
    codegen::AttributeRows rows;
    uint32_t fetched = ir::max_locations;
    for (size_t i = 0; i < parameters_.vertex_inputs.size(); ++i) {
      const uint32_t input = parameters_.vertex_inputs[i];
      if (input >= vertex_input::vertex_id) {
        entries_[i] = {};
        for (uint32_t lane = 0; lane < count_; ++lane) entries_[i][lane] = system_value(input, first + lane);
        continue;
      }
      if (input / 4 != fetched) batch_.fetch(fetched = input / 4, first, rows);
      entries_[i] = rows[input % 4];
    }
  }

  uint32_t system_value(uint32_t input, uint32_t vertex) const {
    switch (input) {
      case vertex_input::vertex_id: return batch_.vertex_indices[vertex] - batch_.base_vertex;
      case vertex_input::instance_id: return batch_.instance_indices[vertex] - batch_.base_instance;
      case vertex_input::base_vertex: return batch_.base_vertex;
      case vertex_input::base_instance: return batch_.base_instance;
      default: return batch_.draw_index;
    }
  }

  void receive(const Message& message, const AddressSpace& /*memory*/) override {
    const UrbMessage urb = known(UrbMessage::decode(message.descriptor), "URB message");
    expect_lanes(message, lanes);
    if (!has_header(message)) broken(Rule::message, "this message needs a header");
    const uint32_t before_data = 1 + urb.has_offsets + urb.has_masks;
    const uint32_t most_sent = urb.is_write ? most_message_words : 0;
    expect_registers(message.payload, "payload", before_data + urb.is_write, before_data + most_sent);
    expect_registers(message.response, "response", !urb.is_write, most_message_words - most_sent);
    const std::span data = message.payload.subspan(before_data * lanes);
    const uint32_t words = (data.size() + message.response.size()) / lanes;
    has_ended_ = message.end_of_thread;

    for (uint32_t rest = message.enabled; rest != 0; rest &= rest - 1) {
      const uint32_t lane = std::countr_zero(rest);
      if (lane >= count_ || message.payload[lane] != handle_of(lane)) {
        broken(Rule::address, "lane {} does not have its vertex's URB handle", lane);
      }
      const uint64_t first = 4 * (urb.slot + uint64_t{urb.has_offsets ? message.payload[lanes + lane] : 0});
      if (first + words > entries_.size()) broken(Rule::address, "slot {} is beyond the URB entry", first / 4);
      const uint32_t mask = urb.has_masks ? message.payload[(before_data - 1) * lanes + lane] >> 16 : ~0U;
      for (uint32_t i = 0; i < words; ++i) {
        if (!urb.is_write) {
          message.response[i * lanes + lane] = entries_[first + i][lane];
        } else if ((mask >> i & 1) != 0) {
          entries_[first + i][lane] = data[i * lanes + lane];
          written_[first + i] |= 1U << lane;
        }
      }
    }
  }

  bool is_written(size_t word, uint32_t lane) const { return (written_[word] >> lane & 1) != 0; }

  Vector output(uint32_t slot, uint32_t lane) const {
    Vector vector;
    for (uint32_t i = 0; i < 4; ++i) vector[i] = is_written(4 * slot + i, lane) ? entries_[4 * slot + i][lane] : 0;
    return vector;
  }

  void read_outputs(uint32_t lane, Vector* vertex) const {
    for (uint32_t i = 0; i < 4; ++i) {
      if (!is_written(4 * vue_slot::position + i, lane)) launch_.refuse("ends without writing its whole position");
    }
    vertex[batch_.position] = output(vue_slot::position, lane);
    if (batch_.extras != 0) {
      const Vector header = output(vue_slot::header, lane);
      const auto has = [&](uint32_t which) { return (parameters_.outputs & which) != 0; };
      vertex[batch_.extras] = {has(vertex_output::point_size) ? header[3] : std::bit_cast<uint32_t>(1.0F),
                               has(vertex_output::layer) ? header[1] : 0, has(vertex_output::viewport) ? header[2] : 0};
    }
    for (uint32_t i = batch_.distances; i != 0 && i < batch_.varyings; ++i) {
      vertex[i] = output(vue_slot::distances + i - batch_.distances, lane);
    }
    for (uint32_t i = batch_.varyings; i < batch_.stride; ++i) {
      vertex[i] = output(parameters_.first_varying_slot + i - batch_.varyings, lane);
    }
  }

  const Parameters& parameters_;
  const VertexBatch& batch_;
  Launch launch_;
  std::array<std::array<uint32_t, lanes>, 4 * entry_slots> entries_ = {};  // By dword, and then by lane.
  std::array<uint8_t, 4 * entry_slots> written_ = {};                      // A bit for each lane.
  uint32_t count_ = 0;
  bool has_ended_ = false;
};

}  // namespace

void shade_vertices(const LoadedShader& shader, const codegen::DispatchState& state, const VertexBatch& batch,
                    std::byte* scratch) {
  VertexThreads threads(shader, state, batch, scratch);
  const auto count = static_cast<uint32_t>(batch.vertex_indices.size());
  for (uint32_t first = 0; first < count; first += lanes) threads.shade(first, std::min(lanes, count - first));
}

}  // namespace scoria::intel

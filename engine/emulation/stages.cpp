#include "engine/emulation/stages.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

#include "engine/raster/vertices/vertex_input.h"
#include "fixed_function/stages/vertex_fetch.h"
#include "fixed_function/stages/wave_routines.h"
#include "support/error.h"

namespace scoria::engine {
namespace {

using namespace fixed_function;
using codegen::DispatchState;
using codegen::EmulatedShader;

static_assert(sizeof(Row) == sizeof(codegen::Vector));

class StageFunction : public codegen::Executable {
 public:
  explicit StageFunction(std::unique_ptr<const EmulatedShader> shader) : shader_(std::move(shader)) {}

  void run(const DispatchState&, const codegen::WorkgroupRow&, std::byte*) const final {
    fail(ErrorKind::internal, "a graphics shader has no workgroups");
  }

 protected:
  std::unique_ptr<const EmulatedShader> shader_;
};

class VertexFunction final : public StageFunction {
 public:
  VertexFunction(std::unique_ptr<const EmulatedShader> shader, const VertexState& state,
                 const StageInterface& interface, Routines& routines)
      : StageFunction(std::move(shader)), state_(state), interface_(interface), routines_(routines) {
    for (const VertexAttribute& attribute : state.attributes) {
      binding_count_ = std::max(binding_count_, attribute.binding + 1);
    }
  }

  size_t scratch_size() const override { return shader_->scratch_size(); }

  void call(const DispatchState* state, const void* data, std::byte* scratch) const override {
    const auto& list = *static_cast<const VertexCall*>(data);
    std::array<codegen::VertexBinding, max_vertex_bindings> bindings;
    std::transform(list.buffers, list.buffers + binding_count_, bindings.begin(), [](const VertexBuffer& buffer) {
      return codegen::VertexBinding{{const_cast<std::byte*>(buffer.address), buffer.size}, buffer.stride};
    });
    const auto fetch = [&](uint32_t location, uint32_t first, codegen::AttributeRows& rows) {
      fetch_attribute(location, list, first, rows);
    };
    const codegen::VertexBatch batch = {.bindings = std::span(bindings).first(binding_count_),
                                        .fetch = fetch,
                                        .fetched = fetched_lists(list),
                                        .vertex_indices = {list.vertex_indices, list.count},
                                        .instance_indices = {list.instance_indices, list.count},
                                        .base_vertex = list.base_vertex,
                                        .base_instance = list.base_instance,
                                        .draw_index = list.draw_index,
                                        .view_index = list.view_index,
                                        .vertices = reinterpret_cast<codegen::Vector*>(list.vertices),
                                        .stride = interface_.vertex_rows,
                                        .position = StageInterface::position_row,
                                        .extras = interface_.extras_row,
                                        .distances = interface_.distance_row,
                                        .varyings = interface_.varying_row};
    shader_->shade_vertices(*state, batch, scratch);
  }

 private:
  codegen::VertexBinding fetched_lists(const VertexCall& list) const {
    auto* words = reinterpret_cast<std::byte*>(const_cast<uint32_t*>(list.fetched));
    return {{words, 4 * std::popcount(interface_.fetched_locations) * list.fetched_pitch}, list.fetched_pitch};
  }

  void fetch_attribute(uint32_t location, const VertexCall& list, uint32_t first, codegen::AttributeRows& rows) const {
    if (interface_.fetched_locations != 0) {
      for (uint32_t i = 0; i < rows.size(); ++i) {
        const size_t start = fetched_list(interface_.fetched_locations, location, i) * size_t{list.fetched_pitch / 4};
        std::copy_n(list.fetched + start + first, rows[i].size(), rows[i].begin());
      }
      return;
    }
    // A target whose shaders fetch for themselves never needs the routines.
    std::call_once(has_routines_, [&] {
      for (const VertexAttribute& each : state_.attributes) {
        attributes_.at(each.location) = RoutineAttribute(each, routines_, codegen::fetched_vertices);
      }
    });
    attributes_[location].fetch(list, first, codegen::fetched_vertices, rows[0].data());
  }

  VertexState state_;
  StageInterface interface_;
  Routines& routines_;
  mutable std::once_flag has_routines_;
  mutable std::array<RoutineAttribute, ir::max_locations> attributes_;
  uint32_t binding_count_ = 0;
};

codegen::FragmentQuad describe(const Quad& quad) {
  const Primitive& primitive = *quad.primitive;
  return {.x = quad.x,
          .y = quad.y,
          .coverage = static_cast<uint16_t>(quad.coverage),
          .varyings = reinterpret_cast<const std::array<codegen::Vector, 3>*>(&primitive + 1),
          .front_facing = primitive.front_facing,
          .primitive_id = primitive.id,
          .layer = primitive.layer,
          .viewport = primitive.viewport};
}

// A wave takes several steps of the list. They are written one after another, so each pixel keeps its order.
class FragmentFunction final : public StageFunction {
 public:
  FragmentFunction(std::unique_ptr<const EmulatedShader> shader, const FragmentState& state,
                   const StageInterface& interface, Routines& routines)
      : StageFunction(std::move(shader)),
        routines_(routines),
        inputs_key_{shader_->input_rows(), state.samples, interface.runs_per_sample},
        outputs_key_(state, interface) {}

  size_t scratch_size() const override { return sizeof(Rows) + shader_->scratch_size(); }

  void call(const DispatchState* state, const void* data, std::byte* scratch) const override {
    const auto& list = *static_cast<const FragmentCall*>(data);
    // Threads that race here find the same routines.
    if (!write_) {
      interpolate_ = &routines_.get("interpolate", generate_wave_inputs, inputs_key_, step_lanes);
      write_ = &routines_.get("write pixels", generate_wave_outputs, outputs_key_, step_lanes);
    }
    const Routine& interpolate = *interpolate_;
    const Routine& write = *write_;
    Rows& rows = *new (scratch) Rows;
    const std::unique_ptr launcher = shader_->start_fragments(*state, constants(list), scratch + sizeof(Rows));

    WaveOutputsCall outputs = {.step = list};
    const size_t wave_quads = list.is_in_order != 0 ? step_quads : shader_->wave_lanes() / 4;
    for (std::span rest(list.quads, list.quads_end); !rest.empty();) {
      const std::span quads = rest.first(std::min(rest.size(), wave_quads));
      rest = rest.subspan(quads.size());
      shade(quads, list.depth_limits, interpolate, *launcher, rows);
      for (size_t first = 0; first < quads.size(); first += step_quads) {
        outputs.step.quads = &quads[first];
        outputs.step.quads_end = outputs.step.quads + step_quads;
        outputs.rows = &rows.outputs[0][0][4 * first];
        write(&outputs);
      }
    }
  }

 private:
  struct alignas(codegen::scratch_alignment) Rows {
    ir::InputRows inputs;
    std::array<ir::OutputRows, four_samples.size()> outputs;
  };

  codegen::FragmentConstants constants(const FragmentCall& list) const {
    codegen::FragmentConstants constants = {.view_index = list.view_index};
    std::ranges::transform(four_samples, constants.sample_positions.begin(), [&](const std::array<int, 2>& place) {
      return inputs_key_.samples == 1 ? std::array{0.5F, 0.5F} : std::array{place[0] / 16.0F, place[1] / 16.0F};
    });
    return constants;
  }

  void shade(std::span<const Quad> quads, DepthLimits depth_limits, const Routine& interpolate,
             codegen::FragmentLauncher& launcher, Rows& rows) const {
    std::array<codegen::FragmentQuad, ir::max_wave_lanes / 4> described;
    std::ranges::transform(quads, described.begin(), describe);
    uint32_t coverage = 0;
    for (const Quad& quad : quads) coverage |= quad.coverage;

    const bool per_sample = inputs_key_.runs_per_sample != 0;
    for (uint32_t sample = 0; sample < (per_sample ? inputs_key_.samples : 1); ++sample) {
      if (per_sample && (coverage >> 4 * sample & 0xf) == 0) continue;
      const WaveInputsCall inputs = {quads.data(), quads.data() + quads.size(), depth_limits, &rows.inputs, sample};
      interpolate(&inputs);
      launcher.shade({.quads = std::span(described).first(quads.size()),
                      .sample = per_sample ? std::optional(sample) : std::nullopt,
                      .inputs = &rows.inputs,
                      .outputs = &rows.outputs[sample]});
    }
  }

  Routines& routines_;
  WaveInputsKey inputs_key_;
  WaveOutputsKey outputs_key_;
  mutable std::atomic<const Routine*> interpolate_ = nullptr;
  mutable std::atomic<const Routine*> write_ = nullptr;
};

}  // namespace

std::unique_ptr<codegen::Executable> make_vertex_function(std::unique_ptr<const EmulatedShader> shader,
                                                          const VertexState& state, const StageInterface& interface,
                                                          Routines& routines) {
  return std::make_unique<VertexFunction>(std::move(shader), state, interface, routines);
}

std::unique_ptr<codegen::Executable> make_fragment_function(std::unique_ptr<const EmulatedShader> shader,
                                                            const FragmentState& state, const StageInterface& interface,
                                                            Routines& routines) {
  return std::make_unique<FragmentFunction>(std::move(shader), state, interface, routines);
}

}  // namespace scoria::engine

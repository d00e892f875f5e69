// Stands for the shader processor's input unit, which loads a pixel wave's registers and parameters, and for the
// export unit.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "backend_amd/device/launch.h"
#include "support/bits.h"

namespace scoria::amd {
namespace {

using codegen::FragmentQuad;
using codegen::FragmentWave;
using codegen::Vector;
using ir::Interpolation;
using ir::SamplePlace;
using Attribute = std::array<Vector, 3>;  // P0, P10 and P20.

constexpr uint32_t one = std::bit_cast<uint32_t>(1.0F);

// The inputs that are copies of the rasterizer's rows.
struct InterpolatedInput {
  PixelInput input;
  uint32_t first_row;
  uint32_t rows;
};

constexpr InterpolatedInput interpolated_inputs[] = {
    {PixelInput::perspective_sample, ir::input_row::weights(Interpolation::perspective, SamplePlace::sample), 2},
    {PixelInput::perspective_center, ir::input_row::weights(Interpolation::perspective, SamplePlace::center), 2},
    {PixelInput::perspective_centroid, ir::input_row::weights(Interpolation::perspective, SamplePlace::centroid), 2},
    {PixelInput::perspective_pull, ir::input_row::planes, 3},
    {PixelInput::linear_sample, ir::input_row::weights(Interpolation::linear, SamplePlace::sample), 2},
    {PixelInput::linear_center, ir::input_row::weights(Interpolation::linear, SamplePlace::center), 2},
    {PixelInput::linear_centroid, ir::input_row::weights(Interpolation::linear, SamplePlace::centroid), 2},
    {PixelInput::position_x, ir::input_row::frag_coord, 1},
    {PixelInput::position_y, ir::input_row::frag_coord + 1, 1},
    {PixelInput::position_z, ir::input_row::frag_coord + 2, 1},
    {PixelInput::position_w, ir::input_row::frag_coord + 3, 1},
};

uint32_t attribute_count(const Parameters& parameters) {
  return parameters.attributes + std::popcount(parameters.extra_attributes);
}

class PixelWaves final : public codegen::FragmentLauncher, private ExportSink {
 public:
  PixelWaves(const LoadedShader& shader, const codegen::DispatchState& state,
             const codegen::FragmentConstants& constants)
      : parameters_(shader.parameters), launch_(shader, HardwareStage::pixel, state, this) {
    launch_.root().view_index = constants.view_index;
    launch_.root().sample_positions = constants.sample_positions;
  }

  void shade(const FragmentWave& wave) override {
    Workgroup& waves = launch_.begin(1);
    waves.sgprs(0)[parameters_.user_sgpr_count] = load_parameters(wave.quads, waves.lds());
    load_interpolated(wave, waves);
    load_facts(wave, waves);
    uint64_t covered = 0;
    for (size_t i = 0; i < wave.quads.size(); ++i) covered |= uint64_t{wave.covered_lanes(i)} << 4 * i;
    waves.set_exec(0, covered);

    outputs_ = wave.outputs;
    is_done_ = false;
    waves.run();
    if (!is_done_) launch_.refuse("ends without an export that is `done`");
  }

 private:
  bool is_enabled(PixelInput input) const { return (parameters_.inputs & input_bit(input)) != 0; }

  // Returns the primitive mask.
  uint32_t load_parameters(std::span<const FragmentQuad> quads, std::span<uint32_t> lds) const {
    uint32_t starts = 1;
    for (size_t i = 1; i < quads.size(); ++i) starts |= uint32_t{quads[i].varyings != quads[i - 1].varyings} << i;
    const unsigned primitive_count = std::popcount(starts);
    unsigned primitive = 0;
    for (uint32_t rest = starts; rest != 0; rest &= rest - 1, ++primitive) {
      const FragmentQuad& quad = quads[std::countr_zero(rest)];
      unsigned number = 0;
      const auto append = [&](const Attribute& attribute) {
        std::memcpy(&lds[parameter_dword(number++, primitive, primitive_count)], &attribute, sizeof attribute);
      };
      for (uint32_t i = 0; i < parameters_.attributes; ++i) {
        append((parameters_.flat_attributes >> i & 1) != 0 ? Attribute{quad.varyings[i][0]} : quad.varyings[i]);
      }
      // In a point, the weights are the point's coordinates.
      if (parameters_.extra_attributes & extra_attribute::point_coord) append({{{0, 0, 0, one}, {one}, {0, one}}});
      if (parameters_.extra_attributes & extra_attribute::primitive) append({{{quad.primitive_id, quad.viewport}}});
    }
    return (starts & ~1U) << 15;
  }

  void load_interpolated(const FragmentWave& wave, Workgroup& waves) const {
    for (const auto& [input, first_row, rows] : interpolated_inputs) {
      if (!is_enabled(input)) continue;
      for (uint32_t i = 0; i < rows; ++i) {
        const std::span lanes = waves.vgpr(0, first_vgpr(parameters_.inputs, input) + i).first(4 * wave.quads.size());
        std::copy_n((*wave.inputs)[first_row + i].begin(), lanes.size(), lanes.begin());
        if (input != PixelInput::position_w) continue;
        for (uint32_t& word : lanes) word = std::bit_cast<uint32_t>(1 / std::bit_cast<float>(word));
      }
    }
  }

  void load_facts(const FragmentWave& wave, Workgroup& waves) const {
    const auto load = [&](PixelInput input, auto value) {
      if (!is_enabled(input)) return;
      const std::span lanes = waves.vgpr(0, first_vgpr(parameters_.inputs, input));
      for (uint32_t lane = 0; lane < 4 * wave.quads.size(); ++lane) lanes[lane] = value(wave.quads[lane / 4], lane % 4);
    };
    using Quad = const FragmentQuad&;
    load(PixelInput::line_stipple, [](Quad, uint32_t) { return 0; });
    load(PixelInput::front_face, [](Quad quad, uint32_t) { return quad.front_facing != 0 ? one : one | 1U << 31; });
    load(PixelInput::ancillary, [&](Quad quad, uint32_t) { return wave.sample.value_or(0) << 8 | quad.layer << 16; });
    load(PixelInput::sample_coverage, [](Quad quad, uint32_t lane) { return quad.samples_of(lane); });
    load(PixelInput::position_fixed,
         [](Quad quad, uint32_t lane) { return (quad.x + lane % 2) | (quad.y + lane / 2) << 16; });
  }

  void receive(const Export& values) override {
    if (std::exchange(is_done_, values.done)) fail(ErrorKind::invalid_input, "it follows one that was `done`");
    for (uint32_t i = 0; i < values.components.size(); ++i) {
      if (values.components[i]) take_component(values, i);
    }
    if (!values.done) return;
    ir::LaneRow& alive = (*outputs_)[ir::output_row::alive];
    for (uint32_t lane = 0; lane < parameters_.wave_size; ++lane) alive[lane] = values.active >> lane & 1;
  }

  void take_component(const Export& values, uint32_t component) {
    namespace row = ir::output_row;
    const uint32_t* words = values.components[component];
    const auto each_lane = [&](auto take) {
      for (uint64_t rest = values.active; rest != 0; rest &= rest - 1) take(std::countr_zero(rest));
    };
    if (const uint32_t odd = values.target - export_target::dual_src_blend0; odd < 2) {
      // A lane's two colours lie in both lanes of its pair, even if the other is not alive.
      return each_lane([&](uint32_t lane) {
        if (lane % 2 != odd) return;
        (*outputs_)[row::colors + component][lane] = words[lane & ~1U];
        (*outputs_)[row::dual_source + component][lane] = words[lane | 1];
      });
    }
    if (values.target > export_target::mrtz) fail(ErrorKind::invalid_input, "a pixel shader has no such target");
    constexpr std::array<uint32_t, 4> depth_rows = {row::depth, row::stencil, row::sample_mask, row::coverage_alpha};
    const uint32_t number =
        values.target == export_target::mrtz ? depth_rows[component] : row::colors + 4 * values.target + component;
    ir::LaneRow& output = (*outputs_)[number];
    if (values.active == bit_mask(parameters_.wave_size)) {
      std::copy_n(words, parameters_.wave_size, output.begin());
    } else {
      each_lane([&](uint32_t lane) { output[lane] = words[lane]; });
    }
  }

  const Parameters& parameters_;
  Launch launch_;
  ir::OutputRows* outputs_ = nullptr;
  bool is_done_ = false;
};

}  // namespace

uint32_t pixel_input_rows(const Parameters& parameters) {
  uint32_t needed = 0;
  for (const auto& [input, first_row, rows] : interpolated_inputs) {
    if (parameters.inputs & input_bit(input)) needed |= bit_mask(rows) << first_row;
  }
  return needed;
}

// Each quad may have a primitive of its own.
uint32_t pixel_parameter_bytes(const Parameters& parameters) {
  return attribute_count(parameters) * sizeof(Attribute) * (parameters.wave_size / 4);
}

size_t pixel_scratch_size() { return sizeof(PixelWaves); }

std::unique_ptr<codegen::FragmentLauncher> start_pixels(const LoadedShader& shader, const codegen::DispatchState& state,
                                                        const codegen::FragmentConstants& constants,
                                                        std::byte* scratch) {
  static_assert(alignof(PixelWaves) <= codegen::scratch_alignment);
  return std::unique_ptr<PixelWaves>(new (scratch) PixelWaves(shader, state, constants));
}

}  // namespace scoria::amd

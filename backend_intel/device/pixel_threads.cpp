// Stands for the windower, which deals the quads of each primitive out to threads and builds their payloads.
#include <algorithm>
#include <bit>

#include "backend_intel/device/launch.h"
#include "backend_intel/device/pixel_units.h"

namespace scoria::intel {
namespace {

using codegen::FragmentQuad;
using codegen::FragmentWave;
using codegen::Vector;
using Attribute = std::array<Vector, 3>;  // The provoking vertex's words, and the differences to the others.

constexpr uint32_t one = std::bit_cast<uint32_t>(1.0F);
constexpr uint32_t depth_row = ir::input_row::frag_coord + 2;
constexpr uint32_t inverse_w_row = ir::input_row::frag_coord + 3;

// Both have the barycentrics in one order, so those of PixelInput N are the rows from 2 * N.
constexpr uint32_t barycentric_inputs = static_cast<uint32_t>(PixelInput::depth);
static_assert(ir::input_row::weights(ir::Interpolation::linear, ir::SamplePlace::centroid) ==
              2 * static_cast<uint32_t>(PixelInput::linear_centroid));

Attribute attribute_of(const FragmentQuad& quad, uint32_t which) {
  // In a point, the weights are the point's coordinates.
  if (which == attribute::point_coord) return {{{0, 0, 0, one}, {one}, {0, one}}};
  const uint32_t location = which & ~attribute::flat;
  if (location >= ir::max_locations) return {{{quad.primitive_id}}};
  return which == location ? quad.varyings[location] : Attribute{quad.varyings[location][0]};
}

class PixelThreads final : public codegen::FragmentLauncher {
 public:
  PixelThreads(const LoadedShader& shader, const codegen::DispatchState& state,
               const codegen::FragmentConstants& constants, std::byte* scratch)
      : parameters_(shader.parameters),
        constants_(constants),
        launch_(shader, HardwareStage::pixel, state, scratch,
                {.view_index = constants.view_index, .sample_positions = constants.sample_positions}),
        first_attribute_(parameters_.first_input_register() * register_dwords) {
    launch_.environment().render_cache = &render_cache_;
    if (parameters_.uses_interpolator != 0) launch_.environment().interpolator = &interpolator_;
    for (size_t i = 0; i < places_.size(); ++i)
      places_[i] = parameters_.register_of(static_cast<PixelInput>(i)) * register_dwords;
  }

  void shade(const FragmentWave& wave) override {
    (*wave.outputs)[ir::output_row::alive].fill(0);
    thread_ = {.wave = &wave};
    for (size_t i = 0; i < wave.quads.size(); ++i) {
      if (wave.covered_lanes(i) == 0) continue;
      if (thread_.lanes() == parameters_.width ||
          (thread_.quad_count != 0 && wave.quads[i].varyings != quad(0).varyings)) {
        run_thread();
      }
      thread_.quads[thread_.quad_count++] = i;
    }
    if (thread_.quad_count != 0) run_thread();
  }

 private:
  const FragmentQuad& quad(uint32_t index) const { return thread_.wave->quads[thread_.quads[index]]; }

  void run_thread() {
    ThreadGroup& threads = launch_.begin();
    uint32_t* registers = threads.registers(0).data();
    load_header(registers + register_dwords);
    load_barycentrics(registers);
    load_facts(registers);
    load_attributes(registers + first_attribute_);
    threads.set_dispatch_mask(0, bit_mask(thread_.lanes()));
    threads.run();
    if (!render_cache_.take_end()) launch_.refuse("does not end with a write to a render target");
    thread_.quad_count = 0;
  }

  void load_header(uint32_t* r1) const {
    std::fill_n(r1, register_dwords, 0);
    r1[1] = uint32_t{quad(0).front_facing == 0} << 15 | quad(0).layer << 16 | quad(0).viewport << 27;
    for (uint32_t i = 0; i < thread_.quad_count; ++i) {
      r1[0] |= thread_.wave->sample.value_or(0) << 4 * i;
      r1[2 + i] = quad(i).x | quad(i).y << 16;
      r1[7] |= thread_.wave->covered_lanes(thread_.quads[i]) * 0x10001 << 4 * i;
    }
  }

  void load_barycentrics(uint32_t* registers) const {
    for (uint32_t rest = parameters_.inputs & bit_mask(barycentric_inputs); rest != 0; rest &= rest - 1) {
      const uint32_t input = std::countr_zero(rest);
      for (uint32_t lane = 0; lane < thread_.lanes(); ++lane) {
        uint32_t* pair = registers + places_[input] + barycentric_word(lane);
        pair[0] = thread_.input(2 * input, lane);
        pair[register_dwords] = thread_.input(2 * input + 1, lane);
      }
    }
  }

  void load_facts(uint32_t* registers) const {
    const auto load = [&](PixelInput input, uint32_t words, auto value) {
      if (!parameters_.has(input)) return;
      for (uint32_t i = 0; i < words; ++i) registers[places_[static_cast<size_t>(input)] + i] = value(i);
    };
    const uint32_t lanes = thread_.lanes();
    load(PixelInput::depth, lanes, [&](uint32_t lane) { return thread_.input(depth_row, lane); });
    load(PixelInput::w, lanes, [&](uint32_t lane) {
      return std::bit_cast<uint32_t>(1 / std::bit_cast<float>(thread_.input(inverse_w_row, lane)));
    });
    load(PixelInput::coverage, lanes, [&](uint32_t lane) { return quad(lane / 4).samples_of(lane % 4); });
    load(PixelInput::sample_position, lanes / 2, [&](uint32_t) {
      const std::optional<uint32_t> sample = thread_.wave->sample;
      const auto [x, y] = sample ? constants_.sample_positions[*sample] : std::array{0.5F, 0.5F};
      return (static_cast<uint32_t>(16 * x) | static_cast<uint32_t>(16 * y) << 8) * 0x10001;
    });
  }

  void load_attributes(uint32_t* next) const {
    for (const uint32_t which : parameters_.attributes) {
      const Attribute attribute = attribute_of(quad(0), which);
      for (size_t i = 0; i < 4; ++i) {
        next = std::ranges::copy(Vector{attribute[1][i], attribute[2][i], 0, attribute[0][i]}, next).out;
      }
    }
  }

  const Parameters& parameters_;
  codegen::FragmentConstants constants_;
  Launch launch_;
  uint32_t first_attribute_;  // These are in words.
  std::array<uint32_t, static_cast<size_t>(PixelInput::count)> places_ = {};
  PixelThread thread_;
  RenderCache render_cache_{parameters_, thread_};
  PixelInterpolator interpolator_{constants_, thread_};
};

}  // namespace

uint32_t pixel_input_rows(const Parameters& parameters) {
  uint32_t rows = parameters.uses_interpolator != 0 ? PixelInterpolator::input_rows() : 0;
  for (uint32_t input = 0; input < barycentric_inputs; ++input)
    rows |= (parameters.inputs >> input & 1) * 3 << 2 * input;
  return rows | uint32_t{parameters.has(PixelInput::depth)} << depth_row |
         uint32_t{parameters.has(PixelInput::w)} << inverse_w_row;
}

size_t pixel_launcher_bytes() { return align_up(sizeof(PixelThreads), codegen::scratch_alignment); }

std::unique_ptr<codegen::FragmentLauncher> start_pixels(const LoadedShader& shader, const codegen::DispatchState& state,
                                                        const codegen::FragmentConstants& constants,
                                                        std::byte* scratch) {
  static_assert(alignof(PixelThreads) <= codegen::scratch_alignment);
  return std::unique_ptr<PixelThreads>(new (scratch)
                                           PixelThreads(shader, state, constants, scratch + pixel_launcher_bytes()));
}

}  // namespace scoria::intel

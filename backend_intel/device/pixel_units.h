// The shared functions that only pixel threads have.
#pragma once

#include "backend_intel/device/units.h"

namespace scoria::intel {

// The quads of the thread that is running: some of a wave's.
struct PixelThread {
  const codegen::FragmentWave* wave = nullptr;
  std::array<uint8_t, 4> quads = {};
  uint32_t quad_count = 0;

  uint32_t lanes() const { return 4 * quad_count; }
  // Where a lane of the thread is in the wave's rows.
  uint32_t wave_lane(uint32_t lane) const { return 4 * quads[lane / 4] + lane % 4; }
  uint32_t input(uint32_t row, uint32_t lane) const { return (*wave->inputs)[row][wave_lane(lane)]; }
  uint32_t& output(uint32_t row, uint32_t lane) const { return (*wave->outputs)[row][wave_lane(lane)]; }
};

// Where a lane's first barycentric is among the words of a pair. The second is a register later.
constexpr uint32_t barycentric_word(uint32_t lane) { return lane + lane / register_dwords * register_dwords; }

// Takes render-target writes, and leaves their colours in the wave's rows.
class RenderCache final : public SharedFunction {
 public:
  RenderCache(const Parameters& parameters, const PixelThread& thread) : parameters_(parameters), thread_(thread) {}

  void receive(const Message& message, const AddressSpace& memory) override;
  // Whether a write has ended a thread since the last call.
  bool take_end() { return std::exchange(has_ended_, false); }

 private:
  void check(const Message& message, const RenderTargetMessage& write) const;

  const Parameters& parameters_;
  const PixelThread& thread_;
  bool has_ended_ = false;
};

class PixelInterpolator final : public SharedFunction {
 public:
  // A bit for each ir::input_row that it reads.
  static uint32_t input_rows();

  PixelInterpolator(const codegen::FragmentConstants& constants, const PixelThread& thread)
      : constants_(constants), thread_(thread) {}

  void receive(const Message& message, const AddressSpace& memory) override;

 private:
  std::array<float, 2> offset_of(const Message& message, const InterpolatorMessage& request, uint32_t lane) const;
  float plane_at(uint32_t row, uint32_t lane, std::array<float, 2> offset) const;

  const codegen::FragmentConstants& constants_;
  const PixelThread& thread_;
};

}  // namespace scoria::intel

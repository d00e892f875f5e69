#include "backend_intel/device/pixel_units.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

using ir::Interpolation;
using ir::SamplePlace;
using ir::input_row::weights;

float sixteenths(uint32_t offset) { return static_cast<float>(sign_extend(offset, 4)) / 16; }

}  // namespace

uint32_t PixelInterpolator::input_rows() {
  return 7U << ir::input_row::planes | 3U << weights(Interpolation::linear, SamplePlace::center) |
         3U << weights(Interpolation::linear, SamplePlace::centroid) |
         3U << weights(Interpolation::perspective, SamplePlace::centroid);
}

std::array<float, 2> PixelInterpolator::offset_of(const Message& message, const InterpolatorMessage& request,
                                                  uint32_t lane) const {
  if (request.place == InterpolatorPlace::shared_offset)
    return {sixteenths(request.data), sixteenths(request.data >> 4)};
  if (request.place == InterpolatorPlace::lane_offsets) {
    return {sixteenths(message.payload[lane]), sixteenths(message.payload[message.lanes + lane])};
  }
  const auto [x, y] = constants_.sample_positions[(request.data >> 4) % constants_.sample_positions.size()];
  return {x - 0.5F, y - 0.5F};
}

// The row is linear in the framebuffer, so its slopes are the differences across the quad.
float PixelInterpolator::plane_at(uint32_t row, uint32_t lane, std::array<float, 2> offset) const {
  const auto value = [&](uint32_t of) { return std::bit_cast<float>(thread_.input(row, of)); };
  const uint32_t corner = lane & ~3U;
  return value(lane) + offset[0] * (value(corner + 1) - value(corner)) +
         offset[1] * (value(corner + 2) - value(corner));
}

void PixelInterpolator::receive(const Message& message, const AddressSpace& /*memory*/) {
  const InterpolatorMessage request = known(InterpolatorMessage::decode(message.descriptor), "interpolator message");
  expect_lanes(message, request.lanes);
  if (has_header(message) || message.first_channel != 0) {
    broken(Rule::message, "this message has no header, and starts at the thread's first lane");
  }
  const unsigned pair = 2 * request.lanes / register_dwords;
  const unsigned sent = request.place == InterpolatorPlace::lane_offsets ? pair : 1;
  expect_registers(message.payload, "payload", sent, sent);
  expect_registers(message.response, "response", pair, pair);

  const Interpolation interpolation = request.is_linear ? Interpolation::linear : Interpolation::perspective;
  const auto weight = [&](uint32_t lane, uint32_t which) {
    if (request.place == InterpolatorPlace::centroid) {
      return std::bit_cast<float>(thread_.input(weights(interpolation, SamplePlace::centroid) + which, lane));
    }
    const std::array offset = offset_of(message, request, lane);
    if (request.is_linear) return plane_at(weights(interpolation, SamplePlace::center) + which, lane, offset);
    return plane_at(ir::input_row::planes + which, lane, offset) / plane_at(ir::input_row::planes + 2, lane, offset);
  };
  for (uint32_t rest = message.enabled & bit_mask(thread_.lanes()); rest != 0; rest &= rest - 1) {
    const uint32_t lane = std::countr_zero(rest);
    const std::array both = {weight(lane, 0), weight(lane, 1)};
    message.response[barycentric_word(lane)] = std::bit_cast<uint32_t>(both[0]);
    message.response[barycentric_word(lane) + register_dwords] = std::bit_cast<uint32_t>(both[1]);
  }
}

}  // namespace scoria::intel

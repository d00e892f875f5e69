#include "backend_intel/device/pixel_units.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

bool is_dual(ColorLayout layout) {
  return layout == ColorLayout::dual_source_low || layout == ColorLayout::dual_source_high;
}

}  // namespace

void RenderCache::check(const Message& message, const RenderTargetMessage& write) const {
  if (has_header(message)) broken(Rule::message, "the device takes this message only without a header");
  const unsigned lanes = is_dual(write.layout) || write.layout == ColorLayout::simd8 ? 8 : 16;
  expect_lanes(message, lanes);
  const unsigned first_channel = write.layout == ColorLayout::dual_source_high ? 8 : 0;
  const unsigned end = first_channel + lanes;
  if (message.first_channel != first_channel ||
      (is_dual(write.layout) ? end > parameters_.width : end != parameters_.width)) {
    broken(Rule::message, "its layout is not for these lanes of a thread of {}", parameters_.width);
  }
  const std::vector<uint32_t>& table = parameters_.binding_table;
  if (write.target >= table.size() || table[write.target] != render_target_handle) {
    broken(Rule::message, "the binding table has no render target at {}", write.target);
  }
  if (is_dual(write.layout) && write.target != 0) broken(Rule::message, "only target 0 takes two sources");
  if (message.end_of_thread && !write.is_last) broken(Rule::message, "it ends the thread, but is not marked as last");

  const bool has_stencil = (parameters_.outputs & pixel_output::stencil) != 0;
  if (has_stencil && lanes != 8) broken(Rule::message, "only a write of 8 lanes has stencil values");

  const unsigned channels = write.has_source0_alpha + ((parameters_.outputs & pixel_output::depth) != 0);
  const unsigned colors = write.layout == ColorLayout::simd16_replicated ? 1
                          : write.layout == ColorLayout::simd8           ? 4
                                                                         : 8;
  const unsigned length = channels * lanes / register_dwords + colors + has_stencil +
                          ((parameters_.outputs & pixel_output::sample_mask) != 0);
  expect_registers(message.payload, "payload", length, length);
  expect_registers(message.response, "response", 0, 0);
}

void RenderCache::receive(const Message& message, const AddressSpace& /*memory*/) {
  namespace row = ir::output_row;
  const RenderTargetMessage write =
      known(RenderTargetMessage::decode(message.descriptor, message.extended_descriptor), "render-target message");
  check(message, write);
  has_ended_ = message.end_of_thread;

  const uint32_t first = message.first_channel;
  const uint32_t enabled = message.enabled << first & bit_mask(thread_.lanes());
  const auto store = [&](uint32_t number, auto value_of_lane) {
    for (uint32_t rest = enabled; rest != 0; rest &= rest - 1) {
      const uint32_t lane = std::countr_zero(rest);
      thread_.output(number, lane) = value_of_lane(lane);
    }
  };
  const uint32_t* next = message.payload.data();
  const auto take_channel = [&](uint32_t number) {
    store(number, [&](uint32_t lane) { return next[lane - first]; });
    next += message.lanes;
  };

  if (write.has_source0_alpha) take_channel(row::coverage_alpha);
  if (parameters_.outputs & pixel_output::sample_mask) {
    store(row::sample_mask, [&](uint32_t lane) { return next[lane / 2] >> 16 * (lane % 2) & 0xffff; });
    next += register_dwords;
  }
  const bool is_replicated = write.layout == ColorLayout::simd16_replicated;
  for (uint32_t i = 0; i < 4; ++i) {
    const auto color = [&](uint32_t lane) { return next[is_replicated ? i : i * message.lanes + lane - first]; };
    if (!write.is_null) store(row::colors + 4 * write.target + i, color);
    if (i == 3 && write.target == 0 && !write.has_source0_alpha) store(row::coverage_alpha, color);
  }
  next += is_replicated ? register_dwords : 4 * message.lanes;
  for (uint32_t i = 0; is_dual(write.layout) && i < 4; ++i) take_channel(row::dual_source + i);
  if (parameters_.outputs & pixel_output::depth) take_channel(row::depth);
  if (parameters_.outputs & pixel_output::stencil) {
    store(row::stencil, [&](uint32_t lane) { return next[(lane - first) / 4] >> 8 * (lane % 4) & 0xff; });
  }
  if (write.is_last) store(row::alive, [](uint32_t) { return 1; });
}

}  // namespace scoria::intel

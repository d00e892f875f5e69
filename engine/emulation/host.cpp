#include "engine/emulation/host.h"

#include <algorithm>
#include <mutex>

#include "support/error.h"

namespace scoria::engine {

using namespace fixed_function;

namespace {

ViewState view_state_of(const codegen::Swizzles& swizzles) {
  const auto source = [&](size_t i) {
    if (swizzles[i] >= VK_COMPONENT_SWIZZLE_R) return static_cast<Swizzle>(swizzles[i] - VK_COMPONENT_SWIZZLE_R);
    return swizzles[i] == VK_COMPONENT_SWIZZLE_ONE ? Swizzle::one : Swizzle::zero;
  };
  return ViewState{.red = source(0), .green = source(1), .blue = source(2), .alpha = source(3)};
}

}  // namespace

EmulationHost::Lease EmulationHost::add_allocation(std::span<std::byte> memory) {
  const uint64_t end = reinterpret_cast<uintptr_t>(memory.data()) + memory.size();
  const std::scoped_lock lock(mutex_);
  allocations_.emplace(end, memory);
  return {this, [end](EmulationHost* host) {
            const std::scoped_lock removing(host->mutex_);
            host->allocations_.erase(end);
          }};
}

EmulationHost::Lease EmulationHost::add_border(const Color& color, uint32_t slots, uint32_t& slot) {
  const std::scoped_lock lock(mutex_);
  slot = std::ranges::find_if_not(borders_, &std::optional<Color>::has_value) - borders_.begin();
  if (slot == slots) fail(ErrorKind::over_limit, "maxCustomBorderColorSamplers, {}, are in use", slots);
  if (slot == borders_.size()) borders_.emplace_back();
  borders_[slot] = color;
  return {this, [slot](EmulationHost* host) {
            const std::scoped_lock removing(host->mutex_);
            host->borders_[slot].reset();
          }};
}

std::span<std::byte> EmulationHost::find_allocation(uint64_t address) const {
  const std::shared_lock lock(mutex_);
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.end() || address < next->first - next->second.size()) return {};
  return next->second;
}

std::shared_ptr<const codegen::TextureHeader> EmulationHost::make_view(const codegen::DecodedView& view) const {
  std::array<Surface, codegen::max_image_levels> levels;
  std::ranges::transform(view.levels, levels.begin(), [&](const codegen::DecodedView::Level& level) {
    return Surface{.address = level.address,
                   .format = view.format,
                   .width = level.width,
                   .height = level.height,
                   .layers = level.layers,
                   .samples = view.samples,
                   .row_pitch = level.row_pitch,
                   .layer_pitch = level.layer_pitch,
                   .sample_pitch = level.sample_pitch};
  });
  const auto texture =
      std::make_shared<TextureView>(unit_, std::span(levels).first(view.level_count), view_state_of(view.swizzles));

  const auto address = reinterpret_cast<uintptr_t>(texture->data.address);
  const std::span allocation = find_allocation(address);
  const size_t room = allocation.empty() ? 0 : allocation.data() + allocation.size() - texture->data.address;
  if (room < texture->data.size) {
    fail(ErrorKind::invalid_input, "the {} bytes of texels at {:#x} are outside every allocation", texture->data.size,
         address);
  }
  texture->state.is_padded = room - texture->data.size >= padding_bytes;
  return texture;
}

EmulationHost::Color EmulationHost::border_of(const codegen::SamplerDescription& sampler) const {
  if (!sampler.border_slot) return sampler.border;
  const uint32_t slot = *sampler.border_slot;
  const std::shared_lock lock(mutex_);
  if (slot >= borders_.size() || !borders_[slot]) {
    fail(ErrorKind::invalid_input, "border colour {} belongs to no live sampler", slot);
  }
  return *borders_[slot];
}

std::shared_ptr<const void> EmulationHost::make_sampler(const codegen::SamplerDescription& sampler) const {
  const SamplerState state = {.mag_filter = static_cast<Filter>(sampler.mag_filter),
                              .min_filter = static_cast<Filter>(sampler.min_filter),
                              .mip_filter = static_cast<MipFilter>(sampler.mip_filter),
                              .address_u = static_cast<AddressMode>(sampler.address_modes[0]),
                              .address_v = static_cast<AddressMode>(sampler.address_modes[1]),
                              .address_w = static_cast<AddressMode>(sampler.address_modes[2]),
                              .reduction = static_cast<Reduction>(sampler.reduction),
                              .comparison = static_cast<Comparison>(sampler.comparison),
                              .unnormalized = sampler.unnormalized};
  const SamplerData data = {sampler.lod_bias, sampler.min_lod, sampler.max_lod, sampler.anisotropy, border_of(sampler)};
  return std::make_shared<TextureSampler>(state, data);
}

}  // namespace scoria::engine

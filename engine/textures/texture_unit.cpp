#include "engine/textures/texture_unit.h"

#include <algorithm>
#include <bit>

#include "engine/routines.h"
#include "fixed_function/formats/format.h"
#include "fixed_function/sampling/routine.h"
#include "support/bits.h"

namespace scoria::engine {

using namespace fixed_function;

namespace {

// From its address to the end of its last texel.
uint32_t reach(const Surface& surface) {
  if (surface.width == 0) return 0;
  const Format& format = format_of(surface.format);
  return (surface.layers - 1) * surface.layer_pitch + (surface.samples - 1) * surface.sample_pitch +
         (divide_up(surface.height, format.block_side()) - 1) * surface.row_pitch +
         divide_up(surface.width, format.block_side()) * format.bytes;
}

}  // namespace

TextureSampler::TextureSampler(SamplerState full_state, const SamplerData& sampler_data)
    : state(full_state), data(sampler_data) {
  data.lod_bias = std::clamp(data.lod_bias, -max_lod_bias, max_lod_bias);
  data.anisotropy = std::min(max_anisotropy, std::max(1.0f, data.anisotropy));
  state.anisotropic = data.anisotropy > 1;
  if (data.max_lod <= 0) state.min_filter = state.mag_filter;
  if (data.min_lod > 0) state.mag_filter = state.min_filter;
  if (data.max_lod <= (state.mip_filter == MipFilter::nearest ? 0.5f : 0))
    state.mip_filter = MipFilter::first_level_only;
}

TextureView::TextureView(TextureUnit& owner, std::span<const Surface> levels, ViewState view_state)
    : TextureHeader{.access = TextureUnit::access,
                    .extent = {levels[0].width, levels[0].height, levels[0].layers},
                    .level_count = static_cast<uint32_t>(levels.size()),
                    .samples = levels[0].samples},
      unit(owner),
      state(view_state),
      data{.address = std::ranges::min(levels, {}, &Surface::address).address, .last_level = level_count - 1} {
  state.format = levels[0].format;
  state.has_mipmaps = levels.size() > 1;
  std::ranges::transform(levels, data.levels.begin(), [&](const Surface& level) {
    return LevelData{.offset = static_cast<uint32_t>(level.address - data.address),
                     .row_pitch = level.row_pitch,
                     .width = level.width,
                     .height = level.height,
                     .layer_pitch = level.layer_pitch,
                     .layers = level.layers,
                     .sample_pitch = level.sample_pitch,
                     .samples = level.samples};
  });
  for (size_t i = 0; i < levels.size(); ++i) data.size = std::max(data.size, data.levels[i].offset + reach(levels[i]));
  data.levels[level_count] = data.levels[data.last_level];
}

// NOLINTBEGIN(performance-no-int-to-ptr): generated code passes addresses as numbers.
void TextureUnit::access(uint64_t view_address, uint64_t sampler_address, uint64_t request, uint32_t* rows) noexcept {
  const auto& view = static_cast<const TextureView&>(*reinterpret_cast<const codegen::TextureHeader*>(view_address));
  const auto* sampler = reinterpret_cast<const TextureSampler*>(sampler_address);
  const Identity identity = {std::bit_cast<uint64_t>(view.state), request,
                             sampler ? std::bit_cast<uint32_t>(sampler->state) : no_sampler};
  const Routine* routine = view.unit.find(identity);
  if (!routine) [[unlikely]]
    routine = view.unit.compile(identity);
  if (routine) [[likely]] {
    const TextureCall call = {&view.data, sampler ? &sampler->data : nullptr, rows};
    return (*routine)(&call);
  }
  const uint32_t lanes = std::bit_cast<codegen::TextureRequest>(request).lanes;
  std::fill_n(rows + lanes, ir::max_components * lanes, 0);
}
// NOLINTEND(performance-no-int-to-ptr)

inline std::atomic<const TextureUnit::Entry*>& TextureUnit::bucket(const Identity& identity) {
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  const uint64_t merged = identity.request + std::rotl(identity.view, 17) + (uint64_t{identity.sampler} << 28);
  return buckets_[merged * golden_ratio >> (64 - bucket_bits)];
}

inline const Routine* TextureUnit::find(const Identity& identity) {
  const Entry* entry = bucket(identity).load(std::memory_order_acquire);
  while (entry && entry->identity != identity) entry = entry->next;
  return entry ? entry->routine : nullptr;
}

const Routine* TextureUnit::compile(const Identity identity) noexcept try {
  const auto request = std::bit_cast<codegen::TextureRequest>(identity.request);
  if (has_failed_ || (identity.sampler == no_sampler && request.operation.uses_sampler())) return nullptr;
  const TextureKey key = normalize({.view = std::bit_cast<ViewState>(identity.view),
                                    .sampler = std::bit_cast<SamplerState>(identity.sampler),
                                    .operation = request.operation,
                                    .caller_lanes = request.lanes,
                                    .components = request.components,
                                    .atomic_op = request.atomic_op});
  const Routine& routine = routines_.get("texture access", generate_texture_routine, key, routine_lanes(key));
  const std::scoped_lock lock(mutex_);
  if (!find(identity)) bucket(identity) = &entries_.emplace_front(Entry{identity, &routine, bucket(identity)});
  return &routine;
} catch (const std::exception& failure) {
  has_failed_ = true;
  on_failure_(failure.what());
  return nullptr;
}

}  // namespace scoria::engine

// The bytes of Gen12's SAMPLER_STATE, written and read back.
#pragma once

#include <array>
#include <cstdint>

#include "codegen/descriptions.h"

namespace scoria::intel {

using SamplerState = std::array<uint32_t, 4>;

inline constexpr uint32_t border_color_slots = 4096;

SamplerState encode_sampler(const codegen::SamplerDescription& sampler);
// Throws Error for what the sampler does not model.
codegen::SamplerDescription decode_sampler(const SamplerState& words);

}  // namespace scoria::intel

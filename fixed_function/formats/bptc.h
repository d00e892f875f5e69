// Decodes one texel of a BC6H or BC7 block, as the Khronos Data Format Specification's chapter on BPTC describes.
#pragma once

#include <array>
#include <cstdint>

namespace scoria::fixed_function {

using BptcBlock = std::array<uint32_t, 4>;

// `texel` is 4 * y + x. These give R8G8B8A8, and the half floats R16G16B16. A reserved mode gives zeros.
uint32_t decode_bc7(const BptcBlock& block, uint32_t texel);
uint64_t decode_bc6h(const BptcBlock& block, uint32_t texel, bool is_signed);

}  // namespace scoria::fixed_function

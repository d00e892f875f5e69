// What a texture routine knows of a view and a sampler. Their states choose its code; it reads their data as it runs.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace scoria::fixed_function {

enum class Swizzle : uint32_t { red, green, blue, alpha, zero, one };

inline constexpr uint32_t padding_bytes = 16;

struct ViewState {
  VkFormat format = VK_FORMAT_UNDEFINED;  // Of one aspect.
  Swizzle red : 4 = Swizzle::red;
  Swizzle green : 4 = Swizzle::green;
  Swizzle blue : 4 = Swizzle::blue;
  Swizzle alpha : 4 = Swizzle::alpha;
  uint32_t has_mipmaps : 1 = 0;
  uint32_t is_padded : 1 = 0;  // Whether padding_bytes may be read after the last texel.
  uint32_t unused : 14 = 0;

  std::array<Swizzle, 4> swizzle() const { return {red, green, blue, alpha}; }
};

// These have Vulkan's numbers.
enum class Filter : uint32_t { nearest, linear };
enum class AddressMode : uint32_t { repeat, mirrored_repeat, clamp_to_edge, clamp_to_border, mirror_clamp_to_edge };
enum class Reduction : uint32_t { average, min, max };
enum class Comparison : uint32_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

enum class MipFilter : uint32_t { nearest, linear, first_level_only };

struct SamplerState {
  Filter mag_filter : 1 = Filter::nearest;
  Filter min_filter : 1 = Filter::nearest;
  MipFilter mip_filter : 2 = MipFilter::nearest;
  AddressMode address_u : 3 = AddressMode::repeat;
  AddressMode address_v : 3 = AddressMode::repeat;
  AddressMode address_w : 3 = AddressMode::repeat;
  Reduction reduction : 2 = Reduction::average;
  Comparison comparison : 3 = Comparison::never;
  uint32_t unnormalized : 1 = 0;
  uint32_t anisotropic : 1 = 0;
  uint32_t unused : 12 = 0;

  std::array<AddressMode, 3> address_modes() const { return {address_u, address_v, address_w}; }
};

// Generated code reads each run of four words at once.
struct LevelData {
  uint32_t offset = 0;  // From ViewData::address. It and the pitches are in bytes.
  uint32_t row_pitch = 0;
  uint32_t width = 0;
  uint32_t height = 0;

  uint32_t layer_pitch = 0;
  uint32_t layers = 0;  // Or the depth.
  uint32_t sample_pitch = 0;
  uint32_t samples = 0;
};

inline constexpr uint32_t max_view_levels = 16;

// A texel buffer is an image of one row.
struct ViewData {
  std::byte* address = nullptr;
  uint32_t size = 0;  // Up to the end of the texels.
  uint32_t last_level = 0;
  std::array<LevelData, max_view_levels> levels = {};  // The last is there twice.
};

inline constexpr float max_lod_bias = 15;
inline constexpr float max_anisotropy = 16;

struct SamplerData {
  float lod_bias = 0;
  float min_lod = 0;
  float max_lod = 0;
  float anisotropy = 1;
  std::array<uint32_t, 4> border = {};  // Integers, or the bits of floats.
};

// A routine's ir::Op::call_data.
struct TextureCall {
  const ViewData* view;
  const SamplerData* sampler;
  uint32_t* rows;  // Those of an ir::HostFunction.
};

}  // namespace scoria::fixed_function

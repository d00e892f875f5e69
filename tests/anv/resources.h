// What every test shader may use: push constants, a uniform buffer, a storage buffer, five textures and
// a storage image.
//
// The interpreter has no textures, so these have no texels. An access gives a weighted sum of all its operands, which
// tells them apart better than filtering would. reference.cpp has the same sum in GLSL. The storage image's texels are
// the storage buffer's last 64 words, in rows of 8.
#pragma once

#include <array>
#include <random>
#include <string_view>
#include <vector>

#include "backend_intel/abi.h"
#include "codegen/emulation.h"

namespace scoria::anv_test {

inline constexpr std::string_view buffer_declarations = R"(
layout(push_constant) uniform Push { mat4 matrix; vec4 v[3]; uvec4 n; } push;
layout(binding = 0) uniform Uniforms { mat4 matrix; uvec4 n; vec4 v[251]; } uniforms;
layout(binding = 1) buffer Storage { uint words[256]; } storage;
)";
inline constexpr uint32_t push_words = 32, uniform_words = 1024, storage_words = 256;
inline constexpr uint32_t uniform_binding = 0, storage_binding = 1, first_texture_binding = 2;

struct TextureKind {
  std::string_view declaration;
  VkImageViewType type;
  uint32_t width;  // It identifies the texture.
  uint32_t height;
  uint32_t depth;
  uint32_t layers;
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

  bool is_storage() const { return format == VK_FORMAT_R32_UINT; }
};

inline constexpr uint32_t texture_levels = 3;
inline constexpr TextureKind texture_kinds[] = {
    {"sampler2D plane", VK_IMAGE_VIEW_TYPE_2D, 16, 8, 1, 1},
    {"sampler2DArray layers", VK_IMAGE_VIEW_TYPE_2D_ARRAY, 20, 8, 1, 5},
    {"samplerCube cube", VK_IMAGE_VIEW_TYPE_CUBE, 24, 24, 1, 6},
    {"sampler3D volume", VK_IMAGE_VIEW_TYPE_3D, 28, 8, 4, 1},
    {"sampler2DShadow shadow", VK_IMAGE_VIEW_TYPE_2D, 32, 8, 1, 1, VK_FORMAT_D32_SFLOAT},
    {"layout(r32ui) uimage2D board", VK_IMAGE_VIEW_TYPE_2D, 8, 8, 1, 1, VK_FORMAT_R32_UINT},
};

constexpr uint32_t handle_of(uint32_t binding) { return binding * intel::texture_descriptor_bytes; }

// Random contents for them all, and their descriptors on the Intel device.
class Resources final : public codegen::EmulationHost {
 public:
  Resources();
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;

  // The bits of a float from -2 to 2, or an integer below 100.
  uint32_t random_word(bool is_float = true);
  codegen::DispatchState state();

  std::span<std::byte> find_allocation(uint64_t address) const override;
  std::shared_ptr<const codegen::TextureHeader> make_view(const codegen::DecodedView& view) const override;
  std::shared_ptr<const void> make_sampler(const codegen::SamplerDescription& sampler) const override;

  std::vector<uint32_t> push;
  std::vector<uint32_t> uniforms;
  std::vector<uint32_t> storage;

 private:
  std::mt19937 random_{1};
  alignas(64) std::array<std::byte, handle_of(first_texture_binding + std::size(texture_kinds))> table_ = {};
};

}  // namespace scoria::anv_test

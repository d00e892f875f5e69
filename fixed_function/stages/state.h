// The state that is compiled into a graphics pipeline's two functions.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <vector>

#include "fixed_function/stages/abi.h"

namespace scoria::fixed_function {

struct VertexAttribute {
  uint32_t location = 0;
  uint32_t binding = 0;
  VkFormat format = VK_FORMAT_UNDEFINED;
  uint32_t offset = 0;
  uint32_t per_instance = 0;
  uint32_t divisor = 1;  // How many instances share an element. With 0, all do.

  bool operator==(const VertexAttribute&) const = default;
};

struct VertexState {
  std::vector<VertexAttribute> attributes;  // Sorted by location.
  uint32_t is_dynamic = 0;                  // It then has none.
  // Whether an attribute that is not wholly in its buffer is all zeros. Otherwise only the parts outside are.
  uint32_t is_robust = 0;

  bool operator==(const VertexState&) const = default;
};

struct BlendEquation {
  VkBlendFactor source = VK_BLEND_FACTOR_ONE;
  VkBlendFactor destination = VK_BLEND_FACTOR_ZERO;
  VkBlendOp op = VK_BLEND_OP_ADD;

  bool is_advanced() const { return op >= VK_BLEND_OP_ZERO_EXT && op <= VK_BLEND_OP_BLUE_EXT; }
  bool operator==(const BlendEquation&) const = default;
};

// What an advanced operation has in place of factors.
struct AdvancedBlend {
  uint32_t source_is_premultiplied = 1;
  uint32_t destination_is_premultiplied = 1;
  VkBlendOverlapEXT overlap = VK_BLEND_OVERLAP_UNCORRELATED_EXT;

  bool operator==(const AdvancedBlend&) const = default;
};

// Without blending, both equations are as they start.
struct ColorState {
  uint32_t attachment = 0;  // Its number in the rendering, and in FragmentCall::targets.
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkColorComponentFlags write_mask = 0;
  BlendEquation color;
  BlendEquation alpha;
  AdvancedBlend advanced = {};

  bool blends() const { return color != BlendEquation() || alpha != BlendEquation(); }
  bool operator==(const ColorState&) const = default;
};

// In place of an operation: the code takes it from FragmentCall::logic_op.
inline constexpr VkLogicOp dynamic_logic_op = VK_LOGIC_OP_MAX_ENUM;

struct FragmentState {
  // The attachments that are written, in order. After compaction, the shader's location i goes to colors[i].
  std::vector<ColorState> colors;
  VkLogicOp logic_op = VK_LOGIC_OP_COPY;  // COPY also stands for none.
  uint32_t samples = 1;                   // 1 or 4.
  uint32_t sample_shading = 0;
  uint32_t alpha_to_coverage = 0;
  uint32_t alpha_to_one = 0;
  uint32_t smooth_lines = 0;  // Their coverage scales the alpha of attachment 0.

  bool operator==(const FragmentState&) const = default;
};

}  // namespace scoria::fixed_function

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

  bool operator==(const VertexAttribute&) const = default;
};

struct VertexState {
  std::vector<VertexAttribute> attributes;  // Sorted by location.

  bool operator==(const VertexState&) const = default;
};

struct BlendEquation {
  VkBlendFactor source = VK_BLEND_FACTOR_ONE;
  VkBlendFactor destination = VK_BLEND_FACTOR_ZERO;
  VkBlendOp op = VK_BLEND_OP_ADD;

  bool operator==(const BlendEquation&) const = default;
};

// Without blending, both equations are as they start.
struct ColorState {
  uint32_t attachment = 0;  // Its number in the rendering, and in FragmentCall::targets.
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkColorComponentFlags write_mask = 0;
  BlendEquation color;
  BlendEquation alpha;

  bool blends() const { return color != BlendEquation() || alpha != BlendEquation(); }
  bool operator==(const ColorState&) const = default;
};

struct FragmentState {
  // The attachments that are written, in order. After compaction, the shader's location i goes to colors[i].
  std::vector<ColorState> colors;
  VkLogicOp logic_op = VK_LOGIC_OP_COPY;  // COPY also stands for none.
  uint32_t samples = 1;                   // 1 or 4.
  uint32_t sample_shading = 0;
  uint32_t alpha_to_coverage = 0;
  uint32_t alpha_to_one = 0;

  bool operator==(const FragmentState&) const = default;
};

}  // namespace scoria::fixed_function

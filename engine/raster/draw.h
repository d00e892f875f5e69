// What the rasterizer is told: where to render, and each draw with all its state.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "codegen/executable.h"
#include "fixed_function/stages/abi.h"
#include "fixed_function/surface.h"

namespace scoria::engine {

inline constexpr uint32_t max_framebuffer_side = 16384;
inline constexpr uint32_t subpixel_bits = 8;
inline constexpr float max_point_size = 1024;
inline constexpr float max_line_width = 256;
inline constexpr uint32_t max_viewports = 16;

// A surface with no address is an absent attachment. Depth is D16_UNORM, X8_D24_UNORM_PACK32 or D32_SFLOAT, and
// stencil is S8_UINT.
struct RenderTarget {
  static constexpr uint32_t depth = fixed_function::max_color_attachments;
  static constexpr uint32_t stencil = depth + 1;

  std::array<fixed_function::Surface, stencil + 1> attachments;
  VkRect2D area = {};  // Inside every attachment.
  uint32_t layers = 1;
  uint32_t view_mask = 0;  // If not 0, each draw and clear is done for each view, in the layer of that number.
};

struct GraphicsCode {
  const codegen::Executable* vertex = nullptr;
  // Each of these three is null unless the interface has its stage.
  const codegen::Executable* control = nullptr;
  const codegen::Executable* evaluation = nullptr;
  const codegen::Executable* geometry = nullptr;
  const codegen::Executable* fragment = nullptr;  // Null if fragments are only tested.
  fixed_function::StageInterface interface;
};

struct DepthBias {
  float constant = 0;
  float clamp = 0;
  float slope = 0;
};

// A VkStencilOpState in a quarter of the bytes.
struct StencilState {
  StencilState() = default;
  StencilState(const VkStencilOpState& face)
      : on_fail(face.failOp),
        on_pass(face.passOp),
        on_depth_fail(face.depthFailOp),
        compare(face.compareOp),
        compare_mask(face.compareMask),
        write_mask(face.writeMask),
        reference(face.reference) {}

  uint8_t on_fail = VK_STENCIL_OP_KEEP;
  uint8_t on_pass = VK_STENCIL_OP_KEEP;
  uint8_t on_depth_fail = VK_STENCIL_OP_KEEP;
  uint8_t compare = VK_COMPARE_OP_NEVER;
  uint8_t compare_mask = 0;
  uint8_t write_mask = 0;
  uint8_t reference = 0;
};

enum class LineMode : uint8_t { rectangular, bresenham, smooth };

struct LineStipple {
  bool is_solid() const { return pattern == UINT16_MAX; }

  uint16_t factor = 1;
  uint16_t pattern = UINT16_MAX;
};

// All but the first. Those that were not given are empty.
using MoreViewports = std::array<VkViewport, max_viewports - 1>;
using MoreScissors = std::array<VkRect2D, max_viewports - 1>;

struct VertexInput;

// Static and dynamic state alike. What is turned off has the value that it starts with here.
struct RasterState {
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  bool primitive_restart = false;
  bool provokes_last = false;  // The provoking vertex still comes first in a primitive, so a line starts with its end.
  bool domain_starts_below = false;  // The origin of the tessellation domain is at its lower left.
  uint8_t patch_corners = 0;
  uint8_t rasterized_stream = 0;
  bool discards_primitives = false;
  bool clamps_depth = false;         // To the viewport's range.
  bool clips_depth = true;           // To the near and far planes.
  bool near_is_minus_one = false;    // In place of 0, as in OpenGL.
  bool has_any_depth_range = false;  // A floating-point depth may lie outside [0, 1].
  LineMode line_mode = LineMode::rectangular;
  LineStipple stipple;
  const VertexInput* vertex_input = nullptr;  // Only if it is dynamic.
  const MoreViewports* more_viewports = nullptr;
  const MoreScissors* more_scissors = nullptr;
  VkViewport viewport = {};
  VkRect2D scissor = {};
  VkPolygonMode polygon_mode = VK_POLYGON_MODE_FILL;
  VkCullModeFlags cull_mode = VK_CULL_MODE_NONE;
  VkFrontFace front_face = VK_FRONT_FACE_COUNTER_CLOCKWISE;
  float line_width = 1;
  DepthBias depth_bias;
  uint32_t samples = 1;
  uint32_t sample_mask = ~0U;

  float min_depth_bound = 0;
  float max_depth_bound = 1;
  VkCompareOp depth_compare = VK_COMPARE_OP_ALWAYS;
  bool tests_depth_bounds = false;
  bool writes_depth = false;
  bool tests_stencil = false;
  StencilState front_stencil;
  StencilState back_stencil;
  bool orders_attachment_reads = false;  // A fragment must see what all those before it at its place have written.
  uint8_t logic_op = VK_LOGIC_OP_COPY;   // Only if it is dynamic.
  uint8_t written_colors = UINT8_MAX;    // A bit for each attachment.
  std::array<float, 4> blend_constants = {};
  // Those that the code is made for. Neither they nor the samples may be more than an attachment has.
  std::array<uint8_t, fixed_function::max_color_attachments> texel_bytes = {};
};

struct IndexBuffer {
  std::span<const std::byte> bytes;  // An index past their end is 0.
  uint32_t index_bytes = 0;          // 1, 2 or 4. 0 for a draw with no indices.
};

// The counts of one draw. Without indices, `first` is the first vertex and `vertex_offset` is 0.
struct DrawRange {
  uint32_t count = 0;
  uint32_t instance_count = 0;
  uint32_t first = 0;
  int32_t vertex_offset = 0;
  uint32_t first_instance = 0;
};

// Vulkan's indirect commands, indexed or not as the draw is.
struct IndirectDraws {
  const std::byte* commands = nullptr;
  const std::byte* count = nullptr;  // If set, a word that limits `max_count`.
  uint32_t max_count = 0;
  uint32_t stride = 0;
  // If set, the one command is a transform feedback counter, which gives only the count: a vertex for each stride past
  // this many bytes.
  std::optional<uint32_t> counter_offset = {};
};

// Null where there is none. No buffer is as long as 4 GiB, and a counter is a word that holds an offset into its
// buffer.
using FeedbackBuffers = std::array<std::span<std::byte>, ir::max_capture_buffers>;
using FeedbackCounters = std::array<std::byte*, ir::max_capture_buffers>;

// What it points to lasts as long as its command list, and draws share what has not changed between them.
struct Draw {
  const GraphicsCode* code = nullptr;
  const RasterState* state = nullptr;
  const codegen::DispatchState* resources = nullptr;
  const fixed_function::VertexBuffer* vertex_buffers = nullptr;  // For every binding that the code reads.
  IndexBuffer indices;
  DrawRange range;
  const IndirectDraws* indirect = nullptr;  // If set, it replaces `range`.
};

// Of one attachment, by a load operation or a command. It is cut to the render area.
struct ClearAttachment {
  uint32_t attachment = 0;  // An index into RenderTarget::attachments.
  VkClearValue value = {};
  VkClearRect rect = {};        // With a view mask, its layers are ignored.
  bool is_conditional = false;  // Conditional rendering does not apply to a load operation.
};

}  // namespace scoria::engine

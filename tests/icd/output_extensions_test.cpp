#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

struct AdvancedCase {
  VkBlendOp op;
  Vec4 expected;
  VkBlendOverlapEXT overlap = VK_BLEND_OVERLAP_UNCORRELATED_EXT;
  bool is_premultiplied = true;
};

// The straight colours are (1, 0.5, 0) and (0.25, 0.5, 1), and both alphas are 0.5. So three quarters of the pixel have
// one colour, the other, or their mix, and the first two add up to (0.3125, 0.25, 0.25).
constexpr Vec4 mixed(float red, float green, float blue) {
  return {0.3125F + red / 4, 0.25F + green / 4, 0.25F + blue / 4, 0.75F};
}

constexpr AdvancedCase advanced_cases[] = {
    {VK_BLEND_OP_MULTIPLY_EXT, mixed(0.25F, 0.25F, 0)},
    {VK_BLEND_OP_SCREEN_EXT, mixed(1, 0.75F, 1)},
    {VK_BLEND_OP_OVERLAY_EXT, mixed(0.5F, 0.5F, 1)},
    {VK_BLEND_OP_HARDLIGHT_EXT, mixed(1, 0.5F, 0)},
    {VK_BLEND_OP_SOFTLIGHT_EXT, mixed(0.5F, 0.5F, 1)},
    {VK_BLEND_OP_COLORDODGE_EXT, mixed(1, 1, 1)},
    {VK_BLEND_OP_COLORBURN_EXT, mixed(0.25F, 0, 1)},
    {VK_BLEND_OP_VIVIDLIGHT_EXT, mixed(1, 0.5F, 0)},
    {VK_BLEND_OP_EXCLUSION_EXT, mixed(0.75F, 0.5F, 1)},
    {VK_BLEND_OP_HSL_COLOR_EXT, mixed(0.48F + 0.405F * 0.48F / 0.595F, 0.48F - 0.095F * 0.48F / 0.595F, 0)},
    {VK_BLEND_OP_HSL_HUE_EXT, mixed(0.78375F, 0.40875F, 0.03375F)},
    {VK_BLEND_OP_SRC_ATOP_EXT, {0.3125F, 0.25F, 0.25F, 0.5F}},
    {VK_BLEND_OP_SRC_OVER_EXT, {0.5F, 0.25F, 0, 0.5F}, VK_BLEND_OVERLAP_CONJOINT_EXT},
    {VK_BLEND_OP_SRC_OVER_EXT, {0.625F, 0.5F, 0.5F, 1}, VK_BLEND_OVERLAP_DISJOINT_EXT},
    {VK_BLEND_OP_XOR_EXT, {0.3125F, 0.25F, 0.25F, 0.5F}, VK_BLEND_OVERLAP_UNCORRELATED_EXT, false},
    {VK_BLEND_OP_PLUS_EXT, {0.3125F, 0.25F, 0.25F, 1}, VK_BLEND_OVERLAP_UNCORRELATED_EXT, false},
    {VK_BLEND_OP_MINUS_CLAMPED_EXT, {0, 0, 0.5F, 0}},
    {VK_BLEND_OP_CONTRAST_EXT, {0.1875F, 0.25F, 0.125F, 0.5F}},
    {VK_BLEND_OP_RED_EXT, {0.5F, 0.25F, 0.5F, 0.5F}},
};

TEST_CASE("advanced blend operations weigh the parts of a pixel by both alphas") {
  on_every_device({.extensions = {VK_EXT_BLEND_OPERATION_ADVANCED_EXTENSION_NAME}}, [](TestDevice& device) {
    for (const AdvancedCase& each : advanced_cases) {
      const VkPipelineColorBlendAdvancedStateCreateInfoEXT advanced = {
          VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_ADVANCED_STATE_CREATE_INFO_EXT, nullptr, each.is_premultiplied,
          each.is_premultiplied, each.overlap};
      const Canvas canvas(device, {.width = 1, .height = 1, .clear_color = {{0.125F, 0.25F, 0.5F, 0.5F}}});
      canvas.draw(
          {.fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(0.5, 0.25, 0, 0.5); }",
           .state = {.blends = {blend(VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ZERO, each.op)}, .blend_next = &advanced}});
      INFO("operation ", each.op - VK_BLEND_OP_ZERO_EXT, " gives ", canvas.pixel(0, 0));
      CHECK(near(canvas.pixel(0, 0), each.expected));
    }
  });
}

TEST_CASE("a hard mix of a quarter with three quarters is 1, although a byte holds those as a little less") {
  on_every_device({.extensions = {VK_EXT_BLEND_OPERATION_ADVANCED_EXTENSION_NAME}}, [](TestDevice& device) {
    const Canvas canvas(device, {.colors = {VK_FORMAT_R8G8B8A8_UNORM}, .clear_color = {{0.75F, 0.745F, 0.8F, 1}}});
    canvas.draw({.fragment = "layout(location = 0) out vec4 color; void main() { color = vec4(vec3(0.25), 1); }",
                 .state = {.blends = {blend(VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ZERO, VK_BLEND_OP_HARDMIX_EXT)}}});
    CHECK(canvas.pixel(0, 0) == Vec4{1, 0, 1, 1});
  });
}

TEST_CASE("a pixel blends with both its sources, although its neighbour is discarded") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.width = 4, .height = 1});
    canvas.draw({.fragment = R"(layout(location = 0, index = 0) out vec4 color;
                                layout(location = 0, index = 1) out vec4 factor;
                                void main() {
                                  if (abs(gl_FragCoord.x - 2) < 1) discard;
                                  color = vec4(2);
                                  factor = vec4(gl_FragCoord.x);
                                })",
                 .state = {.blends = {blend(VK_BLEND_FACTOR_SRC1_COLOR, VK_BLEND_FACTOR_ZERO)}}});
    CHECK(canvas.digits() == art("1..7"));
  });
}

TEST_CASE("a dynamic logic operation follows its truth table") {
  VkPhysicalDeviceExtendedDynamicState2FeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT};
  on_every_device(
      {.extensions = {VK_EXT_EXTENDED_DYNAMIC_STATE_2_EXTENSION_NAME}, .features = &features}, [](TestDevice& device) {
        const Canvas canvas(
            device, {.width = 16, .height = 1, .colors = {VK_FORMAT_R8_UINT}, .clear_color = {.uint32 = {0x55}}});
        canvas.draw({.fragment = "layout(location = 0) out uint bits; void main() { bits = 0x33; }",
                     .state = {.logic_op = VK_LOGIC_OP_COPY,
                               .dynamic = {VK_DYNAMIC_STATE_LOGIC_OP_EXT, VK_DYNAMIC_STATE_SCISSOR}},
                     .record = [](Commands& commands) {
                       for (int op = VK_LOGIC_OP_CLEAR; op <= VK_LOGIC_OP_SET; ++op) {
                         const VkRect2D pixel = {{op, 0}, {1, 1}};
                         vkCmdSetScissor(commands.handle(), 0, 1, &pixel);
                         vkCmdSetLogicOpEXT(commands.handle(), static_cast<VkLogicOp>(op));
                         commands.draw(3);
                       }
                     }});
        const std::vector<uint8_t> results = canvas.color().read<uint8_t>();
        for (int op = VK_LOGIC_OP_CLEAR; op <= VK_LOGIC_OP_SET; ++op) CHECK(results[op] == 0x11 * op);
      });
}

TEST_CASE("the writes to each colour attachment can be switched off, by the pipeline or by a command") {
  VkPhysicalDeviceColorWriteEnableFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COLOR_WRITE_ENABLE_FEATURES_EXT};
  on_every_device({.extensions = {VK_EXT_COLOR_WRITE_ENABLE_EXTENSION_NAME}, .features = &features},
                  [](TestDevice& device) {
                    const std::array<VkBool32, 3> switches = {VK_TRUE, VK_FALSE, VK_TRUE};
                    const VkPipelineColorWriteCreateInfoEXT writes = {
                        VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT, nullptr, 2, switches.data()};
                    const Canvas canvas(device, {.colors = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32_SFLOAT}});
                    Drawing drawing = {.fragment = R"(layout(location = 0) out float colors[2];
                                      layout(push_constant) uniform Value { uint value; };
                                      void main() { colors[0] = colors[1] = value; })",
                                       .push_constants = {1},
                                       .state = {.blend_next = &writes}};
                    canvas.draw(drawing);
                    CHECK(canvas.pixel(0, 0, 1).x == 0);
                    drawing.push_constants = {2};
                    drawing.state.dynamic = {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT};
                    drawing.record = [&](Commands& commands) {
                      vkCmdSetColorWriteEnableEXT(commands.handle(), 2, &switches[1]);
                      commands.draw(3);
                    };
                    canvas.draw(drawing);
                    CHECK(canvas.pixel(0, 0, 0).x == 1);
                    CHECK(canvas.pixel(0, 0, 1).x == 2);
                  });
}

TEST_CASE("a shader's stencil value is compared and written in place of the reference") {
  on_every_device({.extensions = {VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME}}, [](TestDevice& device) {
    for (const std::string also : {"", "gl_FragDepth = 0.25;"}) {
      const Canvas canvas(
          device,
          {.width = 6, .height = 2, .depth_stencil = VK_FORMAT_D32_SFLOAT_S8_UINT, .clear_depth_stencil = {1, 2}});
      const VkStencilOpState stencil = {.failOp = VK_STENCIL_OP_INCREMENT_AND_CLAMP,
                                        .passOp = VK_STENCIL_OP_REPLACE,
                                        .compareOp = VK_COMPARE_OP_GREATER,
                                        .compareMask = 0xf,
                                        .writeMask = 0xff,
                                        .reference = 9};
      canvas.draw({.fragment = R"(#extension GL_ARB_shader_stencil_export : require
                                  layout(location = 0) out vec4 color;
                                  void main() {
                                    gl_FragStencilRefARB = 0x180 + int(gl_FragCoord.x) + int(gl_FragCoord.y);
                                    color = vec4(1);)" +
                               also + "}",
                   .state = {.stencil = stencil}});
      CHECK(canvas.coverage() == art("...### ..####"));
      CHECK(canvas.stencils() == std::vector<uint8_t>{3, 3, 3, 0x83, 0x84, 0x85, 3, 3, 0x83, 0x84, 0x85, 0x86});
    }
  });
}

TEST_CASE("in rasterization order, a fragment reads what those before it in the same draw have written") {
  VkPhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT features = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_FEATURES_EXT};
  on_every_device(
      {.extensions = {VK_EXT_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXTENSION_NAME}, .features = &features},
      [](TestDevice& device) {
        const Canvas canvas(device, {.width = 2, .height = 2, .colors = {VK_FORMAT_R32_UINT}});
        const VkAttachmentDescription attachment = {.format = VK_FORMAT_R32_UINT,
                                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                                    .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                    .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
        const VkAttachmentReference both = {0, VK_IMAGE_LAYOUT_GENERAL};
        const VkSubpassDescription subpass = {
            VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT,
            VK_PIPELINE_BIND_POINT_GRAPHICS,
            1,
            &both,
            1,
            &both};
        const auto pass =
            device.create(vkCreateRenderPass, vkDestroyRenderPass,
                          {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass});
        VkImageView view = canvas.color().view();
        const auto framebuffer =
            device.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                          {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 1, &view, 2, 2, 1});
        const VkRect2D area = canvas.rendering().area;
        const GraphicsPipeline pipeline(
            device, vertex_glsl(R"(
        layout(location = 0) flat out uint digit;
        void main() {
          gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1);
          digit = gl_InstanceIndex + 1;
        })"),
            fragment_glsl(R"(
        layout(input_attachment_index = 0, binding = 0) uniform usubpassInput before;
        layout(location = 0) flat in uint digit;
        layout(location = 0) out uint number;
        void main() { number = subpassLoad(before).x * 10 + digit; })"),
            {.bindings = {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
             .viewport = viewport_of(area),
             .scissor = area,
             .color_formats = {VK_FORMAT_R32_UINT},
             .render_pass = pass,
             .blend_flags = VK_PIPELINE_COLOR_BLEND_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_ACCESS_BIT_EXT});

        Commands commands(device);
        const VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, framebuffer,
                                             area};
        vkCmdBeginRenderPass(commands.handle(), &begin, VK_SUBPASS_CONTENTS_INLINE);
        commands.bind(pipeline, {{view, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT}}).draw(3, 7);
        vkCmdEndRenderPass(commands.handle());
        commands.run();
        CHECK(canvas.color().read<uint32_t>() == Words(4, 1234567));
      });
}

}  // namespace
}  // namespace scoria::driver_test

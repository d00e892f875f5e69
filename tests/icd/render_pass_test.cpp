// Dynamic rendering, render passes and secondary command buffers.
#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkDescriptorType input_attachment = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
constexpr VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_LOAD;
constexpr VkAttachmentLoadOp clear = VK_ATTACHMENT_LOAD_OP_CLEAR;
constexpr VkRect2D one_pixel = {{}, {1, 1}};

// Draws 3 vertices over everything, at the depth that is pushed.
constexpr std::string_view cover = R"(
  layout(push_constant) uniform P { float pushed; };
  void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, pushed, 1); })";

constexpr std::string_view write_one = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }";

constexpr std::string_view input_times_ten_plus_one = R"(
  layout(input_attachment_index = 0, binding = 0) uniform usubpassInput source;
  layout(location = 0) out uint result;
  void main() { result = subpassLoad(source).r * 10 + 1; })";

VkClearValue red(float value) { return {.color = {.float32 = {value}}}; }

GraphicsPipeline covering(const Device& device, std::string_view fragment, GraphicsOptions options) {
  options.push_constant_size = sizeof(float);
  return {device, vertex_glsl(cover), fragment_glsl(fragment), options};
}

// An image of one pixel in each layer.
Image holding(const Device& device, const Words& layers) {
  Image image(device, {.format = VK_FORMAT_R32_UINT,
                       .layers = static_cast<uint32_t>(layers.size()),
                       .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                                VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  image.upload(layers);
  return image;
}

struct Step {
  uint32_t input = VK_ATTACHMENT_UNUSED;
  uint32_t output = VK_ATTACHMENT_UNUSED;
  uint32_t view_mask = 0;
  uint32_t draws = 0;  // With a barrier between them.
};

// Runs a render pass of the first version over an imageless framebuffer. Attachment i is cleared to i + 1, if at all.
void run_subpasses(const Device& device, const std::vector<const Image*>& images,
                   const std::vector<VkAttachmentLoadOp>& loads, const std::vector<Step>& steps) {
  const VkFormat format = VK_FORMAT_R32_UINT;
  const uint32_t count = images.size();
  std::vector<VkAttachmentDescription> attachments;
  std::vector<VkFramebufferAttachmentImageInfo> shapes;
  std::vector<Owned<VkImageView>> own_views;
  std::vector<VkImageView> views;
  std::vector<VkClearValue> values;
  for (uint32_t i = 0; i < count; ++i) {
    attachments.push_back({.format = format,
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .loadOp = loads[i],
                           .initialLayout = general,
                           .finalLayout = general});
    shapes.push_back({VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO, nullptr, 0, images[i]->options().usage, 1, 1,
                      images[i]->options().layers, 1, &format});
    views.push_back(own_views.emplace_back(images[i]->create_view({.layers = images[i]->options().layers})));
    values.push_back({.color = {.uint32 = {i + 1}}});
  }

  const VkMemoryBarrier written = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                   VK_ACCESS_INPUT_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
  const VkPipelineStageFlags output_stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkPipelineStageFlags later_stages = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | output_stage;
  std::vector<std::array<VkAttachmentReference, 2>> references(steps.size());
  std::vector<VkSubpassDescription> subpasses;
  std::vector<VkSubpassDependency> dependencies;
  Words masks;
  for (uint32_t i = 0; i < steps.size(); ++i) {
    references[i] = {{{steps[i].input, general}, {steps[i].output, general}}};
    subpasses.push_back({0, VK_PIPELINE_BIND_POINT_GRAPHICS, 1, &references[i][0], 1, &references[i][1]});
    masks.push_back(steps[i].view_mask);
    for (uint32_t earlier = 0; earlier < i + (steps[i].draws > 1); ++earlier) {
      dependencies.push_back({earlier, i, output_stage, later_stages, written.srcAccessMask, written.dstAccessMask,
                              VK_DEPENDENCY_BY_REGION_BIT});
    }
  }
  const VkRenderPassMultiviewCreateInfo multiview = {VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr,
                                                     static_cast<uint32_t>(masks.size()), masks.data()};
  const auto pass = device.create(
      vkCreateRenderPass, vkDestroyRenderPass,
      {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, &multiview, 0, count, attachments.data(), multiview.subpassCount,
       subpasses.data(), static_cast<uint32_t>(dependencies.size()), dependencies.data()});
  const VkFramebufferAttachmentsCreateInfo imageless = {VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO, nullptr,
                                                        count, shapes.data()};
  const auto framebuffer = device.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                                         {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, &imageless,
                                          VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT, pass, count, nullptr, 1, 1, 1});

  const VkRenderPassAttachmentBeginInfo given = {VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO, nullptr, count,
                                                 views.data()};
  const VkRenderPassBeginInfo begin = {
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, &given, pass, framebuffer, one_pixel, count, values.data()};
  std::vector<GraphicsPipeline> pipelines;
  Commands commands(device);
  vkCmdBeginRenderPass(commands.handle(), &begin, VK_SUBPASS_CONTENTS_INLINE);
  for (uint32_t i = 0; i < steps.size(); ++i) {
    if (i > 0) vkCmdNextSubpass(commands.handle(), VK_SUBPASS_CONTENTS_INLINE);
    if (steps[i].draws == 0) continue;
    pipelines.push_back(covering(device, input_times_ten_plus_one,
                                 {.bindings = {input_attachment},
                                  .viewport = viewport_of(one_pixel),
                                  .scissor = one_pixel,
                                  .color_formats = {format},
                                  .render_pass = pass,
                                  .subpass = i}));
    commands.bind(pipelines.back(), {{views[steps[i].input], input_attachment}}).push(0.0F).draw(3);
    for (uint32_t draw = 1; draw < steps[i].draws; ++draw) {
      vkCmdPipelineBarrier(commands.handle(), output_stage, later_stages, VK_DEPENDENCY_BY_REGION_BIT, 1, &written, 0,
                           nullptr, 0, nullptr);
      commands.draw(3);
    }
  }
  vkCmdEndRenderPass(commands.handle());
  commands.run();
}

VkRenderingAttachmentInfo resolving(const Image& image, const Image& resolved, VkResolveModeFlagBits mode,
                                    VkClearValue value) {
  return {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          nullptr,
          image.view(),
          general,
          mode,
          resolved.view(),
          general,
          clear,
          VK_ATTACHMENT_STORE_OP_STORE,
          value};
}

}  // namespace

TEST_CASE("a load operation clears the render area, in the layers or the views that are rendered") {
  on_every_device([](TestDevice& device) {
    for (const bool render_pass : {false, true}) {
      for (const uint32_t view_mask : {0, 5}) {
        CAPTURE(render_pass);
        const Canvas canvas(device, {.height = 1, .layers = 3, .clear_color = {{1}}});
        Rendering rendering = canvas.rendering();
        rendering.area = {{1, 0}, {2, 1}};
        rendering.layers = view_mask ? 1 : 2;
        rendering.view_mask = view_mask;
        rendering.colors[0].clear = red(7);
        const RenderPass pass(device, rendering);
        Commands commands(device);
        (render_pass ? commands.begin(pass) : commands.begin(rendering)).end().run();
        CHECK(canvas.digits() == art(view_mask ? "1771 1111 1771" : "1771 1771 1111"));
      }
    }
  });
}

TEST_CASE("a resolve writes only the render area and the views that are rendered") {
  on_every_device([](TestDevice& device) {
    for (const bool render_pass : {false, true}) {
      CAPTURE(render_pass);
      const Canvas samples(device, {.height = 1, .samples = VK_SAMPLE_COUNT_4_BIT, .layers = 3, .clear_color = {{5}}});
      const Canvas resolved(device, {.height = 1, .layers = 3, .clear_color = {{1}}});
      const Rendering rendering = {.colors = {{.image = &samples.color(), .resolve = &resolved.color()}},
                                   .area = {{1, 0}, {2, 1}},
                                   .view_mask = 5};
      const RenderPass pass(device, rendering);
      Commands commands(device);
      (render_pass ? commands.begin(pass) : commands.begin(rendering)).end().run();
      CHECK(resolved.digits() == art("1551 1111 1551"));
    }
  });
}

TEST_CASE("a rendering that is suspended and resumed is cleared once and resolved at its end") {
  on_every_device([](TestDevice& device) {
    const Canvas samples(device, {.width = 1, .height = 1, .samples = VK_SAMPLE_COUNT_4_BIT});
    const Canvas resolved(device, {.width = 1, .height = 1});
    GraphicsOptions options = {.viewport = viewport_of(one_pixel),
                               .scissor = one_pixel,
                               .sample_mask = 3,
                               .blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)}};
    options.render_to(samples.rendering());
    const GraphicsPipeline add_one = covering(device, write_one, options);
    const auto color = resolving(samples.color(), resolved.color(), VK_RESOLVE_MODE_AVERAGE_BIT, red(4));

    Commands commands(device);
    for (const VkRenderingFlags flags : {VK_RENDERING_SUSPENDING_BIT, VK_RENDERING_RESUMING_BIT}) {
      const VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, flags, one_pixel, 1, 0, 1, &color};
      vkCmdBeginRendering(commands.handle(), &info);
      commands.bind(add_one).push(0.0F).draw(3).end();
    }
    commands.run();
    CHECK(resolved.digits() == art("5"));
  });
}

TEST_CASE("depth and stencil are resolved each in its own mode") {
  struct Case {
    VkResolveModeFlagBits depth_mode, stencil_mode;
    float depth;
    uint8_t stencil;
  };
  static constexpr Case cases[] = {{VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, VK_RESOLVE_MODE_MAX_BIT, 0.25F, 9},
                                   {VK_RESOLVE_MODE_AVERAGE_BIT, VK_RESOLVE_MODE_MIN_BIT, 0.375F, 2},
                                   {VK_RESOLVE_MODE_MAX_BIT, VK_RESOLVE_MODE_NONE, 0.75F, 0},
                                   {VK_RESOLVE_MODE_NONE, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, 1, 9}};
  on_every_device([](TestDevice& device) {
    CanvasOptions shape = {.width = 1, .height = 1, .colors = {}, .depth_stencil = VK_FORMAT_D32_SFLOAT_S8_UINT};
    CanvasOptions multisampled = shape;
    multisampled.samples = VK_SAMPLE_COUNT_4_BIT;
    const Canvas samples(device, multisampled);
    GraphicsOptions options = {
        .viewport = viewport_of(one_pixel),
        .scissor = one_pixel,
        .sample_mask = 4,
        .depth_test = VK_COMPARE_OP_ALWAYS,
        .stencil = {
            {.passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 255, .reference = 2}}};
    options.render_to(samples.rendering());
    const GraphicsPipeline third_sample = covering(device, "", options);

    for (const Case& each : cases) {
      const Canvas resolved(device, shape);
      const VkClearValue value = {.depthStencil = {0.25F, 9}};
      const auto depth = resolving(samples.depth_stencil(), resolved.depth_stencil(), each.depth_mode, value);
      const auto stencil = resolving(samples.depth_stencil(), resolved.depth_stencil(), each.stencil_mode, value);
      const VkRenderingInfo info = {
          VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, one_pixel, 1, 0, 0, nullptr, &depth, &stencil};
      Commands commands(device);
      vkCmdBeginRendering(commands.handle(), &info);
      commands.bind(third_sample).push(0.75F).draw(3).end().run();
      CHECK(resolved.depths()[0] == each.depth);
      CHECK(resolved.stencils()[0] == each.stencil);
    }
  });
}

TEST_CASE("a rendering with no attachments shades its render area") {
  on_every_device([](TestDevice& device) {
    const Buffer count = device.zeroed_words(1);
    const Canvas canvas(device, {.width = 5, .height = 3, .colors = {}});
    canvas.draw({.fragment = "layout(binding = 0) buffer B { uint count; }; void main() { atomicAdd(count, 1); }",
                 .descriptors = {count}});
    CHECK(words_of(count) == Words{15});
  });
}

TEST_CASE("an attachment is cleared at its first use, and never if no subpass uses it") {
  on_every_device([](TestDevice& device) {
    const Image a = holding(device, {9});
    const Image b = holding(device, {9});
    const Image unused = holding(device, {9});
    run_subpasses(
        device, {&a, &b, &unused}, {clear, clear, clear},
        {{.output = 0}, {.input = 0, .output = 1, .draws = 1}, {.input = 1, .output = 0, .draws = 1}, {.output = 1}});
    CHECK(a.read<uint32_t>() == Words{111});
    CHECK(b.read<uint32_t>() == Words{11});
    CHECK(unused.read<uint32_t>() == Words{9});
  });
}

TEST_CASE("under multiview each view is cleared at its own first use, and reads its own layer") {
  on_every_device([](TestDevice& device) {
    const Image input = holding(device, {4, 5, 6, 7});
    const Image output = holding(device, {9, 9, 9, 9});
    run_subpasses(device, {&input, &output}, {load, clear},
                  {{.input = 0, .output = 1, .view_mask = 0b0110, .draws = 1}, {.output = 1, .view_mask = 0b0011}});
    CHECK(output.read<uint32_t>() == Words{2, 51, 61, 9});
  });
}

TEST_CASE("a barrier in a subpass lets a draw read what the one before it wrote") {
  on_every_device([](TestDevice& device) {
    const Image image = holding(device, {7});
    run_subpasses(device, {&image}, {load}, {{.input = 0, .output = 0, .draws = 3}});
    CHECK(image.read<uint32_t>() == Words{7111});
  });
}

TEST_CASE("a shader reads the depth from before its own fragment's write") {
  on_every_device([](TestDevice& device) {
    const Image color(device, {.format = VK_FORMAT_R32_SFLOAT,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    const Image depth(device,
                      {.format = VK_FORMAT_D32_SFLOAT,
                       .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                                VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    depth.upload(std::vector{0.75F});
    const auto loaded = [](const Image& image) {
      return VkAttachmentDescription{.format = image.options().format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .initialLayout = general,
                                     .finalLayout = general};
    };
    const std::array attachments = {loaded(color), loaded(depth)};
    const std::array<VkAttachmentReference, 2> uses = {{{0, general}, {1, general}}};
    const VkSubpassDescription subpass = {0,       VK_PIPELINE_BIND_POINT_GRAPHICS, 1, &uses[1], 1, &uses[0], nullptr,
                                          &uses[1]};
    const auto pass =
        device.create(vkCreateRenderPass, vkDestroyRenderPass,
                      {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2, attachments.data(), 1, &subpass});
    const std::array views = {color.view(), depth.view()};
    const auto framebuffer =
        device.create(vkCreateFramebuffer, vkDestroyFramebuffer,
                      {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 2, views.data(), 1, 1, 1});
    const GraphicsPipeline pipeline = covering(device, R"(
      layout(input_attachment_index = 0, binding = 0) uniform subpassInput depth;
      layout(location = 0) out float result;
      void main() { result = subpassLoad(depth).r; })",
                                               {.bindings = {input_attachment},
                                                .viewport = viewport_of(one_pixel),
                                                .scissor = one_pixel,
                                                .depth_test = VK_COMPARE_OP_LESS,
                                                .color_formats = {VK_FORMAT_R32_SFLOAT},
                                                .render_pass = pass});

    const VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, framebuffer,
                                         one_pixel};
    Commands commands(device);
    vkCmdBeginRenderPass(commands.handle(), &begin, VK_SUBPASS_CONTENTS_INLINE);
    commands.bind(pipeline, {{depth.view(), input_attachment}}).push(0.25F).draw(3);
    vkCmdEndRenderPass(commands.handle());
    commands.run();
    CHECK(color.read<float>() == std::vector{0.75F});
    CHECK(depth.read<float>() == std::vector{0.25F});
  });
}

TEST_CASE("a secondary command buffer clears, draws and is counted in the rendering that runs it") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.height = 1, .clear_color = {{2}}});
    const RenderPass pass(device, canvas.rendering());
    const VkRect2D right = {{1, 0}, {3, 1}};
    GraphicsOptions options = {.viewport = viewport_of(right),
                               .scissor = right,
                               .blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)},
                               .render_pass = pass.handle()};
    options.render_to(canvas.rendering());
    const GraphicsPipeline add_one = covering(device, write_one, options);

    const auto pool =
        device.create(vkCreateCommandPool, vkDestroyCommandPool, {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    const VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                                    VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    VkCommandBuffer secondary = VK_NULL_HANDLE;
    REQUIRE(vkAllocateCommandBuffers(device.handle(), &allocation, &secondary) == VK_SUCCESS);
    const VkCommandBufferInheritanceInfo inherited = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                      .renderPass = pass.handle(),
                                                      .occlusionQueryEnable = VK_TRUE,
                                                      .queryFlags = VK_QUERY_CONTROL_PRECISE_BIT};
    const VkCommandBufferBeginInfo begin = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
        VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT | VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &inherited};
    REQUIRE(vkBeginCommandBuffer(secondary, &begin) == VK_SUCCESS);
    const VkClearAttachment cleared = {VK_IMAGE_ASPECT_COLOR_BIT, 0, red(7)};
    const VkClearRect left = {{{0, 0}, {2, 1}}, 0, 1};
    const float depth = 0;
    vkCmdClearAttachments(secondary, 1, &cleared, 1, &left);
    vkCmdBindPipeline(secondary, VK_PIPELINE_BIND_POINT_GRAPHICS, add_one.pipeline());
    vkCmdPushConstants(secondary, add_one.layout(), add_one.stages(), 0, sizeof depth, &depth);
    vkCmdDraw(secondary, 3, 1, 0, 0);
    REQUIRE(vkEndCommandBuffer(secondary) == VK_SUCCESS);

    const auto queries =
        device.create(vkCreateQueryPool, vkDestroyQueryPool,
                      {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_OCCLUSION, 1});
    const VkRenderPassBeginInfo pass_begin = pass.begin_info();
    const std::array twice = {secondary, secondary};
    Commands commands(device);
    vkCmdResetQueryPool(commands.handle(), queries, 0, 1);
    vkCmdBeginQuery(commands.handle(), queries, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    vkCmdBeginRenderPass(commands.handle(), &pass_begin, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    vkCmdExecuteCommands(commands.handle(), twice.size(), twice.data());
    vkCmdEndRenderPass(commands.handle());
    vkCmdEndQuery(commands.handle(), queries, 0);
    commands.run();

    CHECK(canvas.digits() == art("7844"));
    uint32_t passed = 0;
    CHECK(vkGetQueryPoolResults(device.handle(), queries, 0, 1, sizeof passed, &passed, 0, 0) == VK_SUCCESS);
    CHECK(passed == 6);
  });
}

TEST_CASE("a render area is cut to its attachments, and layers that they lack are refused") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Canvas canvas(device, {.height = 2});
    Rendering rendering = canvas.rendering();
    rendering.area = {{2, 1}, {5000, 5000}};
    rendering.colors[0].clear = red(7);
    Commands(device).begin(rendering).end().run();
    CHECK(canvas.digits() == art(".... ..77"));

    rendering.view_mask = 4;
    CHECK_THROWS_AS(Commands(device).begin(rendering).end().run(), VulkanError);
    device.instance.expect_message("the rendering reaches 3 layers, but an attachment has 1");
  });
}

TEST_CASE("a pipeline with more samples or larger texels than an attachment is refused") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Canvas canvas(device, {.colors = {VK_FORMAT_R8_UNORM}});
    const auto refuses = [&](const GraphicsOptions& state, std::string_view cause) {
      const GraphicsPipeline pipeline(device, vertex_glsl("void main() { gl_Position = vec4(1); }"),
                                      fragment_glsl(Drawing().fragment), state);
      CHECK_THROWS_AS(Commands(device).begin(canvas.rendering()).bind(pipeline).draw(3).end().run(), VulkanError);
      device.instance.expect_message(cause);
    };
    refuses({.samples = VK_SAMPLE_COUNT_4_BIT, .color_formats = {VK_FORMAT_R8_UNORM}},
            "the pipeline renders 4 samples, but an attachment has 1");
    refuses({.color_formats = {VK_FORMAT_R8G8B8A8_UNORM}},
            "the pipeline's format for attachment 0 has 4 bytes, but the image's has 1");
  });
}

}  // namespace scoria::driver_test

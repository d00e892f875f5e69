// What a draw takes from its pipeline and from the commands before it, and the queries that measure it.
#include <algorithm>
#include <tuple>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

using Cmd = VkCommandBuffer;
using Options = GraphicsOptions;

constexpr VkStencilFaceFlags both_faces = VK_STENCIL_FACE_FRONT_AND_BACK;
constexpr VkViewport small_viewport = {0, 0, 2, 3, 0, 1};
constexpr VkRect2D small_scissor = {{1, 1}, {2, 2}};
constexpr std::array<float, 4> other_constants = {2, 3, 4, 5};

// One change of state, as a pipeline fixes it and as a command sets it.
struct Change {
  VkDynamicState state;
  void (*fix)(Options&);
  void (*set)(Cmd);
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
};

const Change changes[] = {
    {VK_DYNAMIC_STATE_VIEWPORT, [](Options& o) { o.viewport = small_viewport; },
     [](Cmd c) { vkCmdSetViewport(c, 0, 1, &small_viewport); }},
    {VK_DYNAMIC_STATE_SCISSOR, [](Options& o) { o.scissor = small_scissor; },
     [](Cmd c) { vkCmdSetScissor(c, 0, 1, &small_scissor); }},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, [](Options& o) { o.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST; },
     [](Cmd c) { vkCmdSetPrimitiveTopology(c, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST); }},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, [](Options& o) { o.rasterizer_discard = true; },
     [](Cmd c) { vkCmdSetRasterizerDiscardEnable(c, true); }},
    {VK_DYNAMIC_STATE_CULL_MODE, [](Options& o) { o.cull_mode = VK_CULL_MODE_FRONT_BIT; },
     [](Cmd c) { vkCmdSetCullMode(c, VK_CULL_MODE_FRONT_BIT); }},
    {VK_DYNAMIC_STATE_FRONT_FACE, [](Options& o) { o.front_face = VK_FRONT_FACE_CLOCKWISE; },
     [](Cmd c) { vkCmdSetFrontFace(c, VK_FRONT_FACE_CLOCKWISE); }},
    {VK_DYNAMIC_STATE_LINE_WIDTH, [](Options& o) { o.line_width = 4; }, [](Cmd c) { vkCmdSetLineWidth(c, 4); },
     VK_PRIMITIVE_TOPOLOGY_LINE_STRIP},
    {VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, [](Options& o) { o.depth_bias.reset(); },
     [](Cmd c) { vkCmdSetDepthBiasEnable(c, false); }},
    {VK_DYNAMIC_STATE_DEPTH_BIAS,
     [](Options& o) {
       o.depth_bias = {1e6, 0.01F, 2};
     },
     [](Cmd c) { vkCmdSetDepthBias(c, 1e6, 0.01F, 2); }},
    {VK_DYNAMIC_STATE_DEPTH_BOUNDS,
     [](Options& o) {
       o.depth_bounds = {{0, 0.25F}};
     },
     [](Cmd c) { vkCmdSetDepthBounds(c, 0, 0.25F); }},
    {VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE, [](Options& o) { o.depth_test.reset(); },
     [](Cmd c) { vkCmdSetDepthTestEnable(c, false); }},
    {VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE, [](Options& o) { o.depth_write = false; },
     [](Cmd c) { vkCmdSetDepthWriteEnable(c, false); }},
    {VK_DYNAMIC_STATE_DEPTH_COMPARE_OP, [](Options& o) { o.depth_test = VK_COMPARE_OP_GREATER; },
     [](Cmd c) { vkCmdSetDepthCompareOp(c, VK_COMPARE_OP_GREATER); }},
    {VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE, [](Options& o) { o.stencil.reset(); },
     [](Cmd c) { vkCmdSetStencilTestEnable(c, false); }},
    {VK_DYNAMIC_STATE_STENCIL_OP, [](Options& o) { o.stencil.value().depthFailOp = VK_STENCIL_OP_INVERT; },
     [](Cmd c) {
       vkCmdSetStencilOp(c, both_faces, VK_STENCIL_OP_KEEP, VK_STENCIL_OP_REPLACE, VK_STENCIL_OP_INVERT,
                         VK_COMPARE_OP_GREATER);
     }},
    {VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK, [](Options& o) { o.stencil.value().compareMask = 0; },
     [](Cmd c) { vkCmdSetStencilCompareMask(c, both_faces, 0); }},
    {VK_DYNAMIC_STATE_STENCIL_WRITE_MASK, [](Options& o) { o.stencil.value().writeMask = 1; },
     [](Cmd c) { vkCmdSetStencilWriteMask(c, both_faces, 1); }},
    {VK_DYNAMIC_STATE_STENCIL_REFERENCE, [](Options& o) { o.stencil.value().reference = 9; },
     [](Cmd c) {
       vkCmdSetStencilReference(c, VK_STENCIL_FACE_FRONT_BIT, 9);
       vkCmdSetStencilReference(c, VK_STENCIL_FACE_BACK_BIT, 1);
     }},
    {VK_DYNAMIC_STATE_BLEND_CONSTANTS, [](Options& o) { o.blend_constants = other_constants; },
     [](Cmd c) { vkCmdSetBlendConstants(c, other_constants.data()); }},
};

// Every one of the changes shows in this scene: a square that faces front, half of it behind what is there.
auto draw_scene(const Device& device, const Change& change, bool fixed, bool dynamic) {
  const Canvas canvas(device, {.depth_stencil = VK_FORMAT_D32_SFLOAT_S8_UINT, .clear_depth_stencil = {0.5F, 0}});
  Drawing drawing = {.positions = {canvas.at(0, 0, 0), canvas.at(0, 4, 0), canvas.at(4, 0, 1), canvas.at(4, 4, 1)},
                     .state = {.topology = change.topology,
                               .cull_mode = VK_CULL_MODE_BACK_BIT,
                               .depth_bias = {{.constant = 1000}},
                               .depth_test = VK_COMPARE_OP_LESS,
                               .depth_bounds = {{0, 1}},
                               .stencil = {{VK_STENCIL_OP_KEEP, VK_STENCIL_OP_REPLACE, VK_STENCIL_OP_KEEP,
                                            VK_COMPARE_OP_GREATER, 255, 255, 7}},
                               .blends = {blend(VK_BLEND_FACTOR_CONSTANT_COLOR, VK_BLEND_FACTOR_ZERO)},
                               .blend_constants = {1, 1, 1, 1}}};
  if (fixed) change.fix(drawing.state);
  if (dynamic) {
    drawing.state.dynamic = {change.state};
    drawing.record = [&](Commands& commands) {
      change.set(commands.handle());
      commands.draw(4);
    };
  }
  canvas.draw(drawing);
  return std::tuple(canvas.pixels(), canvas.depths(), canvas.stencils());
}

// Each vertex adds 1 to the pixel of a row of 8 that `x` names.
Drawing tally(std::string_view x, std::function<void(Commands&)> record, std::string_view declarations = "") {
  return {.positions = {},
          .vertex = std::string(declarations) + "void main() { gl_PointSize = 1; gl_Position = vec4((" +
                    std::string(x) + " + 0.5) / 4 - 1, 0, 0, 1); }",
          .state = {.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                    .blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)}},
          .record = std::move(record)};
}

std::string row_after(const Device& device, const Drawing& drawing) {
  const Canvas canvas(device, {.width = 8, .height = 1});
  canvas.draw(drawing);
  return canvas.digits();
}

Owned<VkQueryPool> make_queries(const Device& device, VkQueryType type, uint32_t count) {
  auto pool = device.create(vkCreateQueryPool, vkDestroyQueryPool,
                            {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, type, count});
  vkResetQueryPool(device.handle(), pool, 0, count);
  return pool;
}

}  // namespace

TEST_CASE("each dynamic state does what the same static state does") {
  on_every_device([](TestDevice& device) {
    for (const Change& change : changes) {
      CAPTURE(change.state);
      const auto expected = draw_scene(device, change, true, false);
      CHECK(draw_scene(device, change, false, false) != expected);
      CHECK(draw_scene(device, change, false, true) == expected);
    }
  });
}

TEST_CASE("a pipeline's static state gives way to what is set for the next pipeline") {
  on_every_device([](TestDevice& device) {
    const Canvas canvas(device, {.height = 1});
    const Drawing drawing;
    Options options = {.vertex_bindings = {{0, sizeof(Vec4)}},
                       .attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT}},
                       .blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)}};
    options.render_to(canvas.rendering());
    const GraphicsPipeline dynamic(device, vertex_glsl(drawing.vertex), fragment_glsl(drawing.fragment), options);
    options.scissor = {{0, 0}, {1, 1}};
    const GraphicsPipeline fixed(device, vertex_glsl(drawing.vertex), fragment_glsl(drawing.fragment), options);
    const Buffer vertices = Buffer::holding(device, drawing.positions);
    const VkRect2D last = {{3, 0}, {1, 1}};

    Commands commands(device);
    commands.begin(canvas.rendering()).bind_vertices(vertices).bind(dynamic).draw(3).bind(fixed).draw(3, 4);
    vkCmdSetScissor(commands.handle(), 0, 1, &last);
    commands.bind(dynamic).draw(3).end().run();
    CHECK(canvas.digits() == art("5112"));
  });
}

TEST_CASE("each draw keeps the push constants, vertex buffers and strides of its time") {
  on_every_device([](TestDevice& device) {
    const Buffer places = Buffer::holding(device, std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7});
    const auto bind = [&](Commands& commands, VkDeviceSize first, VkDeviceSize step) -> Commands& {
      VkBuffer buffer = places.handle();
      const VkDeviceSize offset = first * sizeof(float);
      const VkDeviceSize stride = step * sizeof(float);
      vkCmdBindVertexBuffers2(commands.handle(), 3, 1, &buffer, &offset, nullptr, &stride);
      return commands;
    };
    Drawing drawing = tally(
        "place + shift",
        [&](Commands& commands) {
          bind(commands, 0, 1).draw(2).draw(1).push(2.0F).draw(2);
          bind(commands, 2, 1).draw(2);
          bind(commands, 2, 3).draw(2);
        },
        "layout(location = 0) in float place; layout(push_constant) uniform P { float shift; };");
    drawing.push_constants = {0};
    drawing.state.vertex_bindings = {{3, 20}};
    drawing.state.attributes = {{0, 3, VK_FORMAT_R32_SFLOAT}};
    drawing.state.dynamic = {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE};
    CHECK(row_after(device, drawing) == art("211121.1"));
  });
}

TEST_CASE("indices have 8, 16 or 32 bits, and begin at the offset of their binding") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const std::pair<VkIndexType, Words> types[] = {{VK_INDEX_TYPE_UINT8_EXT, {0, 0x050200}},
                                                   {VK_INDEX_TYPE_UINT16, {0, 0x20000, 5}},
                                                   {VK_INDEX_TYPE_UINT32, {0, 0, 2, 5}}};
    for (const auto& type : types) {
      const Buffer indices = device.holding(type.second);
      const Drawing drawing = tally("gl_VertexIndex", [&](Commands& commands) {
        vkCmdBindIndexBuffer(commands.handle(), indices.handle(), 4, type.first);
        commands.draw_indexed(2, 1, 1, -1);
      });
      CHECK(row_after(device, drawing) == art(".1..1..."));
    }
  });
}

TEST_CASE("indirect draws take their counts from buffers when they run") {
  on_every_device([](TestDevice& device) {
    // Each record serves both kinds. Its fourth word is the first instance or the vertex offset.
    const Buffer records = device.holding({9, 1, 1, 0, 0, 0, 9, 1, 2, 1, 1, 0, 9, 2, 3, 2, 0, 0});
    const Buffer counts = device.holding({2, 99});
    const Buffer indices = device.holding({1, 2, 3, 4});
    constexpr uint32_t stride = 6 * sizeof(uint32_t);
    VkBuffer from = records.handle();
    const auto row = [&](const std::function<void(Cmd)>& draw) {
      return row_after(device, tally("gl_VertexIndex + gl_DrawID",
                                     [&](Commands& commands) { draw(commands.bind_indices(indices).handle()); }));
    };
    CHECK(row([&](Cmd c) { vkCmdDrawIndirect(c, from, 4, 3, stride); }) == art("1.2.33.."));
    CHECK(row([&](Cmd c) { vkCmdDrawIndexedIndirect(c, from, 4, 3, stride); }) == art(".1..233."));
    CHECK(row([&](Cmd c) { vkCmdDrawIndirectCount(c, from, 4, counts.handle(), 0, 3, stride); }) == art("1.2....."));
    CHECK(row([&](Cmd c) { vkCmdDrawIndexedIndirectCount(c, from, 4, counts.handle(), 4, 1, stride); }) ==
          art(".1......"));
  });
}

TEST_CASE("occlusion queries count samples, one query for each view") {
  on_every_device([](TestDevice& device) {
    const auto pool = make_queries(device, VK_QUERY_TYPE_OCCLUSION, 5);
    const Canvas canvas(device, {.samples = VK_SAMPLE_COUNT_4_BIT, .layers = 3, .view_mask = 5});
    canvas.draw({.state = {.sample_mask = 7}, .record = [&](Commands& commands) {
                   for (const uint32_t query : {0, 2}) {
                     commands.draw(3);
                     vkCmdBeginQuery(commands.handle(), pool, query, VK_QUERY_CONTROL_PRECISE_BIT);
                     commands.draw(3, query + 1);
                     vkCmdEndQuery(commands.handle(), pool, query);
                   }
                 }});

    // The last query was never begun.
    constexpr VkQueryResultFlags flags = VK_QUERY_RESULT_WITH_AVAILABILITY_BIT;
    Words results(10, 77);
    CHECK(vkGetQueryPoolResults(device.handle(), pool, 0, 5, 40, results.data(), 8, flags) == VK_NOT_READY);
    CHECK(results == Words{96, 1, 0, 1, 288, 1, 0, 1, 77, 0});

    const Buffer copy = device.holding(Words(4, 77));
    Commands commands(device);
    vkCmdResetQueryPool(commands.handle(), pool, 3, 1);
    vkCmdCopyQueryPoolResults(commands.handle(), pool, 2, 2, copy.handle(), 0, 8, flags | VK_QUERY_RESULT_PARTIAL_BIT);
    commands.run();
    CHECK(words_of(copy) == Words{288, 1, 0, 0});
  });
}

TEST_CASE("timestamps round and inside a rendering are in order, one for each view") {
  on_every_device([](TestDevice& device) {
    const auto pool = make_queries(device, VK_QUERY_TYPE_TIMESTAMP, 4);
    const Canvas canvas(device, {.layers = 2, .view_mask = 3});
    Commands commands(device);
    const auto stamp = [&](uint32_t query) -> Commands& {
      vkCmdWriteTimestamp(commands.handle(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, query);
      return commands;
    };
    stamp(0).begin(canvas.rendering());
    stamp(1).end();
    stamp(3).run();

    std::array<uint64_t, 4> times = {};
    CHECK(vkGetQueryPoolResults(device.handle(), pool, 0, 4, sizeof times, times.data(), 8, VK_QUERY_RESULT_64_BIT) ==
          VK_SUCCESS);
    CHECK(std::ranges::is_sorted(times));
    CHECK(times.front() < times.back());
  });
}

TEST_CASE("a pipeline's pointers are not followed where their state is dynamic or has no effect") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const auto wild = []<typename T>(const T*& pointer) { pointer = reinterpret_cast<const T*>(alignof(T)); };
    const auto layout =
        device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout, {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO});
    const ShaderStage shader(device, vertex_glsl("void main() { gl_Position = vec4(0); }"), {});
    const VkPipelineShaderStageCreateInfo stage = shader.info(VK_SHADER_STAGE_VERTEX_BIT, "main");
    const VkPipelineVertexInputStateCreateInfo input = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineRasterizationStateCreateInfo raster = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .stageCount = 1,
                                         .pStages = &stage,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pRasterizationState = &raster,
                                         .layout = layout};
    const auto create = [&] {
      VkPipeline pipeline = VK_NULL_HANDLE;
      const VkResult result = vkCreateGraphicsPipelines(device.handle(), nullptr, 1, &info, nullptr, &pipeline);
      vkDestroyPipeline(device.handle(), pipeline, nullptr);
      return result;
    };

    raster.rasterizerDiscardEnable = VK_TRUE;
    wild(info.pTessellationState);
    wild(info.pViewportState);
    wild(info.pMultisampleState);
    wild(info.pDepthStencilState);
    wild(info.pColorBlendState);
    CHECK(create() == VK_SUCCESS);

    // It now rasterizes, but to no attachment.
    const std::array states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
    const VkPipelineDynamicStateCreateInfo dynamic = {VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                      states.size(), states.data()};
    const VkPipelineMultisampleStateCreateInfo multisample = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                              nullptr, 0, VK_SAMPLE_COUNT_1_BIT};
    VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1};
    wild(viewport.pViewports);
    wild(viewport.pScissors);
    raster.rasterizerDiscardEnable = VK_FALSE;
    info.pViewportState = &viewport;
    info.pMultisampleState = &multisample;
    info.pDynamicState = &dynamic;
    CHECK(create() == VK_SUCCESS);
  });
}

}  // namespace scoria::driver_test

// Graphics pipelines that are linked from libraries.
#include <array>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

constexpr VkGraphicsPipelineLibraryFlagsEXT input = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT geometry = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT shading = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
constexpr VkGraphicsPipelineLibraryFlagsEXT output = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;

constexpr std::string_view vertex_source = R"(
  layout(location = 0) in vec4 position;
  layout(location = 0) out float shade;
  layout(constant_id = 0) const float factor = 1;
  void main() { gl_Position = position; shade = factor; })";
constexpr std::string_view fragment_source = R"(
  layout(location = 0) in float shade;
  layout(location = 0) out vec4 color;
  layout(binding = 0) uniform U { float scale; };
  void main() { color = vec4(shade * scale); })";

// The validation layer of Debian 12 looks for each part's state in the others, and crashes on nested libraries.
void with_libraries(const std::function<void(TestDevice&)>& body) {
  VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT features{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
  on_every_device(
      {.validation = false,
       .extensions = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME},
       .features = &features},
      body);
}

// Each part has state that shows in the picture.
GraphicsOptions state_for(const Canvas& canvas) {
  GraphicsOptions state = {.bindings = {uniform_buffer},
                           .specializations = {{0, 2.0F}},
                           .vertex_bindings = {{0, sizeof(Vec4), VK_VERTEX_INPUT_RATE_VERTEX}},
                           .attributes = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0}},
                           .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                           .viewport = viewport_of({{}, {4, 4}}),
                           .scissor = VkRect2D{{1, 0}, {3, 2}},
                           .depth_test = VK_COMPARE_OP_LESS,
                           .blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)}};
  state.render_to(canvas.rendering());
  return state;
}

const CanvasOptions grey_with_depth = {.depth_stencil = VK_FORMAT_D32_SFLOAT, .clear_color = {{1, 1, 1, 1}}};
constexpr std::string_view expected_picture = "1777 1777 1111 1111";

// The modules, and all that the create info pointed to, are gone when it returns.
GraphicsPipeline make(const Device& device, GraphicsOptions state, VkGraphicsPipelineLibraryFlagsEXT parts,
                      const std::vector<VkPipeline>& libraries = {},
                      VkPipelineCreateFlags flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) {
  VkPipelineLibraryCreateInfoKHR linked{.sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                        .libraryCount = static_cast<uint32_t>(libraries.size()),
                                        .pLibraries = libraries.data()};
  const VkGraphicsPipelineLibraryCreateInfoEXT own{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .pNext = &linked, .flags = parts};
  state.next = parts != 0 ? static_cast<const void*>(&own) : &linked;
  state.flags = flags;
  return {device, vertex_glsl(parts & geometry ? vertex_source : ""),
          fragment_glsl(parts & shading ? fragment_source : ""), state};
}

// The second instance fails the depth test.
std::string picture(const Device& device, const Canvas& canvas, const GraphicsPipeline& pipeline) {
  const Buffer corners =
      Buffer::holding(device, std::vector<Vec4>{{-1, -1, 0, 1}, {1, -1, 0, 1}, {-1, 1, 0, 1}, {1, 1, 0, 1}});
  const Buffer scale = Buffer::holding(device, std::vector{3.0F});
  Commands commands(device);
  commands.begin(canvas.rendering())
      .bind(pipeline, {{scale, uniform_buffer}})
      .bind_vertices(corners)
      .draw(4, 2)
      .end()
      .run();
  return canvas.digits();
}

TEST_CASE("a pipeline takes each part from its library, which may then be destroyed") {
  with_libraries([](TestDevice& device) {
    const Canvas canvas(device, grey_with_depth);
    const GraphicsOptions state = state_for(canvas);
    const GraphicsPipeline linked = [&] {
      const std::array parts = {make(device, state, output), make(device, state, shading), make(device, state, input),
                                make(device, state, geometry)};
      return make(device, state, 0,
                  {parts[0].pipeline(), parts[1].pipeline(), parts[2].pipeline(), parts[3].pipeline()}, 0);
    }();
    CHECK(picture(device, canvas, linked) == art(expected_picture));
  });
}

TEST_CASE("libraries nest, and a pipeline may add parts of its own") {
  with_libraries([](TestDevice& device) {
    const Canvas canvas(device, grey_with_depth);
    const GraphicsOptions state = state_for(canvas);
    const GraphicsPipeline outer = make(device, state, output, {make(device, state, input | geometry).pipeline()});
    CHECK(picture(device, canvas, make(device, state, shading, {outer.pipeline()}, 0)) == art(expected_picture));
  });
}

TEST_CASE("a library's state for other parts is ignored, static or dynamic") {
  with_libraries([](TestDevice& device) {
    const Canvas canvas(device, grey_with_depth);
    const GraphicsOptions state = state_for(canvas);
    GraphicsOptions misleading = state;
    misleading.rasterizer_discard = true;
    misleading.blends = {no_blend};
    misleading.dynamic = {VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE};
    const GraphicsPipeline first = make(device, misleading, input);
    const GraphicsPipeline whole = make(device, state, geometry | shading | output, {first.pipeline()}, 0);
    CHECK(picture(device, canvas, whole) == art(expected_picture));
  });
}

TEST_CASE("a linked pipeline shares its cache entry with one that is made in one piece") {
  const ScopedVariable no_disk_cache("SCORIA_CACHE", "off");  // The other tests' entries would hide the miss.
  with_libraries([](TestDevice& device) {
    const Canvas canvas(device, grey_with_depth);
    const auto cache = device.create(vkCreatePipelineCache, vkDestroyPipelineCache,
                                     {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
    GraphicsOptions state = state_for(canvas);
    state.cache = cache;
    const GraphicsPipeline library = make(device, state, input | geometry | shading);
    const auto link_without_compiling = [&] {
      return make(device, state, output, {library.pipeline()},
                  VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
    };
    CHECK_THROWS_WITH(link_without_compiling(), doctest::Contains("COMPILE_REQUIRED"));
    const GraphicsPipeline whole(device, vertex_glsl(vertex_source), fragment_glsl(fragment_source), state);
    CHECK(picture(device, canvas, link_without_compiling()) == art(expected_picture));
  });
}

TEST_CASE("libraries may each know their own descriptor set alone") {
  with_libraries([](TestDevice& device) {
    const Canvas canvas(device, grey_with_depth);
    GraphicsOptions state = state_for(canvas);
    state.bindings = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC};
    const GraphicsPipeline interfaces = make(device, state, input | output);
    const auto layout_of = [&](std::array<VkDescriptorSetLayout, 2> sets) {
      return device.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                           {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr,
                            VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT, 2, sets.data()});
    };
    VkDescriptorSetLayout set_layout = interfaces.set_layout();
    VkGraphicsPipelineLibraryCreateInfoEXT own{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, nullptr,
                                               geometry};
    state.next = &own;
    state.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    const auto vertex = create_graphics_pipeline(device, vertex_glsl(R"(
      layout(location = 0) in vec4 position;
      layout(location = 0) out float shade;
      layout(set = 0, binding = 0) uniform U { float factor; };
      void main() { gl_Position = position; shade = factor; })"),
                                                 {}, layout_of({set_layout, VK_NULL_HANDLE}), state);
    own.flags = shading;
    const auto fragment = create_graphics_pipeline(device, {}, fragment_glsl(R"(
      layout(location = 0) in float shade;
      layout(location = 0) out vec4 color;
      layout(set = 1, binding = 0) uniform U { float less; };
      void main() { color = vec4(shade - less); })"),
                                                   layout_of({VK_NULL_HANDLE, set_layout}), state);
    const std::array<VkPipeline, 3> parts = {fragment, vertex, interfaces.pipeline()};
    const VkPipelineLibraryCreateInfoKHR linked{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr, 3,
                                                parts.data()};
    state.next = &linked;
    state.flags = 0;
    const auto layout = layout_of({set_layout, set_layout});
    const auto whole = create_graphics_pipeline(device, {}, {}, layout, state);

    std::vector<float> numbers(128, 8);
    numbers[64] = 2;
    const Buffer buffer = Buffer::holding(device, numbers);
    const Buffer corners = Buffer::holding(device, Drawing().positions);
    const DescriptorSet set(device, interfaces, {VkDescriptorBufferInfo{buffer.handle(), 0, sizeof(float)}});
    const std::array sets = {set.handle(), set.handle()};
    const std::array<uint32_t, 2> offsets = {0, 64 * sizeof(float)};
    Commands commands(device);
    commands.begin(canvas.rendering()).bind_vertices(corners);
    vkCmdBindPipeline(commands.handle(), VK_PIPELINE_BIND_POINT_GRAPHICS, whole);
    vkCmdBindDescriptorSets(commands.handle(), VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 2, sets.data(), 2,
                            offsets.data());
    commands.draw(3).end().run();
    CHECK(canvas.digits() == art(expected_picture));
  });
}

TEST_CASE("a part that is given twice or not at all is refused") {
  with_libraries([](TestDevice& device) {
    const GraphicsOptions state = state_for(Canvas(device));
    const GraphicsPipeline library = make(device, state, geometry | shading | output);
    CHECK_THROWS_WITH(make(device, state, input | output, {library.pipeline()}, 0), doctest::Contains("given twice"));
    device.instance.expect_message("given twice");
    CHECK_THROWS_WITH(make(device, state, 0, {library.pipeline()}, 0), doctest::Contains("pVertexInputState"));
    device.instance.expect_message("pVertexInputState");
  });
}

}  // namespace
}  // namespace scoria::driver_test

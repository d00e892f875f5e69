// Pipeline caches as an application sees them, and what it can ask about a pipeline's code.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "tests/icd/canvas.h"

namespace scoria::driver_test {
namespace {

using Data = std::vector<std::byte>;
using Cache = Owned<VkPipelineCache>;

// A folder of the developer's would turn the misses that tests expect into hits.
// TEST_DISK_CACHE takes its place, to collect the other tests' code.
const char* const collection = std::getenv("TEST_DISK_CACHE");
const ScopedVariable disk_cache("SCORIA_CACHE", collection ? collection : "off");

const shader_source::Spirv& shader() {
  static const shader_source::Spirv spirv = glsl(R"(
    #extension GL_KHR_shader_subgroup_basic : require
    layout(local_size_x = 64) in;
    layout(constant_id = 0) const uint value = 0;
    layout(binding = 0) buffer Output { uint words[]; };
    void main() { if (gl_LocalInvocationIndex == 0) { words[0] = value; words[1] = gl_SubgroupSize; } })");
  return spirv;
}

KernelOptions options(VkPipelineCache cache, uint32_t value) {
  return {.bindings = {storage_buffer}, .specializations = {{0, value}}, .cache = cache};
}

Words run(const TestDevice& device, const KernelOptions& kernel_options) {
  const Buffer output = device.zeroed_words(2);
  const Kernel kernel(device, shader(), kernel_options);
  Commands(device).bind(kernel, {output}).dispatch(1).run();
  return words_of(output);
}

bool is_cached(const Device& device, KernelOptions kernel_options) {
  kernel_options.flags |= VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
  try {
    const Kernel kernel(device, shader(), kernel_options);
    return true;
  } catch (const VulkanError& error) {
    CHECK(error.result() == VK_PIPELINE_COMPILE_REQUIRED);
    return false;
  }
}

Cache make_cache(const Device& device, std::span<const std::byte> data = {}) {
  return device.create(vkCreatePipelineCache, vkDestroyPipelineCache,
                       {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, data.size(), data.data()});
}

Cache filled_cache(const Device& device, const Words& values) {
  Cache cache = make_cache(device);
  for (const uint32_t value : values) Kernel(device, shader(), options(cache, value));
  return cache;
}

Data data_of(const Device& device, VkPipelineCache cache) {
  size_t size = 0;
  CHECK(vkGetPipelineCacheData(device.handle(), cache, &size, nullptr) == VK_SUCCESS);
  Data data(size);
  CHECK(vkGetPipelineCacheData(device.handle(), cache, &size, data.data()) == VK_SUCCESS);
  CHECK(size == data.size());
  return data;
}

// Whether creation feedback tells of a hit in the application's cache.
bool reports_hit(const Device& device, VkPipelineCache cache, VkPipelineLayout layout) {
  const auto module = device.create(
      vkCreateShaderModule, vkDestroyShaderModule,
      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, std::span(shader()).size_bytes(), shader().data()});
  VkPipelineCreationFeedback whole = {};
  VkPipelineCreationFeedback stage = {};
  const VkPipelineCreationFeedbackCreateInfo feedback = {VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
                                                         nullptr, &whole, 1, &stage};
  const VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .pNext = &feedback,
                                            .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                                                      VK_SHADER_STAGE_COMPUTE_BIT, module, "main"},
                                            .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  CHECK(vkCreateComputePipelines(device.handle(), cache, 1, &info, nullptr, &pipeline) == VK_SUCCESS);
  vkDestroyPipeline(device.handle(), pipeline, nullptr);
  CHECK(stage.flags == whole.flags);
  return whole.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT;
}

TEST_CASE("a cache's data holds code that runs with no compiling") {
  on_every_device([](TestDevice& device) {
    const Cache cache = make_cache(device, data_of(device, filled_cache(device, {1, 2})));
    KernelOptions cached = options(cache, 2);
    cached.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    CHECK(run(device, cached)[0] == 2);
    CHECK_FALSE(is_cached(device, options(cache, 3)));
    CHECK_FALSE(is_cached(device, options(nullptr, 2)));
  });
}

TEST_CASE("a graphics pipeline draws from a cache's data, whatever the state that the rasterizer reads") {
  on_every_device([](TestDevice& device) {
    const Cache first = make_cache(device);
    Canvas(device).draw({.state = {.cache = first}});
    const Cache cache = make_cache(device, data_of(device, first));

    VkPipelineCreationFeedback whole = {};
    const VkPipelineCreationFeedbackCreateInfo feedback = {VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
                                                           nullptr, &whole};
    const Canvas canvas(device, {.width = 3, .height = 1, .depth_stencil = VK_FORMAT_D16_UNORM});
    Drawing drawing = {.state = {.scissor = VkRect2D{{1, 0}, {2, 1}},
                                 .depth_test = VK_COMPARE_OP_LESS,
                                 .cache = cache,
                                 .flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT,
                                 .next = &feedback}};
    canvas.draw(drawing);
    CHECK(canvas.coverage() == art(".##"));
    CHECK((whole.flags & VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT) != 0);

    drawing.state.blends = {blend(VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE)};
    CHECK_THROWS_WITH(canvas.draw(drawing), doctest::Contains("COMPILE_REQUIRED"));
  });
}

TEST_CASE("flags, unused constants and unused parts of the layout share an entry") {
  on_every_device([](TestDevice& device) {
    const Cache cache = filled_cache(device, {1});
    CHECK(
        is_cached(device, {.bindings = {storage_buffer, uniform_buffer},
                           .push_constant_size = 16,
                           .specializations = {{9, 4}, {0, 1}},
                           .cache = cache,
                           .flags = VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT | VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                           .stage_flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT}));
  });
}

TEST_CASE("one shader at two subgroup sizes through one cache has two entries") {
  on_every_device([](TestDevice& device) {
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
    vkGetPhysicalDeviceProperties2(device.physical_device(), &properties);
    const Cache cache = make_cache(device);
    for (const bool warm : {false, true}) {
      for (const uint32_t size : {sizes.minSubgroupSize, sizes.maxSubgroupSize}) {
        KernelOptions sized = options(cache, 1);
        sized.subgroup_size = size;
        CHECK(is_cached(device, sized) == warm);
        CHECK(run(device, sized) == Words{1, size});
      }
    }
  });
}

TEST_CASE("the same pipelines give the same data in any order, merged, or from many threads") {
  on_every_device([](TestDevice& device) {
    const Data data = data_of(device, filled_cache(device, {1, 2, 3, 4}));
    CHECK(data_of(device, filled_cache(device, {4, 2, 1, 2, 3})) == data);

    const Cache merged = filled_cache(device, {3});
    const Cache parts[] = {filled_cache(device, {4, 3}), filled_cache(device, {2, 1})};
    const VkPipelineCache sources[] = {parts[0], parts[1]};
    CHECK(vkMergePipelineCaches(device.handle(), merged, 2, sources) == VK_SUCCESS);
    CHECK(data_of(device, merged) == data);

    const Cache shared = make_cache(device);
    std::array<std::jthread, 4> threads;
    for (uint32_t first = 0; first < threads.size(); ++first) {
      threads[first] = std::jthread([&, first] {
        for (uint32_t i = 0; i < 4; ++i) Kernel(device, shader(), options(shared, 1 + (first + i) % 4));
      });
    }
    for (std::jthread& thread : threads) thread.join();
    CHECK(data_of(device, shared) == data);
  });
}

TEST_CASE("a cache that grows between the two calls gives VK_INCOMPLETE and a valid part") {
  on_every_device([](TestDevice& device) {
    const Cache cache = filled_cache(device, {1});
    Data data(data_of(device, cache).size() + 64);
    const Kernel late(device, shader(), options(cache, 2));
    size_t size = data.size();
    CHECK(vkGetPipelineCacheData(device.handle(), cache, &size, data.data()) == VK_INCOMPLETE);
    const Cache part = make_cache(device, std::span(data).first(size));
    CHECK(is_cached(device, options(part, 1)) != is_cached(device, options(part, 2)));
  });
}

TEST_CASE("any initial data is accepted, and what is damaged is recompiled") {
  on_every_device([](TestDevice& device) {
    const Data sound = data_of(device, filled_cache(device, {1, 2, 3}));
    Data flipped = sound;
    flipped[flipped.size() / 2] ^= std::byte{1};
    const Data zeros(sound.size());
    const struct {
      std::span<const std::byte> data;
      int kept;
      const char* message;
    } cases[] = {
        {std::span(sound).first(0), 0, nullptr},
        {std::span(sound).first(10), 0, "does not start with a pipeline cache's header"},
        {std::span(sound).first(sound.size() - 1), 2, "cut short"},
        {flipped, 2, "checksum does not match"},
        {zeros, 0, "does not start with a pipeline cache's header"},
    };
    for (const auto& each : cases) {
      const Cache cache = make_cache(device, each.data);
      if (each.message) device.instance.expect_message(each.message);
      int kept = 0;
      for (const uint32_t value : {1, 2, 3}) {
        kept += is_cached(device, options(cache, value));
        CHECK(run(device, options(cache, value))[0] == value);
      }
      CHECK(kept == each.kept);
      CHECK(data_of(device, cache) == sound);
    }
  });
}

TEST_CASE("SCORIA_CACHE serves a later device, and feedback tells only of hits in the application's cache") {
  std::string folder = std::filesystem::temp_directory_path() / "scoria-cache-XXXXXX";
  REQUIRE(mkdtemp(folder.data()));
  const ScopedVariable variable("SCORIA_CACHE", folder.c_str());
  for (const bool warm : {false, true}) {
    on_every_device([&](TestDevice& device) {
      CHECK(is_cached(device, options(nullptr, 0)) == warm);
      const Kernel kernel(device, shader(), options(nullptr, 0));
      const Cache cache = make_cache(device);
      CHECK_FALSE(reports_hit(device, cache, kernel.layout()));
      CHECK(reports_hit(device, cache, kernel.layout()));
    });
  }

  std::filesystem::permissions(folder, std::filesystem::perms::all);
  on_every_device([](TestDevice& device) {
    device.instance.expect_message("other users can write to it");
    CHECK_FALSE(is_cached(device, options(nullptr, 0)));
    CHECK(run(device, options(nullptr, 5))[0] == 5);
  });
  std::filesystem::remove_all(folder);
}

template <typename Item, typename Info>
std::vector<Item> ask(const Device& device, VkResult (*command)(VkDevice, const Info*, uint32_t*, Item*),
                      const Info& info, VkStructureType type) {
  uint32_t count = 0;
  CHECK(command(device.handle(), &info, &count, nullptr) == VK_SUCCESS);
  std::vector<Item> items(count, Item{type});
  CHECK(command(device.handle(), &info, &count, items.data()) == VK_SUCCESS);
  return items;
}

// The statistics as one text, then each internal representation.
std::vector<std::string> executable_texts(const Device& device, VkPipeline pipeline, uint32_t index = 0) {
  const VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline, index};
  std::vector<std::string> texts(1);
  for (const auto& statistic :
       ask(device, vkGetPipelineExecutableStatisticsKHR, info, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
    CHECK(statistic.description[0] != '\0');
    texts[0] += statistic.name + ('=' + std::to_string(statistic.value.u64)) + ' ';
  }

  auto items = ask(device, vkGetPipelineExecutableInternalRepresentationsKHR, info,
                   VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR);
  uint32_t count = items.size();
  texts.resize(1 + count);
  for (const size_t missing : {1, 0}) {
    for (uint32_t i = 0; i < count; ++i) {
      std::string& text = texts[1 + i];
      if (text.empty()) text.assign(items[i].dataSize, '?');
      items[i].pData = text.data();
      items[i].dataSize = text.size() - missing;
    }
    CHECK(vkGetPipelineExecutableInternalRepresentationsKHR(device.handle(), &info, &count, items.data()) ==
          (missing ? VK_INCOMPLETE : VK_SUCCESS));
    CHECK(texts[1].find('\0') == texts[1].size() - 1 - missing);
  }
  return texts;
}

TEST_CASE("a pipeline gives the same statistics, IR and disassembly whether it was compiled or cached") {
  const ScopedVariable all_devices("SCORIA_DEVICE", "all");
  TestInstance instance;
  for (VkPhysicalDevice physical_device : instance.physical_devices()) {
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
    const Device device(instance, {physical_device, {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME}, &features});
    const Cache cache = make_cache(device);
    KernelOptions captured = options(cache, 1);
    captured.subgroup_size = 32;
    captured.flags =
        VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    const Kernel cold(device, shader(), captured);
    captured.flags |= VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    const Kernel warm(device, shader(), captured);

    const auto executables = ask(device, vkGetPipelineExecutablePropertiesKHR,
                                 VkPipelineInfoKHR{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, warm.pipeline()},
                                 VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
    REQUIRE(executables.size() == 1);
    CHECK(executables[0].subgroupSize == 32);

    const std::vector<std::string> texts = executable_texts(device, cold.pipeline());
    REQUIRE(texts.size() == 4);
    CHECK(texts[0].find("code_bytes=") != std::string::npos);
    CHECK(texts[1] != texts[2]);
    CHECK(std::ranges::count(texts[3], '\n') > 5);
    CHECK(executable_texts(device, warm.pipeline()) == texts);

    const Drawing drawing;
    const GraphicsPipeline graphics(device, vertex_glsl(drawing.vertex), fragment_glsl(drawing.fragment),
                                    {.vertex_bindings = {{0, sizeof(Vec4)}},
                                     .attributes = {{.format = VK_FORMAT_R32G32B32A32_SFLOAT}},
                                     .color_formats = {VK_FORMAT_R8G8B8A8_UNORM},
                                     .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                              VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR});
    const auto stages = ask(device, vkGetPipelineExecutablePropertiesKHR,
                            VkPipelineInfoKHR{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, graphics.pipeline()},
                            VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
    REQUIRE(stages.size() == 2);
    CHECK(stages[0].stages == VK_SHADER_STAGE_VERTEX_BIT);
    CHECK(std::string(stages[1].name) == "Fragment shader");
    CHECK(executable_texts(device, graphics.pipeline(), 0).at(1).find("vertex") != std::string::npos);
    CHECK(executable_texts(device, graphics.pipeline(), 1).at(1).find("fragment") != std::string::npos);
  }
}

}  // namespace
}  // namespace scoria::driver_test

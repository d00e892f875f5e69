// Making compute pipelines: specialisation, subgroup sizes, failures, feedback and the cache's header.
#include <algorithm>
#include <cstring>

#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

constexpr std::string_view empty_shader = "void main() {}";

Owned<VkShaderModule> make_module(const Device& device, const shader_source::Spirv& spirv) {
  return device.create(vkCreateShaderModule, vkDestroyShaderModule,
                       {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, spirv.size() * 4, spirv.data()});
}

VkComputePipelineCreateInfo pipeline_info(VkShaderModule shader, VkPipelineLayout layout,
                                          VkPipelineCreateFlags flags = 0) {
  return {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
          .flags = flags,
          .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                    shader, "main"},
          .layout = layout};
}

TEST_CASE("specialisation constants of each size reach the shader, and the others keep their defaults") {
  on_every_device([](TestDevice& device) {
    const Buffer result = device.zeroed_words(5);
    device.run(R"(
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(local_size_x_id = 9) in;
      layout(constant_id = 0) const bool flag = false;
      layout(constant_id = 1) const int16_t narrow = 0s;
      layout(constant_id = 2) const uint64_t wide = 0ul;
      layout(constant_id = 3) const uint untouched = 11;
      layout(binding = 0) buffer Out { uint result[]; };
      void main() {
        result[0] = uint(flag); result[1] = uint(int(narrow)); result[2] = uint(wide >> 32); result[3] = untouched;
        atomicAdd(result[4], 1);
      })",
               {result}, 1, {.specializations = {{9, 13}, {2, uint64_t{5} << 32}, {1, int16_t{-2}}, {0, VK_TRUE}}});
    CHECK(words_of(result) == Words{1, 0xFFFFFFFE, 5, 11, 13});
  });
}

TEST_CASE("a pipeline has full subgroups of the size that it requires") {
  on_every_device([](TestDevice& device) {
    VkPhysicalDeviceVulkan13Properties sizes = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
    vkGetPhysicalDeviceProperties2(device.physical_device(), &properties);
    CHECK(sizes.maxSubgroupSize >= (std::string(device.properties().deviceName) == "Scoria CPU" ? 64 : 32));
    for (uint32_t size = sizes.minSubgroupSize; size <= sizes.maxSubgroupSize; size *= 2) {
      const Buffer result = device.zeroed_words(128);
      device.run(R"(
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 128) in;
        layout(binding = 0) buffer Out { uint result[]; };
        void main() { result[gl_LocalInvocationIndex] = subgroupAdd(1); })",
                 {result}, 1,
                 {.subgroup_size = size, .stage_flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT});
      CHECK(words_of(result) == Words(128, size));
    }
  });
}

TEST_CASE("bad SPIR-V gives an error, and a message with the word offset") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    shader_source::Spirv spirv = glsl(empty_shader);
    const size_t offset = spirv.size();
    spirv.push_back(0x00090011);  // OpCapability, with more words than are left.
    CHECK_THROWS_WITH(Kernel(device, spirv), doctest::Contains("VK_ERROR_UNKNOWN"));
    device.instance.expect_message("word " + std::to_string(offset));

    CHECK_THROWS(Kernel(device, glsl(empty_shader), {.entry_point = "absent"}));
    device.instance.expect_message("absent");
  });
}

TEST_CASE("a pipeline that fails leaves the rest of its batch, unless it asks for an early return") {
  const ScopedVariable no_disk_cache("SCORIA_CACHE", "off");  // A hit would need no compiling.
  on_every_device(invalid_usage, [](TestDevice& device) {
    const Kernel kernel(device, glsl(empty_shader));
    const auto good = make_module(device, glsl(empty_shader));
    const auto bad = make_module(device, Words(10, 1));
    const auto create = [&](VkShaderModule middle, VkPipelineCreateFlags flags, VkResult expected) {
      const VkComputePipelineCreateInfo infos[] = {pipeline_info(good, kernel.layout()),
                                                   pipeline_info(middle, kernel.layout(), flags),
                                                   pipeline_info(good, kernel.layout())};
      VkPipeline pipelines[3];
      CHECK(vkCreateComputePipelines(device.handle(), nullptr, 3, infos, nullptr, pipelines) == expected);
      Words made;
      for (VkPipeline pipeline : pipelines) {
        made.push_back(pipeline != nullptr);
        vkDestroyPipeline(device.handle(), pipeline, nullptr);
      }
      return made;
    };
    CHECK(create(bad, 0, VK_ERROR_UNKNOWN) == Words{1, 0, 1});
    CHECK(create(bad, VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT, VK_ERROR_UNKNOWN) == Words{1, 0, 0});
    device.instance.expect_message("vkCreateComputePipelines");
    CHECK(create(good, VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT, VK_PIPELINE_COMPILE_REQUIRED) ==
          Words{1, 0, 1});
  });
}

TEST_CASE("creation feedback gives the time taken") {
  on_every_device([](TestDevice& device) {
    const Kernel kernel(device, glsl(empty_shader));
    const auto shader = make_module(device, glsl(empty_shader));
    VkPipelineCreationFeedback feedback[2] = {};
    const VkPipelineCreationFeedbackCreateInfo request = {VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO,
                                                          nullptr, &feedback[0], 1, &feedback[1]};
    VkComputePipelineCreateInfo info = pipeline_info(shader, kernel.layout());
    info.pNext = &request;
    VkPipeline pipeline = VK_NULL_HANDLE;
    REQUIRE(vkCreateComputePipelines(device.handle(), nullptr, 1, &info, nullptr, &pipeline) == VK_SUCCESS);
    vkDestroyPipeline(device.handle(), pipeline, nullptr);
    for (const VkPipelineCreationFeedback& each : feedback) {
      CHECK(each.flags == VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
      CHECK(each.duration > 0);
    }
  });
}

TEST_CASE("a pipeline cache's data starts with the device's header") {
  on_every_device([](TestDevice& device) {
    const auto cache =
        device.create(vkCreatePipelineCache, vkDestroyPipelineCache, {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
    size_t size = 0;
    CHECK(vkGetPipelineCacheData(device.handle(), cache, &size, nullptr) == VK_SUCCESS);
    std::vector<std::byte> data(size);
    CHECK(vkGetPipelineCacheData(device.handle(), cache, &size, data.data()) == VK_SUCCESS);
    VkPipelineCacheHeaderVersionOne header;
    REQUIRE(size >= sizeof(header));
    std::memcpy(&header, data.data(), sizeof(header));
    CHECK(header.headerSize == 32);
    CHECK(header.vendorID == device.properties().vendorID);
    CHECK(header.deviceID == device.properties().deviceID);
    CHECK(std::ranges::equal(header.pipelineCacheUUID, device.properties().pipelineCacheUUID));

    size = sizeof(header) - 1;
    CHECK(vkGetPipelineCacheData(device.handle(), cache, &size, data.data()) == VK_INCOMPLETE);
    CHECK(size == 0);
  });
}

}  // namespace
}  // namespace scoria::driver_test

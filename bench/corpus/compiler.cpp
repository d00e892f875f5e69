#include "bench/corpus/compiler.h"

#include <array>
#include <ctime>

#include "client/graphics.h"

namespace scoria::bench {
namespace {

using client::Owned;

constexpr uint32_t push_constant_bytes = 256;

client::GraphicsOptions graphics_options(const CorpusShader& vertex, const CorpusShader& fragment) {
  client::GraphicsOptions options = {.vertex_entry_point = vertex.entry_point.c_str(),
                                     .fragment_entry_point = fragment.entry_point.c_str()};
  uint32_t stride = 0;
  for (const auto& [location, format] : vertex.inputs) {
    options.attributes.push_back({location, 0, format, stride});
    stride += 4 * ((format - VK_FORMAT_R32_UINT) / 3 + 1);
  }
  options.vertex_bindings = {{0, stride, VK_VERTEX_INPUT_RATE_VERTEX}};
  // By the numbers that the shader writes: unsigned, signed, or floats.
  constexpr std::array attachments = {VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SINT,
                                      VK_FORMAT_R8G8B8A8_UNORM};
  for (const auto& [location, format] : fragment.outputs) {
    options.color_formats.resize(location + 1);
    options.color_formats[location] = attachments.at((format - VK_FORMAT_R32_UINT) % 3);
  }
  options.depth_stencil_format = VK_FORMAT_D32_SFLOAT;
  options.depth_test = VK_COMPARE_OP_LESS;
  return options;
}

template <typename Item, typename Query, typename Info>
std::vector<Item> list(const client::Device& device, Query query, const Info& info, VkStructureType type) {
  uint32_t count = 0;
  device.check(query(device.handle(), &info, &count, nullptr), "asking about a pipeline");
  std::vector<Item> items(count, Item{type});
  device.check(query(device.handle(), &info, &count, items.data()), "asking about a pipeline");
  return items;
}

}  // namespace

Compiler::Compiler(const std::string& manifest)
    : instance_({.driver_manifest = manifest}),
      device_(instance_, {.extensions = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME},
                          .extension_features = &features_,
                          .robust_access = false}) {}

double Compiler::compile_ms(Shaders& shaders, uint32_t subgroup_size) {
  const Layout layout = make_layout(shaders);
  const std::clock_t start = std::clock();
  const Owned<VkPipeline> pipeline = compile(shaders, layout.pipeline, subgroup_size, 0);
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

std::vector<Executable> Compiler::executables(Shaders& shaders, uint32_t subgroup_size) {
  const Layout layout = make_layout(shaders);
  const Owned<VkPipeline> pipeline =
      compile(shaders, layout.pipeline, subgroup_size, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
  const VkPipelineInfoKHR whole = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  std::vector<Executable> all;
  for (const auto& properties :
       list<VkPipelineExecutablePropertiesKHR>(device_, vkGetPipelineExecutablePropertiesKHR, whole,
                                               VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR)) {
    const VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline,
                                              static_cast<uint32_t>(all.size())};
    Executable& executable = all.emplace_back(Executable{properties.stages, properties.subgroupSize});
    for (const auto& statistic :
         list<VkPipelineExecutableStatisticKHR>(device_, vkGetPipelineExecutableStatisticsKHR, info,
                                                VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
      executable.statistics[statistic.name] = statistic.value.u64;
    }
  }
  return all;
}

Compiler::Layout Compiler::make_layout(const Shaders& shaders) const {
  auto sets = shaders.back().sets;
  for (const auto& [number, bindings] : shaders.front().sets) sets[number].insert(bindings.begin(), bindings.end());
  Layout layout;
  std::vector<VkDescriptorSetLayout> handles;
  for (uint32_t number = 0; number < sets.size(); ++number) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const auto& numbered : sets[number]) bindings.push_back(numbered.second);
    layout.sets.push_back(device_.create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = static_cast<uint32_t>(bindings.size()),
                                          .pBindings = bindings.data()}));
    handles.push_back(layout.sets.back());
  }
  const VkPushConstantRange constants = {VK_SHADER_STAGE_ALL, 0, push_constant_bytes};
  layout.pipeline = device_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                   {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                    .setLayoutCount = static_cast<uint32_t>(handles.size()),
                                    .pSetLayouts = handles.data(),
                                    .pushConstantRangeCount = 1,
                                    .pPushConstantRanges = &constants});
  return layout;
}

Owned<VkPipeline> Compiler::compile(Shaders& shaders, VkPipelineLayout layout, uint32_t subgroup_size,
                                    VkPipelineCreateFlags flags) {
  // A new generator's number in the header keeps a driver from reusing its work on an equal module.
  for (CorpusShader& shader : shaders) shader.spirv[2] = 0xffff0000 | (++compiled_ & 0xffff);
  if (shaders.size() > 1) {
    client::GraphicsOptions options = graphics_options(shaders[0], shaders[1]);
    options.flags = flags;
    return create_graphics_pipeline(device_, shaders[0].spirv, shaders[1].spirv, layout, options);
  }
  const client::ShaderStage stage(device_, shaders[0].spirv, {});
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, subgroup_size};
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .flags = flags,
                                      .stage = stage.info(VK_SHADER_STAGE_COMPUTE_BIT, shaders[0].entry_point.c_str()),
                                      .layout = layout};
  if (subgroup_size != 0) info.stage.pNext = &required;
  VkPipeline pipeline = VK_NULL_HANDLE;
  device_.check(vkCreateComputePipelines(device_.handle(), nullptr, 1, &info, nullptr, &pipeline), "compiling");
  return {device_.handle(), pipeline, vkDestroyPipeline};
}

}  // namespace scoria::bench

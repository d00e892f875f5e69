#include "bench/corpus/code_quality.h"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "bench/corpus/shader.h"
#include "bench/statistics.h"
#include "bench/stopwatch.h"
#include "client/graphics.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::bench {
namespace {

using client::Device;
using client::Owned;
using Path = std::filesystem::path;

constexpr uint32_t push_constant_bytes = 256;
constexpr uint32_t vgpr_granule = 24;  // In wave32 on gfx1100.

// One compute shader, or a vertex and a fragment shader.
using Shaders = std::vector<CorpusShader>;

// NAME.comp.spv, and each NAME.vert.spv with its NAME.frag.spv.
std::vector<std::vector<Path>> find_pipelines(const Path& folder) {
  std::vector<std::vector<Path>> pipelines;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const Path& path = entry.path();
    const Path fragment = (path.parent_path() / path.stem().stem()) += ".frag.spv";
    if (path.native().ends_with(".comp.spv")) pipelines.push_back({path});
    if (path.native().ends_with(".vert.spv") && exists(fragment)) pipelines.push_back({path, fragment});
  }
  std::ranges::sort(pipelines);
  return pipelines;
}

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

class Compiler {
 public:
  explicit Compiler(const std::string& manifest)
      : instance_({.driver_manifest = manifest}),
        device_(instance_, {.extensions = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME},
                            .extension_features = &features_,
                            .robust_access = false}) {}

  // From making the modules until the pipeline exists.
  double compile_ms(Shaders& shaders) {
    const Layout layout = make_layout(shaders);
    const Stopwatch stopwatch;
    const Owned<VkPipeline> pipeline = compile(shaders, layout.pipeline, 0);
    return stopwatch.elapsed_ms();
  }

  std::map<VkShaderStageFlags, CodeFigures> figures(Shaders& shaders) {
    const Layout layout = make_layout(shaders);
    const Owned<VkPipeline> pipeline = compile(shaders, layout.pipeline, VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
    const VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    const auto executables = list<VkPipelineExecutablePropertiesKHR>(
        vkGetPipelineExecutablePropertiesKHR, info, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
    std::map<VkShaderStageFlags, CodeFigures> stages;
    for (uint32_t i = 0; i < executables.size(); ++i) stages[executables[i].stages] = statistics(pipeline, i);
    return stages;
  }

 private:
  struct Layout {
    std::vector<Owned<VkDescriptorSetLayout>> sets;
    Owned<VkPipelineLayout> pipeline;
  };

  template <typename Item, typename Query, typename Info>
  std::vector<Item> list(Query query, const Info& info, VkStructureType type) const {
    uint32_t count = 0;
    device_.check(query(device_.handle(), &info, &count, nullptr), "asking about a pipeline");
    std::vector<Item> items(count, Item{type});
    device_.check(query(device_.handle(), &info, &count, items.data()), "asking about a pipeline");
    return items;
  }

  CodeFigures statistics(VkPipeline pipeline, uint32_t executable) const {
    const VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline,
                                              executable};
    CodeFigures figures;
    for (const auto& statistic : list<VkPipelineExecutableStatisticKHR>(
             vkGetPipelineExecutableStatisticsKHR, info, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
      const std::string_view name = statistic.name;
      const uint64_t count = std::max<uint64_t>(statistic.value.u64, 1);
      if (name == "instructions" || name == "Instructions") figures.instructions = static_cast<double>(count);
      if (name == "code_bytes" || name == "Code size") figures.code_bytes = static_cast<double>(count);
      if (name == "vgprs" || name == "VGPRs") figures.vgprs = static_cast<double>(align_up(count, vgpr_granule));
      if (name == "vgprs" || name == "Pre-Sched VGPRs") figures.used_vgprs = static_cast<double>(count);
    }
    return figures;
  }

  Layout make_layout(const Shaders& shaders) const {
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

  Owned<VkPipeline> compile(Shaders& shaders, VkPipelineLayout layout, VkPipelineCreateFlags flags) {
    // A new generator's number in the header keeps a driver from reusing its work on an equal module.
    for (CorpusShader& shader : shaders) shader.spirv[2] = 0xffff0000 | (++compiled_ & 0xffff);
    if (shaders.size() > 1) {
      client::GraphicsOptions options = graphics_options(shaders[0], shaders[1]);
      options.flags = flags;
      return create_graphics_pipeline(device_, shaders[0].spirv, shaders[1].spirv, layout, options);
    }
    const client::ShaderStage stage(device_, shaders[0].spirv, {});
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = flags,
        .stage = stage.info(VK_SHADER_STAGE_COMPUTE_BIT, shaders[0].entry_point.c_str()),
        .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    device_.check(vkCreateComputePipelines(device_.handle(), nullptr, 1, &info, nullptr, &pipeline), "compiling");
    return {device_.handle(), pipeline, vkDestroyPipeline};
  }

  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features_ = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  client::Instance instance_;
  Device device_;
  uint32_t compiled_ = 0;
};

void compare_pipeline(std::span<const Path> files, const Path& folder, std::span<Compiler, 2> compilers,
                      unsigned rounds, CodeComparison& comparison) {
  Shaders shaders(files.begin(), files.end());
  // Scoria goes first: it refuses what is invalid, where RADV may crash.
  const auto ours = compilers[0].figures(shaders);
  const auto theirs = compilers[1].figures(shaders);
  for (const auto& [stage, figures] : ours) {
    const Path& file = stage == VK_SHADER_STAGE_FRAGMENT_BIT ? files.back() : files.front();
    if (theirs.contains(stage)) comparison.shaders.push_back({relative(file, folder), {figures, theirs.at(stage)}});
  }
  std::array<std::vector<double>, 2> times;
  for (unsigned round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < times.size(); ++i) times[i].push_back(compilers[i].compile_ms(shaders));
  }
  comparison.pipelines.push_back({relative(files[0], folder), {median(times[0]), median(times[1])}});
}

constexpr std::pair<const char*, double CodeFigures::*> code_metrics[] = {{"instructions", &CodeFigures::instructions},
                                                                          {"code_bytes", &CodeFigures::code_bytes},
                                                                          {"vgprs", &CodeFigures::vgprs},
                                                                          {"used_vgprs", &CodeFigures::used_vgprs}};

// Geometric, for each of the two drivers.
std::vector<std::pair<const char*, std::array<double, 2>>> means(const CodeComparison& comparison) {
  const auto mean = [](const auto& rows, auto figure) {
    std::array<std::vector<double>, 2> values;
    for (const auto& row : rows) {
      for (size_t i = 0; i < values.size(); ++i) values[i].push_back(figure(row, i));
    }
    return std::array{geometric_mean(values[0]), geometric_mean(values[1])};
  };
  std::vector<std::pair<const char*, std::array<double, 2>>> all;
  for (const auto& metric : code_metrics) {
    all.emplace_back(metric.first, mean(comparison.shaders,
                                        [&](const auto& row, size_t i) { return row.figures[i].*metric.second; }));
  }
  all.emplace_back("compile_ms",
                   mean(comparison.pipelines, [](const auto& row, size_t i) { return row.compile_ms[i]; }));
  return all;
}

}  // namespace

CodeComparison compare_code(const Path& folder, const std::string& scoria_manifest, const std::string& radv_manifest,
                            unsigned rounds) {
  setenv("SCORIA_DEVICE", "amd", 1);
  setenv("RADV_FORCE_FAMILY", "navi31", 0);
  setenv("RADV_DEBUG", "nocache", 0);
  setenv("RADV_PERFTEST", "cswave32,pswave32,gewave32", 0);
  std::array compilers = {Compiler(scoria_manifest), Compiler(radv_manifest)};

  CodeComparison comparison;
  for (const std::vector<Path>& files : find_pipelines(folder)) {
    try {
      compare_pipeline(files, folder, compilers, rounds, comparison);
    } catch (const std::runtime_error& error) {
      comparison.left_out.push_back(fmt::format("{}: {}", relative(files[0], folder).native(), error.what()));
    }
  }
  if (comparison.shaders.empty()) {
    fail(ErrorKind::invalid_input, "nothing in {} compiles on both drivers{}", folder.native(),
         comparison.left_out.empty() ? "" : "; " + comparison.left_out[0]);
  }
  return comparison;
}

std::string to_text(const CodeComparison& comparison) {
  std::string text;
  for (const std::string& line : comparison.left_out) text += fmt::format("left out: {}\n", line);
  text += fmt::format("{} shaders in {} pipelines\n{:<16}{:>10}{:>10}{:>16}\n", comparison.shaders.size(),
                      comparison.pipelines.size(), "geometric mean", "Scoria", "RADV", "Scoria / RADV");
  for (const auto& [name, mean] : means(comparison)) {
    text += fmt::format("{:<16}{:>10.2f}{:>10.2f}{:>15.2f}x\n", name, mean[0], mean[1], mean[0] / mean[1]);
  }
  return text;
}

std::string to_json(const CodeComparison& comparison) {
  nlohmann::ordered_json json;
  for (const auto& [name, mean] : means(comparison)) json["means"][name] = mean;
  for (const auto& [name, figures] : comparison.shaders) {
    for (const auto& [key, figure] : code_metrics)
      json["shaders"][name][key] = {figures[0].*figure, figures[1].*figure};
  }
  for (const auto& [name, times] : comparison.pipelines) json["pipelines"][name]["compile_ms"] = times;
  json["left_out"] = comparison.left_out;
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace scoria::bench

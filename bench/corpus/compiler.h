// Makes pipelines of a corpus's shaders on one Vulkan driver, and reads what it says of their code.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/corpus/shader.h"
#include "client/device.h"

namespace scoria::bench {

// One compute shader, or a vertex and a fragment shader.
using Shaders = std::vector<CorpusShader>;

// A driver may keep several for one stage, of different widths.
struct Executable {
  VkShaderStageFlags stages = 0;
  uint32_t subgroup_size = 0;
  std::map<std::string, uint64_t> statistics;
};

// A `subgroup_size` other than 0 is required of a compute shader.
class Compiler {
 public:
  explicit Compiler(const std::string& manifest);

  // From making the modules until the pipeline exists. It is processor time: on a busy machine, the slower compiler
  // would also be interrupted more often.
  double compile_ms(Shaders& shaders, uint32_t subgroup_size);
  std::vector<Executable> executables(Shaders& shaders, uint32_t subgroup_size);

 private:
  struct Layout {
    std::vector<client::Owned<VkDescriptorSetLayout>> sets;
    client::Owned<VkPipelineLayout> pipeline;
  };

  Layout make_layout(const Shaders& shaders) const;
  client::Owned<VkPipeline> compile(Shaders& shaders, VkPipelineLayout layout, uint32_t subgroup_size,
                                    VkPipelineCreateFlags flags);

  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR features_ = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  client::Instance instance_;
  client::Device device_;
  uint32_t compiled_ = 0;
};

}  // namespace scoria::bench

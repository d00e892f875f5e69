#include "icd/pipelines/shader_stage.h"

#include <algorithm>

#include "icd/api/structures.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

std::vector<pipeline::SpecializationValue> read_specialization(const VkSpecializationInfo* info) {
  std::vector<pipeline::SpecializationValue> values;
  if (!info) return values;
  for (const VkSpecializationMapEntry& entry : std::span(info->pMapEntries, info->mapEntryCount)) {
    if (entry.offset > info->dataSize || entry.size > info->dataSize - entry.offset) {
      fail(ErrorKind::invalid_input, "specialization constant {} lies outside the data", entry.constantID);
    }
    // An entry that the shader does not use may have any size.
    uint64_t bits = 0;
    std::copy_n(static_cast<const std::byte*>(info->pData) + entry.offset, std::min(entry.size, sizeof(bits)),
                reinterpret_cast<std::byte*>(&bits));
    values.push_back({.id = entry.constantID, .bits = bits});
  }
  return values;
}

SharedWords read_words(const VkPipelineShaderStageCreateInfo& info) {
  if (info.module) return unwrap(info.module)->words();
  const auto* module =
      find_extension<const VkShaderModuleCreateInfo>(info, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  if (!module) fail(ErrorKind::invalid_input, "the stage has no shader module");
  return ShaderModule(*module).words();
}

}  // namespace

ShaderStage::ShaderStage(const VkPipelineShaderStageCreateInfo& info)
    : key{.stage = info.stage,
          .entry_point = info.pName,
          .specialization = read_specialization(info.pSpecializationInfo)},
      words(read_words(info)) {}

}  // namespace scoria::icd

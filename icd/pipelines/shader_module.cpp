#include "icd/pipelines/shader_module.h"

#include "icd/device/device.h"
#include "ir/limits.h"
#include "support/error.h"

namespace scoria::icd {

ShaderModule::ShaderModule(const VkShaderModuleCreateInfo& info) {
  const size_t word_count = info.codeSize / sizeof(uint32_t);
  if (info.codeSize > ir::limits::module_bytes) {
    fail(ErrorKind::over_limit, "the module has {} bytes, and the limit is {}", info.codeSize,
         ir::limits::module_bytes);
  }
  if (info.codeSize % sizeof(uint32_t) != 0) {
    fail(ErrorKind::invalid_input, "word {}: the module ends in the middle of it", word_count);
  }
  words_ = std::make_shared<std::vector<uint32_t>>(info.pCode, info.pCode + word_count);
}

void api::create_shader_module(Device& device, const VkShaderModuleCreateInfo& info,
                               const VkAllocationCallbacks* callbacks, VkShaderModule& shader) {
  shader = device.create<ShaderModule>(callbacks, info);
}

void api::destroy_shader_module(Device&, ShaderModule* shader, const VkAllocationCallbacks* callbacks) {
  destroy(shader, callbacks);
}

}  // namespace scoria::icd

// VkShaderModule: a copy of the SPIR-V, which nothing reads until a pipeline is made from it.
#pragma once

#include <span>
#include <vector>

#include "icd/api/object.h"

namespace scoria::icd {

class ShaderModule : public Object {
 public:
  explicit ShaderModule(const VkShaderModuleCreateInfo& info);

  std::span<const uint32_t> words() const { return words_; }

 private:
  std::vector<uint32_t> words_;
};

}  // namespace scoria::icd

// VkShaderModule: a copy of the SPIR-V, which nothing reads until a pipeline is made from it.
#pragma once

#include <memory>
#include <vector>

#include "icd/api/object.h"

namespace scoria::icd {

using SharedWords = std::shared_ptr<const std::vector<uint32_t>>;

class ShaderModule : public Object {
 public:
  explicit ShaderModule(const VkShaderModuleCreateInfo& info);

  const SharedWords& words() const { return words_; }

 private:
  SharedWords words_;
};

}  // namespace scoria::icd

// VkPipeline. Its shader is compiled and loaded when it is made, and never later.
#pragma once

#include "engine/dispatch.h"
#include "icd/api/object.h"

namespace scoria::icd {

class Pipeline : public Object {
 public:
  Pipeline(const Device& device, const VkComputePipelineCreateInfo& info);

  engine::Kernel& kernel() { return kernel_; }

 private:
  engine::Kernel kernel_;
};

}  // namespace scoria::icd

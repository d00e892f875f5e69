// VkSamplerYcbcrConversion. Its samplers copy it, and pipelines get it from those that are immutable in their layouts.
#pragma once

#include <optional>

#include "icd/api/object.h"
#include "ir/ycbcr_conversion.h"

namespace scoria::icd {

struct Conversion {
  ir::YcbcrConversion code;
  uint32_t plane_count = 1;               // Each takes a descriptor.
  std::optional<VkFilter> chroma_filter;  // Set if the planes after the first are smaller.
};

class SamplerYcbcrConversion : public Object {
 public:
  // Throws Error if the format or the model is unknown, or if explicit reconstruction is forced.
  SamplerYcbcrConversion(const VkSamplerYcbcrConversionCreateInfo& info, uint32_t descriptor_size);

  const Conversion& conversion() const { return conversion_; }

 private:
  Conversion conversion_;
};

}  // namespace scoria::icd

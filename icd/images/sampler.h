// VkSampler.
#pragma once

#include <memory>

#include "engine/emulation/host.h"
#include "engine/textures/texture_unit.h"
#include "icd/api/object.h"
#include "icd/images/ycbcr_conversion.h"

namespace scoria::icd {

class Sampler : public Object {
 public:
  Sampler(Device& device, const VkSamplerCreateInfo& info);

  // For a plane of a view. Subsampled chroma has a filter of its own.
  const codegen::SamplerDescription& description(uint32_t plane = 0) const {
    return plane != 0 && chroma_sampler_ ? chroma_sampler_->description_ : description_;
  }
  // One that changes nothing, if it was given none.
  const Conversion& conversion() const { return conversion_; }

 private:
  engine::TextureSampler sampler_;
  codegen::SamplerDescription description_;
  engine::EmulationHost::Lease border_slot_;
  Conversion conversion_;
  std::unique_ptr<Sampler> chroma_sampler_;
};

}  // namespace scoria::icd

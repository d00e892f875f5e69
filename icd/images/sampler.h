// VkSampler.
#pragma once

#include "engine/textures/texture_unit.h"
#include "icd/api/object.h"

namespace scoria::icd {

class Sampler : public Object {
 public:
  explicit Sampler(const VkSamplerCreateInfo& info);

  const engine::TextureSampler& texture_sampler() const { return sampler_; }

 private:
  engine::TextureSampler sampler_;
};

}  // namespace scoria::icd

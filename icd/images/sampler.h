// VkSampler.
#pragma once

#include "engine/emulation/host.h"
#include "engine/textures/texture_unit.h"
#include "icd/api/object.h"

namespace scoria::icd {

class Sampler : public Object {
 public:
  Sampler(Device& device, const VkSamplerCreateInfo& info);

  const codegen::SamplerDescription& description() const { return description_; }

 private:
  engine::TextureSampler sampler_;
  codegen::SamplerDescription description_;
  engine::EmulationHost::Lease border_slot_;
};

}  // namespace scoria::icd

// VkPipelineCache. It holds machine code, and docs/cache.md gives the format of its data.
#pragma once

#include "icd/api/object.h"
#include "pipeline/cache/driver/memory_cache.h"

namespace scoria::icd {

class PipelineCache : public Object {
 public:
  // Any initial data is accepted. What is wrong with it is logged as a warning.
  PipelineCache(Device& device, const VkPipelineCacheCreateInfo& info);

  pipeline::cache::MemoryCache& entries() { return entries_; }

 private:
  pipeline::cache::MemoryCache entries_;
};

}  // namespace scoria::icd

#include "icd/pipelines/pipeline_cache.h"

#include <fmt/core.h>

#include <algorithm>

#include "icd/device/device.h"
#include "icd/instance/instance.h"

namespace scoria::icd {

PipelineCache::PipelineCache(Device& device, const VkPipelineCacheCreateInfo& info)
    : entries_(device.backend().info(), device.compiler().explains_misses()) {
  if (info.initialDataSize == 0) return;
  const pipeline::cache::ReadResult result =
      entries_.load({static_cast<const std::byte*>(info.pInitialData), info.initialDataSize});

  const Log& log = device.physical_device().instance().log();
  if (result.verdict != pipeline::cache::Verdict::readable) {
    log.warning(fmt::format("vkCreatePipelineCache: the data is ignored, since {}", result.reason));
  } else if (!result.damage.empty()) {
    const pipeline::cache::Damage& first = result.damage.front();
    log.warning(fmt::format("vkCreatePipelineCache: the data is damaged at byte {}: {}. The sound entries are kept",
                            first.place.offset, first.cause));
  }
}

void api::create_pipeline_cache(Device& device, const VkPipelineCacheCreateInfo& info,
                                const VkAllocationCallbacks* callbacks, VkPipelineCache& cache) {
  cache = device.create<PipelineCache>(callbacks, device, info);
}

void api::destroy_pipeline_cache(Device&, PipelineCache* cache, const VkAllocationCallbacks* callbacks) {
  destroy(cache, callbacks);
}

VkResult api::get_pipeline_cache_data(Device&, PipelineCache* cache, size_t& size, void* data) {
  if (!data) {
    size = cache->entries().data_size();
    return VK_SUCCESS;
  }
  const auto [bytes, is_complete] = cache->entries().data(size);
  std::ranges::copy(bytes, static_cast<std::byte*>(data));
  size = bytes.size();
  return is_complete ? VK_SUCCESS : VK_INCOMPLETE;
}

void api::merge_pipeline_caches(Device&, PipelineCache* destination, std::span<const VkPipelineCache> sources) {
  for (VkPipelineCache source : sources) destination->entries().merge(unwrap(source)->entries());
}

}  // namespace scoria::icd

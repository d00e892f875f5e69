// VkPipelineCache. It keeps no pipelines: its data is Vulkan's header alone, and initial data is ignored.
#include <algorithm>
#include <cstring>

#include "icd/device/device.h"

namespace scoria::icd {

class PipelineCache : public Object {};

namespace {

VkPipelineCacheHeaderVersionOne make_header(const VkPhysicalDeviceProperties& device) {
  VkPipelineCacheHeaderVersionOne header = {.headerSize = sizeof(header),
                                            .headerVersion = VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                            .vendorID = device.vendorID,
                                            .deviceID = device.deviceID};
  std::ranges::copy(device.pipelineCacheUUID, header.pipelineCacheUUID);
  return header;
}

}  // namespace

void api::create_pipeline_cache(Device& device, const VkPipelineCacheCreateInfo&,
                                const VkAllocationCallbacks* callbacks, VkPipelineCache& cache) {
  cache = device.create<PipelineCache>(callbacks);
}

void api::destroy_pipeline_cache(Device&, PipelineCache* cache, const VkAllocationCallbacks* callbacks) {
  destroy(cache, callbacks);
}

VkResult api::get_pipeline_cache_data(Device& device, PipelineCache*, size_t& size, void* data) {
  const VkPipelineCacheHeaderVersionOne header = make_header(device.physical_device().core_properties());
  if (data && size < sizeof(header)) {
    size = 0;
    return VK_INCOMPLETE;
  }
  size = sizeof(header);
  if (data) std::memcpy(data, &header, size);
  return VK_SUCCESS;
}

void api::merge_pipeline_caches(Device&, PipelineCache*, std::span<const VkPipelineCache>) {}

}  // namespace scoria::icd

#include "bench/cache.h"

#include "bench/files.h"
#include "bench/stopwatch.h"
#include "bench/worker.h"
#include "client/kernel.h"

namespace scoria::bench {
namespace {

namespace fs = std::filesystem;
using client::Device;
using client::Kernel;
using shader_source::Spirv;
using Cache = client::Owned<VkPipelineCache>;

// Every worker saves a cache's data. The parent renames it to the file that the later workers load.
constexpr const char* saved_file = "saved.cache";
constexpr const char* warm_file = "warm.cache";
constexpr const char* disk_folder = "disk";

Cache make_cache(const Device& device, std::span<const char> data) {
  return device.create(vkCreatePipelineCache, vkDestroyPipelineCache,
                       {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, data.size(), data.data()});
}

std::vector<Kernel> make_kernels(const Device& device, std::span<const Spirv> shaders, VkPipelineCache cache,
                                 VkPipelineCreateFlags flags) {
  std::vector<Kernel> made;
  for (size_t i = 0; i < shaders.size(); ++i) {
    const Dispatch& dispatch = kernels()[i].dispatches.front();
    const auto push_constant_size = static_cast<uint32_t>(std::span(dispatch.push_constants).size_bytes());
    made.emplace_back(device, shaders[i],
                      client::KernelOptions{.bindings = std::vector(dispatch.bindings.size(), client::storage_buffer),
                                            .push_constant_size = push_constant_size,
                                            .cache = cache,
                                            .flags = flags});
  }
  return made;
}

void save_cache(const Device& device, std::span<const Spirv> shaders, const fs::path& path) {
  const Cache cache = make_cache(device, {});
  make_kernels(device, shaders, cache, 0);
  size_t size = 0;
  device.check(vkGetPipelineCacheData(device.handle(), cache, &size, nullptr), "vkGetPipelineCacheData");
  std::vector<char> data(size);
  device.check(vkGetPipelineCacheData(device.handle(), cache, &size, data.data()), "vkGetPipelineCacheData");
  write_file<char>(path, data);
}

}  // namespace

Scaling scale_cache(const std::string& name, const std::string& manifest, unsigned rounds) {
  const WorkerFolder cold_folder;
  const WorkerFolder warm_folder;
  for (const Workload& workload : kernels()) {
    const Spirv spirv = compile_shaders(workload).workload;
    for (const WorkerFolder* folder : {&cold_folder, &warm_folder})
      write_file<uint32_t>(*folder / workload.name, spirv);
  }
  const Driver cold{"cold", manifest};
  Driver warm{"warm", manifest};
  if (name == disk_cache_scaling) warm.environment = {"SCORIA_CACHE=" + (warm_folder / disk_folder).string()};
  warm_folder.run(name, warm, 1);
  if (name == application_cache_scaling) fs::rename(warm_folder / saved_file, warm_folder / warm_file);

  std::vector<Sample> cold_samples;
  std::vector<Sample> warm_samples;
  for (unsigned round = 0; round < rounds; ++round) {
    cold_samples.push_back(cold_folder.run(name, cold, 1));
    warm_samples.push_back(warm_folder.run(name, warm, 1));
  }
  return {name, compile_time, summarize(cold.name, cold_samples), summarize(warm.name, warm_samples)};
}

void time_pipelines(const fs::path& folder, const std::string& manifest) {
  std::vector<Spirv> shaders;
  for (const Workload& workload : kernels()) shaders.push_back(read_file<uint32_t>(folder / workload.name));
  const std::vector<char> data =
      fs::exists(folder / warm_file) ? read_file<char>(folder / warm_file) : std::vector<char>();
  const bool warm = !data.empty() || fs::exists(folder / disk_folder);
  const client::Instance instance({.driver_manifest = manifest});
  const Device device(instance, {.robust_access = false});

  Sample sample{.device_name = std::to_array(device.properties().deviceName)};
  const Stopwatch stopwatch;
  const Cache cache = data.empty() ? Cache() : make_cache(device, data);
  const std::vector<Kernel> made =
      make_kernels(device, shaders, cache, warm ? VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT : 0);
  sample.figures.compile_ms = stopwatch.elapsed_ms();

  save_cache(device, shaders, folder / saved_file);
  write_sample(folder, sample);
}

}  // namespace scoria::bench

#include "cli/devices/devices.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "cli/devices/ask.h"
#include "cli/exit_codes.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "client/instance.h"
#include "pipeline/registry.h"
#include "support/error.h"
#include "tool_support/own_driver.h"

namespace scoria::cli {
namespace {

std::string version_text(uint32_t version) {
  return fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                     VK_API_VERSION_PATCH(version));
}

OfferedDevice describe(VkPhysicalDevice handle) {
  VkPhysicalDeviceVulkan13Properties v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &v13};
  VkPhysicalDeviceProperties2 chain = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11};
  vkGetPhysicalDeviceProperties2(handle, &chain);
  const VkPhysicalDeviceProperties& properties = chain.properties;

  OfferedDevice device = {.name = properties.deviceName,
                          .api_version = version_text(properties.apiVersion),
                          .driver_version = version_text(properties.driverVersion),
                          .subgroup_size = v11.subgroupSize,
                          .min_subgroup_size = v13.minSubgroupSize,
                          .max_subgroup_size = v13.maxSubgroupSize,
                          .cache_uuid = hexadecimal(properties.pipelineCacheUUID)};
  for (const codegen::Backend* backend : pipeline::backends()) {
    if (backend->info().device_id == properties.deviceID) device.device = backend->info().name;
  }
  return device;
}

std::vector<Capabilities> ask_other_driver(const Path& manifest) {
  const std::string path = std::filesystem::absolute(manifest);
  if (!std::filesystem::is_regular_file(manifest)) fail(ErrorKind::invalid_input, "{} is not a file", path);
  use_driver(path);
  try {
    const client::Instance instance;
    std::vector<Capabilities> devices;
    for (VkPhysicalDevice handle : instance.physical_devices()) devices.push_back(ask_capabilities(instance, handle));
    return devices;
  } catch (const client::VulkanError& error) {
    fail(ErrorKind::invalid_input, "{} gives no device: {}", path, error.what());
  }
}

void ask_loader(DevicesReport& report, std::span<const Capabilities> others) {
  report.manifest = use_own_driver();
  client::Instance instance;
  // The driver gives its reasons to each messenger, and the loader fails the enumeration if it finds no device.
  for (const client::Message& message : instance.take_messages()) {
    const bool is_error = message.severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    if (is_error && std::ranges::count(report.problems, message.text) == 0) report.problems.push_back(message.text);
  }
  for (VkPhysicalDevice handle : instance.physical_devices()) {
    const OfferedDevice& device = report.offered.emplace_back(describe(handle));
    for (const Capabilities& other : others) {
      report.comparisons.push_back({device.device, other.name, version_text(other.api_version),
                                    find_shortfall(ask_capabilities(instance, handle), other)});
    }
  }
}

DevicesReport find_devices(std::span<const Capabilities> others) {
  DevicesReport report;
  try {
    ask_loader(report, others);
  } catch (const std::runtime_error& error) {
    if (report.problems.empty()) report.problems.emplace_back(error.what());
  }
  for (const codegen::Backend* backend : pipeline::backends()) {
    const std::string_view name = backend->info().name;
    if (std::ranges::count(report.offered, name, &OfferedDevice::device) == 0) report.not_offered.emplace_back(name);
  }
  return report;
}

std::string limit_text(const Limit& limit) {
  std::vector<std::string> numbers;
  numbers.reserve(limit.values.size());
  for (const long double value : limit.values) {
    numbers.push_back(limit.sense == Sense::flags  ? fmt::format("{:#x}", static_cast<uint64_t>(value))
                      : value == std::trunc(value) ? fmt::format("{:.0f}", value)
                                                   : fmt::format("{}", static_cast<float>(value)));
  }
  return joined(numbers);
}

void print_comparison(const Comparison& comparison) {
  const auto& [extensions, features, limits] = comparison.lacking;
  print_line("");
  print_line("Beside {} (Vulkan {}), {} lacks {}, {} and {}.", comparison.other_name, comparison.other_api_version,
             comparison.device, counted(extensions.size(), "extension", "extensions"),
             counted(features.size(), "feature", "features"), counted(limits.size(), "limit", "limits"));
  for (const std::string& name : extensions) print_line("  extension  {}", name);
  for (const std::string& name : features) print_line("  feature    {}", name);
  for (const auto& [name, ours, theirs] : limits) {
    print_line("  limit      {}: {} against {}", name, limit_text(ours), limit_text(theirs));
  }
}

void print_devices(const DevicesReport& report) {
  for (const OfferedDevice& device : report.offered) {
    print_line("{}: {}", device.device, device.name);
    print_table("<<", {{"  Vulkan", device.api_version},
                       {"  driver", device.driver_version},
                       {"  subgroup size", fmt::format("{} ({} to {} on request)", device.subgroup_size,
                                                       device.min_subgroup_size, device.max_subgroup_size)},
                       {"  cache UUID", device.cache_uuid}});
  }
  if (!report.not_offered.empty()) print_line("Not offered: {}", joined(report.not_offered));
  for (const std::string& problem : report.problems) print_line("Problem: {}", problem);
  if (!report.manifest.empty()) print_line("Manifest: {}", report.manifest);
  for (const Comparison& comparison : report.comparisons) print_comparison(comparison);
}

}  // namespace

int devices(const DevicesOptions& options) {
  if (!options.device.empty()) setenv("SCORIA_DEVICE", options.device.c_str(), 1);
  const DevicesReport report =
      find_devices(options.compare.empty() ? std::vector<Capabilities>() : ask_other_driver(options.compare));
  options.json ? print_json(report) : print_devices(report);
  return report.offered.empty() ? exit_finding : exit_success;
}

}  // namespace scoria::cli

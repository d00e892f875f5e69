// The library's only exports, through which the loader finds every command, and the rules of vkGet*ProcAddr.
#include <algorithm>
#include <string_view>

#include "icd/api/entry_point_table.h"
#include "icd/device/device.h"
#include "icd/generated/capabilities.h"
#include "icd/instance/instance.h"

namespace scoria::icd {
namespace {

// From version 5 the loader itself checks the API version that a program asks for.
constexpr uint32_t oldest_interface_version = 5;
constexpr uint32_t newest_interface_version = 7;

template <typename Predicate>
PFN_vkVoidFunction find_thunk(std::string_view name, const Predicate& is_available) {
  auto row = std::ranges::lower_bound(entry_points, name, {}, &EntryPoint::name);
  for (; row != entry_points.end() && row->name == name; ++row) {
    if (is_available(*row)) return row->thunk;
  }
  return nullptr;
}

// An instance has every core command, and those of the device extensions that a device could enable.
bool instance_has(const Instance& instance, const EntryPoint& entry) {
  return entry.scope != CommandScope::global && std::ranges::all_of(entry.extensions, [&](std::string_view name) {
           return name.empty() || instance.extensions().contains(name) || find_offered(device_extensions, name);
         });
}

bool device_has(const Device& device, const EntryPoint& entry) {
  const Instance& instance = device.physical_device().instance();
  return entry.scope == CommandScope::device && entry.version <= instance.api_version() &&
         std::ranges::all_of(entry.extensions, [&](std::string_view name) {
           return name.empty() || instance.extensions().contains(name) || device.extensions().contains(name);
         });
}

}  // namespace

PFN_vkVoidFunction api::get_instance_proc_addr(Instance* instance, const char* name) {
  return find_thunk(name, [&](const EntryPoint& entry) {
    if (instance) return instance_has(*instance, entry);
    return entry.scope == CommandScope::global || entry.name == "vkGetInstanceProcAddr";
  });
}

PFN_vkVoidFunction api::get_device_proc_addr(Device& device, const char* name) {
  return find_thunk(name, [&](const EntryPoint& entry) { return device_has(device, entry); });
}

}  // namespace scoria::icd

namespace icd = scoria::icd;

extern "C" {

[[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* pVersion) {
  if (*pVersion < icd::oldest_interface_version) return VK_ERROR_INCOMPATIBLE_DRIVER;
  *pVersion = std::min(*pVersion, icd::newest_interface_version);
  return VK_SUCCESS;
}

[[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance,
                                                                                  const char* pName) {
  return icd::find_thunk(pName, [&](const icd::EntryPoint& entry) {
    return entry.scope == icd::CommandScope::physical_device && icd::instance_has(*icd::unwrap(instance), entry);
  });
}

[[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* pName) {
  // Version 7 lets the loader ask for the other two exports here.
  const std::string_view name = pName;
  if (name == "vk_icdNegotiateLoaderICDInterfaceVersion") {
    return reinterpret_cast<PFN_vkVoidFunction>(vk_icdNegotiateLoaderICDInterfaceVersion);
  }
  if (name == "vk_icdGetPhysicalDeviceProcAddr") {
    return reinterpret_cast<PFN_vkVoidFunction>(vk_icdGetPhysicalDeviceProcAddr);
  }
  return icd::api::get_instance_proc_addr(icd::unwrap(instance), pName);
}

}  // extern "C"

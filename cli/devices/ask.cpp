#include "cli/devices/ask.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

namespace scoria::cli {
namespace {

using Numbers = std::vector<long double>;

template <typename Type>
Numbers read(const std::byte* from) {
  if constexpr (std::is_same_v<Type, VkExtent2D>) {
    return read<uint32_t[2]>(from);
  } else if constexpr (std::is_same_v<Type, VkExtent3D>) {
    return read<uint32_t[3]>(from);
  } else {
    std::array<std::remove_extent_t<Type>, std::max<size_t>(std::extent_v<Type>, 1)> values;
    std::memcpy(values.data(), from, sizeof values);
    return {values.begin(), values.end()};
  }
}

struct Member {
  const char* name;
  Sense sense;
  VkStructureType structure;
  size_t structure_size;
  // The device knows the structure if it has this version, or one of these extensions.
  uint32_t version;
  std::array<const char*, 4> extensions;
  size_t offset;
  Numbers (*read)(const std::byte*);
};

constexpr Member members[] = {
#include "cli/capability_table.inc"
};

Numbers ask(VkPhysicalDevice device, const Member& member) {
  std::vector<std::byte> bytes(member.structure_size);
  std::memcpy(bytes.data(), &member.structure, sizeof member.structure);
  const auto fill = [&]<typename Head>(void (*get)(VkPhysicalDevice, Head*), VkStructureType type) {
    Head head = {type, bytes.data()};
    get(device, member.structure == type ? reinterpret_cast<Head*>(bytes.data()) : &head);
  };
  member.sense == Sense::feature ? fill(vkGetPhysicalDeviceFeatures2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
                                 : fill(vkGetPhysicalDeviceProperties2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  return member.read(&bytes[member.offset]);
}

void add_extensions(const client::Instance& instance, std::set<std::string>& names, const auto& enumerate) {
  uint32_t count = 0;
  instance.check(enumerate(&count, nullptr), "listing extensions");
  std::vector<VkExtensionProperties> extensions(count);
  instance.check(enumerate(&count, extensions.data()), "listing extensions");
  for (const VkExtensionProperties& each : extensions) names.emplace(each.extensionName);
}

}  // namespace

Capabilities ask_capabilities(const client::Instance& instance, VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  Capabilities found = {.name = properties.deviceName, .api_version = properties.apiVersion};
  add_extensions(instance, found.extensions, [](uint32_t* count, VkExtensionProperties* extensions) {
    return vkEnumerateInstanceExtensionProperties(nullptr, count, extensions);
  });
  add_extensions(instance, found.extensions, [&](uint32_t* count, VkExtensionProperties* extensions) {
    return vkEnumerateDeviceExtensionProperties(device, nullptr, count, extensions);
  });
  const auto has = [&](const char* extension) { return extension && found.extensions.contains(extension); };
  for (const Member& member : members) {
    if (found.api_version < member.version && std::ranges::none_of(member.extensions, has)) continue;
    Numbers values = ask(device, member);
    if (member.sense != Sense::feature) {
      found.limits.try_emplace(member.name, Limit{member.sense, std::move(values)});
    } else if (values[0] != 0) {
      found.features.emplace(member.name);
    }
  }
  return found;
}

}  // namespace scoria::cli

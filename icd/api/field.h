// Where a member of the generated Features or Properties is reported in one of Vulkan's structures.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace scoria::icd {

// Stands for VkPhysicalDeviceFeatures, which has no structure type. It must be one that never stands in a chain, and
// programs do put VK_STRUCTURE_TYPE_MAX_ENUM there, to have a structure skipped.
inline constexpr VkStructureType core_features = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO;

struct Field {
  const char* name;
  VkStructureType structure;
  uint32_t offset;
  uint32_t flat_offset;
  uint32_t size;
};

// Fills in one structure. It leaves alone one that it does not know.
template <typename Flat>
void write_fields(const Flat& flat, VkStructureType type, void* structure) {
  for (const Field& field : Flat::fields) {
    if (field.structure != type) continue;
    std::memcpy(static_cast<std::byte*>(structure) + field.offset,
                reinterpret_cast<const std::byte*>(&flat) + field.flat_offset, field.size);
  }
}

template <typename Flat>
void write_chain(const Flat& flat, void* chain) {
  for (auto* next = static_cast<VkBaseOutStructure*>(chain); next; next = next->pNext) {
    write_fields(flat, next->sType, next);
  }
}

}  // namespace scoria::icd

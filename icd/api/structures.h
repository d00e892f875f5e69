// Helpers for Vulkan's structures: pNext chains and fixed-size strings.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <string_view>

namespace scoria::icd {

// The structure of this type that extends `base`, or null. T is const for an input.
template <typename T, typename Base>
T* find_extension(const Base& base, VkStructureType type) {
  void* first = const_cast<void*>(base.pNext);
  auto* next = static_cast<VkBaseOutStructure*>(first);
  while (next && next->sType != type) next = next->pNext;
  return reinterpret_cast<T*>(next);
}

template <size_t Size>
void copy_string(char (&destination)[Size], std::string_view text) {
  destination[text.copy(destination, Size - 1)] = '\0';
}

}  // namespace scoria::icd

// The output of a command that is called twice: once for the count, and once for the items.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstdint>

namespace scoria::icd {

template <typename T>
class OutArray {
 public:
  OutArray(uint32_t* count, T* items) : count_(count), items_(items) {}

  // Calls `write(item, value)` for as many values as fit, so that an item keeps its sType and pNext.
  template <typename Values, typename Write>
  VkResult assign(const Values& values, const Write& write) const {
    const uint32_t total = std::size(values);
    *count_ = items_ ? std::min(*count_, total) : total;
    for (uint32_t i = 0; items_ && i < *count_; ++i) write(items_[i], std::data(values)[i]);
    return *count_ == total ? VK_SUCCESS : VK_INCOMPLETE;
  }

  template <typename Values>
  VkResult assign(const Values& values) const {
    return assign(values, [](T& item, const T& value) { item = value; });
  }

  VkResult assign_none() const {
    *count_ = 0;
    return VK_SUCCESS;
  }

 private:
  uint32_t* count_;
  T* items_;
};

}  // namespace scoria::icd

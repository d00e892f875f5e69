// A failed Vulkan call, as an exception.
#pragma once

#include <volk.h>

#include <stdexcept>
#include <string_view>

namespace scoria::client {

class VulkanError : public std::runtime_error {
 public:
  // `cause` is what the driver or the loader said of the failure, and may be empty.
  VulkanError(VkResult result, std::string_view action, std::string_view cause);
  VkResult result() const { return result_; }

 private:
  VkResult result_;
};

}  // namespace scoria::client

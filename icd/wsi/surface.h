// VkSurfaceKHR. The driver makes its own, and so needs none of the loader's.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include "icd/api/object.h"
#include "icd/wsi/native_window.h"

namespace scoria::icd {

class WindowSurface : public Object {
 public:
  explicit WindowSurface(std::unique_ptr<NativeWindow> window) : window_(std::move(window)) {}

  const NativeWindow& window() const { return *window_; }

  // A swapchain holds the claim until it is retired. Throws ApiError if another holds one.
  using Claim = std::shared_ptr<void>;
  Claim claim();

 private:
  std::unique_ptr<NativeWindow> window_;
  std::weak_ptr<void> claim_;
};

// Throws ApiError unless a swapchain can have the format.
void check_surface_format(VkFormat format);

// instance_extensions, less the window systems whose libraries cannot be opened, and what the loader cannot pass on.
std::span<const VkExtensionProperties> available_instance_extensions();

}  // namespace scoria::icd

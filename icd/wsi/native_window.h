// What a surface and a swapchain need of a window system. Members throw ApiError once the window or its server is gone.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "engine/notifier.h"
#include "fixed_function/surface.h"
#include "icd/wsi/platform_types.h"

namespace scoria::icd {

using Deadline = engine::Clock::time_point;

inline constexpr uint32_t max_swapchain_images = 16;

// Shows the images of one swapchain, which are numbered in the order of add_image.
class Presenter {
 public:
  virtual ~Presenter() = default;

  // `file` holds the pixels from its start, and stays the caller's.
  virtual void add_image(const fixed_function::Surface& /*pixels*/, int /*file*/, size_t /*file_size*/) {}

  // If true, the queue calls `show`, which then must not throw, while the program may be calling the other members
  // about other images. If false, vkQueuePresentKHR does.
  virtual bool shows_from_queue() const { return true; }
  // For the images shown from now on. vkQueuePresentKHR calls it.
  virtual void set_mode(VkPresentModeKHR /*mode*/) {}
  // With no rectangles, all of the image has changed.
  virtual void show(uint32_t /*image*/, std::span<const VkRectLayerKHR> /*changed*/) {}

  // These two are for an image that has been shown. The wait may end early, and returns false at the deadline.
  virtual bool is_reading(uint32_t /*image*/) { return false; }
  virtual bool wait_for_release(uint32_t /*image*/, Deadline /*deadline*/) { return true; }

  // Starts to find out whether the window still has the images' size.
  virtual void look_at_window() {}
  // The latest answer, after waiting for a pending one until the deadline. With a scaling, every size fits.
  virtual bool fits_window(Deadline /*deadline*/) { return true; }
};

struct WindowState {
  std::optional<VkExtent2D> extent;  // None if the swapchain decides it.
  uint32_t min_image_count = 2;
  VkCompositeAlphaFlagsKHR composite_alpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
};

// As it stands, a window that shows nothing: a headless surface.
class NativeWindow {
 public:
  virtual ~NativeWindow() = default;

  virtual bool can_present() const { return true; }
  virtual WindowState state() const { return {}; }
  virtual std::unique_ptr<Presenter> make_presenter(const VkSwapchainCreateInfoKHR& /*info*/) const {
    return std::make_unique<Presenter>();
  }
};

// Whether the libraries can be opened.
bool has_xcb();
bool has_xlib();
bool has_wayland();

// Waits until the socket has input or has been closed. Returns false at the deadline.
bool wait_for_input(int socket, Deadline deadline);

}  // namespace scoria::icd

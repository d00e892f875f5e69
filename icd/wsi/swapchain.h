// VkSwapchainKHR. Its images are in memory that is shared with the window system, so the driver copies nothing.
//
// An image is acquired only when nothing reads it any more. So its fence is signalled at once, and its semaphore, like
// every binary one, needs no state.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <span>

#include "engine/queue.h"
#include "icd/images/image.h"
#include "icd/wsi/surface.h"

namespace scoria::icd {

class Swapchain : public Object {
 public:
  Swapchain(Device& device, const VkSwapchainCreateInfoKHR& info);
  ~Swapchain();

  void retire() { claim_.reset(); }
  VkResult get_images(OutArray<VkImage> images);
  // Makes another image share the memory of one of these.
  void bind(Image& image, uint32_t index);

  VkResult acquire(uint64_t timeout_ns, Fence* fence, uint32_t& index);
  // Takes back an image that has been acquired.
  void release(uint32_t index);
  void set_present_mode(VkPresentModeKHR mode) { presenter_->set_mode(mode); }
  VkResult present(uint32_t index, std::span<const VkRectLayerKHR> changed);

 private:
  struct Unmap {
    size_t size;
    void operator()(std::byte* memory) const;
  };

  struct Slot {
    Slot(const codegen::Backend& backend, const VkImageCreateInfo& info)
        : image(backend, info), memory(nullptr, {image.size()}) {}

    Image image;
    std::unique_ptr<std::byte, Unmap> memory;
    engine::EmulationHost::Lease allocation;
    bool acquired = false;
    uint64_t present = 0;  // The number of its latest, counting from 1.
  };

  void add_image(const codegen::Backend& backend, const VkImageCreateInfo& info);
  Slot& slot(uint32_t index);
  std::optional<uint32_t> wait_for_free_image(Deadline deadline);
  bool is_in_flight(uint32_t index);

  engine::Queue& queue_;
  WindowSurface::Claim claim_;
  std::deque<Slot> slots_;
  std::unique_ptr<Presenter> presenter_;
  uint64_t presents_ = 0;
  engine::Counter shown_ = 0;  // How many of those the presenter has been given.
};

}  // namespace scoria::icd

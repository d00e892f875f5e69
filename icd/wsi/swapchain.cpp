#include "icd/wsi/swapchain.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <utility>
#include <vector>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/device/device.h"
#include "icd/sync/fence.h"

namespace scoria::icd {
namespace {

struct MemoryFile {
  MemoryFile() = default;
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() {
    if (descriptor >= 0) close(descriptor);
  }

  int descriptor = memfd_create("scoria-swapchain", MFD_CLOEXEC);
};

uint64_t nanoseconds_until(Deadline deadline) {
  if (deadline == engine::no_deadline) return UINT64_MAX;
  return std::max<int64_t>(std::chrono::nanoseconds(deadline - engine::Clock::now()).count(), 0);
}

// Of two results of presenting, the one that the command returns.
VkResult worse(VkResult a, VkResult b) { return a == VK_SUCCESS || (a > 0 && b < 0) ? b : a; }

// They follow the presentations in the queue, even those that failed. By then the window system has its own reference
// to an image's memory.
void signal_present_fences(Queue& queue, const VkPresentInfoKHR& info) {
  const auto* fences =
      find_extension<const VkSwapchainPresentFenceInfoEXT>(info, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT);
  if (!fences) return;
  engine::Batch batch;
  for (VkFence fence : std::span(fences->pFences, fences->swapchainCount)) {
    if (fence) batch.signals.push_back(unwrap(fence)->signaled());
  }
  queue.engine().submit(std::move(batch));
}

}  // namespace

Swapchain::Swapchain(Device& device, const VkSwapchainCreateInfoKHR& info) : queue_(device.engine()) {
  WindowSurface& surface = *unwrap(info.surface);
  claim_ = surface.claim();
  check_surface_format(info.imageFormat);
  if (info.minImageCount > max_swapchain_images) {
    fail(VK_ERROR_INITIALIZATION_FAILED, "a swapchain has at most {} images, and not {}", max_swapchain_images,
         info.minImageCount);
  }
  const uint32_t count = std::max(info.minImageCount, surface.window().state().min_image_count);
  presenter_ = surface.window().make_presenter(info);
  for (uint32_t i = 0; i < count; ++i) {
    add_image(device.backend(), {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = info.imageFormat,
                                 .extent = {info.imageExtent.width, info.imageExtent.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .tiling = VK_IMAGE_TILING_OPTIMAL,
                                 .usage = info.imageUsage});
  }
}

Swapchain::~Swapchain() {
  try {
    queue_.wait_for({&shown_, presents_});
  } catch (const engine::QueueLost&) {
    return;  // It will show nothing more.
  }
}

void Swapchain::Unmap::operator()(std::byte* memory) const { munmap(memory, size); }

void Swapchain::add_image(const codegen::Backend& backend, const VkImageCreateInfo& info) {
  Slot& added = slots_.emplace_back(backend, info);
  const size_t size = added.image.size();
  const MemoryFile file;
  const bool has_file = file.descriptor >= 0 && ftruncate(file.descriptor, static_cast<off_t>(size)) == 0;
  void* memory = has_file ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, 0) : MAP_FAILED;
  if (memory == MAP_FAILED) {
    fail(VK_ERROR_OUT_OF_DEVICE_MEMORY, "the system refused {} bytes of shared memory: {}", size,
         std::generic_category().message(errno));
  }
  added.memory.reset(static_cast<std::byte*>(memory));
  if (backend.emulation()) added.allocation = queue_.emulation_host().add_allocation({added.memory.get(), size});
  added.image.bind(added.memory.get());
  presenter_->add_image(added.image.surface(VK_IMAGE_ASPECT_COLOR_BIT, 0), file.descriptor, size);
}

Swapchain::Slot& Swapchain::slot(uint32_t index) {
  if (index >= slots_.size()) fail(ErrorKind::invalid_input, "a swapchain of {} has no image {}", slots_.size(), index);
  return slots_[index];
}

VkResult Swapchain::get_images(OutArray<VkImage> images) {
  std::vector<VkImage> handles;
  handles.reserve(slots_.size());
  for (Slot& each : slots_) handles.push_back(wrap(&each.image));
  return images.assign(handles);
}

void Swapchain::bind(Image& image, uint32_t index) {
  Slot& owner = slot(index);
  if (image.size() != owner.image.size()) fail(ErrorKind::invalid_input, "the image is unlike those of the swapchain");
  image.bind(owner.memory.get());
}

bool Swapchain::is_in_flight(uint32_t index) { return shown_ < slots_[index].present || presenter_->is_reading(index); }

// The first that is free, since an image that is never used costs no memory.
std::optional<uint32_t> Swapchain::wait_for_free_image(Deadline deadline) {
  while (true) {
    std::optional<uint32_t> oldest;
    for (uint32_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].acquired) continue;
      if (!is_in_flight(i)) return i;
      if (!oldest || slots_[i].present < slots_[*oldest].present) oldest = i;
    }
    if (!oldest) return std::nullopt;
    const engine::Point shown = {&shown_, slots_[*oldest].present};
    const bool in_time = shown.reached() ? presenter_->wait_for_release(*oldest, deadline)
                                         : queue_.wait({&shown, 1}, {.timeout_ns = nanoseconds_until(deadline)});
    if (!in_time) return std::nullopt;
  }
}

VkResult Swapchain::acquire(uint64_t timeout_ns, Fence* fence, uint32_t& index) {
  queue_.throw_if_lost();
  if (!claim_) return VK_ERROR_OUT_OF_DATE_KHR;
  const Deadline deadline = engine::deadline_after(timeout_ns);
  presenter_->look_at_window();
  const std::optional<uint32_t> free = wait_for_free_image(deadline);

  // With frames in flight the answer may be stuck behind them, so it is left for `present`. With none it is quick, and
  // saves a program that draws on demand a frame of the wrong size.
  bool is_idle = true;
  for (uint32_t i = 0; i < slots_.size(); ++i) is_idle = is_idle && !is_in_flight(i);
  const bool fits = presenter_->fits_window(is_idle ? deadline : Deadline());
  if (!free) return timeout_ns == 0 ? VK_NOT_READY : VK_TIMEOUT;

  index = *free;
  slots_[index].acquired = true;
  if (fence) queue_.signal(fence->signaled());
  return fits ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}

void Swapchain::release(uint32_t index) {
  if (!std::exchange(slot(index).acquired, false)) {
    fail(ErrorKind::invalid_input, "image {} has not been acquired", index);
  }
}

// The queue runs in order, and the semaphores' signals have been submitted. So to follow the queue is to wait for them.
VkResult Swapchain::present(uint32_t index, std::span<const VkRectLayerKHR> changed) {
  release(index);
  Slot& presented = slots_[index];
  const bool fits = presenter_->fits_window(engine::no_deadline);  // First, since the size decides where it goes.
  if (presenter_->shows_from_queue()) {
    queue_.submit({.signals = {{&shown_, presents_ + 1}}, .host_work = [this, index] { presenter_->show(index, {}); }});
    presented.present = ++presents_;
  } else {
    queue_.wait_idle();
    shown_ = presented.present = ++presents_;
    presenter_->show(index, presents_ == 1 ? changed.first(0) : changed);
  }
  return fits ? VK_SUCCESS : VK_SUBOPTIMAL_KHR;
}

void api::create_swapchain(Device& device, const VkSwapchainCreateInfoKHR& info, const VkAllocationCallbacks* callbacks,
                           VkSwapchainKHR& swapchain) {
  if (info.oldSwapchain) unwrap(info.oldSwapchain)->retire();  // Even if the new one cannot be made.
  swapchain = device.create<Swapchain>(callbacks, device, info);
}

void api::destroy_swapchain(Device&, Swapchain* swapchain, const VkAllocationCallbacks* callbacks) {
  destroy(swapchain, callbacks);
}

VkResult api::get_swapchain_images(Device&, Swapchain* swapchain, OutArray<VkImage> images) {
  return swapchain->get_images(images);
}

VkResult api::acquire_next_image(Device&, Swapchain* swapchain, uint64_t timeout, Semaphore*, Fence* fence,
                                 uint32_t& index) {
  return swapchain->acquire(timeout, fence, index);
}

VkResult api::acquire_next_image2(Device&, const VkAcquireNextImageInfoKHR& info, uint32_t& index) {
  return unwrap(info.swapchain)->acquire(info.timeout, unwrap(info.fence), index);
}

void api::release_swapchain_images(Device&, const VkReleaseSwapchainImagesInfoEXT& info) {
  for (const uint32_t index : std::span(info.pImageIndices, info.imageIndexCount))
    unwrap(info.swapchain)->release(index);
}

VkResult api::queue_present(Queue& queue, const VkPresentInfoKHR& info) {
  const auto* regions = find_extension<const VkPresentRegionsKHR>(info, VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR);
  const auto* modes =
      find_extension<const VkSwapchainPresentModeInfoEXT>(info, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
  VkResult overall = VK_SUCCESS;
  for (uint32_t i = 0; i < info.swapchainCount; ++i) {
    std::span<const VkRectLayerKHR> changed;
    if (regions && regions->pRegions && regions->pRegions[i].pRectangles) {
      changed = {regions->pRegions[i].pRectangles, regions->pRegions[i].rectangleCount};
    }
    if (modes) unwrap(info.pSwapchains[i])->set_present_mode(modes->pPresentModes[i]);
    VkResult result = VK_SUCCESS;
    try {
      result = unwrap(info.pSwapchains[i])->present(info.pImageIndices[i], changed);
    } catch (...) {  // The other swapchains are still presented to.
      result = report_failure(&queue, "vkQueuePresentKHR");
    }
    if (info.pResults) info.pResults[i] = result;
    overall = worse(overall, result);
  }
  signal_present_fences(queue, info);
  return overall;
}

}  // namespace scoria::icd

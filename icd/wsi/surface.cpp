#include "icd/wsi/surface.h"

#include <dlfcn.h>
#include <link.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <string_view>
#include <vector>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/instance/instance.h"

namespace scoria::icd {
namespace {

// What X11 and Wayland both take as it is.
constexpr std::array<VkSurfaceFormatKHR, 2> surface_formats = {{
    {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
    {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
}};

constexpr std::array present_modes = {VK_PRESENT_MODE_IMMEDIATE_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                      VK_PRESENT_MODE_FIFO_KHR};

constexpr VkExtent2D decided_by_swapchain = {UINT32_MAX, UINT32_MAX};

// Older loaders crash on a null surface before they reach the driver. A loader is calling us, so its version is taken
// from the name of its file, and not from a call back into it.
bool loader_takes_null_surfaces() {
  const std::unique_ptr<void, int (*)(void*)> loader(dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_NOLOAD), dlclose);
  if (!loader) return true;
  const link_map* map = nullptr;
  if (dlinfo(loader.get(), RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) return false;
  std::error_code ignored;
  return strverscmp(std::filesystem::canonical(map->l_name, ignored).filename().c_str(), "libvulkan.so.1.4.306") >= 0;
}

bool is_available(const VkExtensionProperties& extension) {
  const std::string_view name = extension.extensionName;
  if (name == VK_GOOGLE_SURFACELESS_QUERY_EXTENSION_NAME) return loader_takes_null_surfaces();
  if (name == VK_KHR_XCB_SURFACE_EXTENSION_NAME) return has_xcb();
  if (name == VK_KHR_XLIB_SURFACE_EXTENSION_NAME) return has_xlib();
  return name != VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME || has_wayland();
}

// For a window system that only another driver offers, the loader passes its own VkIcdSurfaceBase.
bool is_ours(WindowSurface* surface) { return valid_loader_magic_value(surface); }

WindowState state_of(WindowSurface* surface) {
  if (!is_ours(surface)) fail(VK_ERROR_SURFACE_LOST_KHR, "Scoria cannot present to this kind of surface");
  return surface->window().state();
}

VkExtent2D largest_extent(const PhysicalDevice& device, const WindowState& state) {
  const uint32_t side = device.core_properties().limits.maxImageDimension2D;
  return state.extent.value_or(VkExtent2D{side, side});
}

// A swapchain can change between all modes. The one that is asked about comes first, since a short list must hold it.
void list_compatible_modes(const VkPhysicalDeviceSurfaceInfo2KHR& info, VkSurfacePresentModeCompatibilityEXT& list) {
  std::array modes = present_modes;
  if (const auto* asked =
          find_extension<const VkSurfacePresentModeEXT>(info, VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_EXT)) {
    std::ranges::partition(modes, [&](VkPresentModeKHR mode) { return mode == asked->presentMode; });
  }
  OutArray(&list.presentModeCount, list.pPresentModes).assign(modes);
}

// An image is never stretched, since the driver copies no pixels.
void describe_scaling(const PhysicalDevice& device, VkExtent2D largest_unscaled,
                      VkSurfacePresentScalingCapabilitiesEXT& scaling) {
  constexpr VkPresentGravityFlagsEXT gravities =
      VK_PRESENT_GRAVITY_MIN_BIT_EXT | VK_PRESENT_GRAVITY_MAX_BIT_EXT | VK_PRESENT_GRAVITY_CENTERED_BIT_EXT;
  const VkExtent2D largest = largest_extent(device, {});
  scaling.supportedPresentScaling = VK_PRESENT_SCALING_ONE_TO_ONE_BIT_EXT;
  scaling.supportedPresentGravityX = gravities;
  scaling.supportedPresentGravityY = gravities;
  scaling.minScaledImageExtent = {1, 1};
  scaling.maxScaledImageExtent = {std::max(largest.width, largest_unscaled.width),
                                  std::max(largest.height, largest_unscaled.height)};
}

}  // namespace

WindowSurface::Claim WindowSurface::claim() {
  if (!claim_.expired()) {
    fail(VK_ERROR_NATIVE_WINDOW_IN_USE_KHR, "the surface has a swapchain, which is not given as oldSwapchain");
  }
  Claim claim = std::make_shared<bool>();
  claim_ = claim;
  return claim;
}

void check_surface_format(VkFormat format) {
  if (std::ranges::count(surface_formats, format, &VkSurfaceFormatKHR::format) != 0) return;
  fail(VK_ERROR_INITIALIZATION_FAILED, "a swapchain must be B8G8R8A8_SRGB or B8G8R8A8_UNORM, and not format {}",
       static_cast<int>(format));
}

std::span<const VkExtensionProperties> available_instance_extensions() {
  static const std::vector<VkExtensionProperties> available = [] {
    std::vector<VkExtensionProperties> list;
    std::ranges::copy_if(instance_extensions, std::back_inserter(list), is_available);
    return list;
  }();
  return available;
}

bool wait_for_input(int socket, Deadline deadline) {
  pollfd watched = {.fd = socket, .events = POLLIN};
  while (true) {
    const auto left = std::max(deadline - engine::Clock::now(), engine::Clock::duration::zero());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec timeout = {seconds.count(), std::chrono::nanoseconds(left - seconds).count()};
    const int ready = ppoll(&watched, 1, deadline == engine::no_deadline ? nullptr : &timeout, nullptr);
    if (ready >= 0 || errno != EINTR) return ready != 0;
  }
}

void api::create_headless_surface(Instance& instance, const VkHeadlessSurfaceCreateInfoEXT&,
                                  const VkAllocationCallbacks* callbacks, VkSurfaceKHR& surface) {
  surface = instance.create<WindowSurface>(callbacks, std::make_unique<NativeWindow>());
}

void api::destroy_surface(Instance&, WindowSurface* surface, const VkAllocationCallbacks* callbacks) {
  destroy(surface, callbacks);
}

void api::get_physical_device_surface_support(PhysicalDevice&, uint32_t /*family*/, WindowSurface* surface,
                                              VkBool32& supported) {
  supported = is_ours(surface) && surface->window().can_present();
}

void api::get_physical_device_surface_capabilities(PhysicalDevice& device, WindowSurface* surface,
                                                   VkSurfaceCapabilitiesKHR& capabilities) {
  const WindowState state = state_of(surface);
  capabilities = {
      .minImageCount = state.min_image_count,
      .maxImageCount = max_swapchain_images,
      .currentExtent = state.extent.value_or(decided_by_swapchain),
      .minImageExtent = state.extent.value_or(VkExtent2D{1, 1}),
      .maxImageExtent = largest_extent(device, state),
      .maxImageArrayLayers = 1,
      .supportedTransforms = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
      .currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
      .supportedCompositeAlpha = state.composite_alpha,
      .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                             VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
  };
}

void api::get_physical_device_surface_capabilities2(PhysicalDevice& device, const VkPhysicalDeviceSurfaceInfo2KHR& info,
                                                    VkSurfaceCapabilities2KHR& capabilities) {
  VkSurfaceCapabilitiesKHR& core = capabilities.surfaceCapabilities;
  if (info.surface) {
    get_physical_device_surface_capabilities(device, unwrap(info.surface), core);
  } else {  // As VK_GOOGLE_surfaceless_query has it.
    core = {.minImageCount = UINT32_MAX,
            .maxImageCount = UINT32_MAX,
            .currentExtent = decided_by_swapchain,
            .currentTransform = VK_SURFACE_TRANSFORM_INHERIT_BIT_KHR};
  }
  if (auto* protection = find_extension<VkSurfaceProtectedCapabilitiesKHR>(
          capabilities, VK_STRUCTURE_TYPE_SURFACE_PROTECTED_CAPABILITIES_KHR)) {
    protection->supportsProtected = VK_FALSE;
  }
  if (auto* modes = find_extension<VkSurfacePresentModeCompatibilityEXT>(
          capabilities, VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_COMPATIBILITY_EXT)) {
    list_compatible_modes(info, *modes);
  }
  if (auto* scaling = find_extension<VkSurfacePresentScalingCapabilitiesEXT>(
          capabilities, VK_STRUCTURE_TYPE_SURFACE_PRESENT_SCALING_CAPABILITIES_EXT)) {
    describe_scaling(device, core.maxImageExtent, *scaling);
  }
}

VkResult api::get_physical_device_surface_formats(PhysicalDevice&, WindowSurface*,
                                                  OutArray<VkSurfaceFormatKHR> formats) {
  return formats.assign(surface_formats);
}

VkResult api::get_physical_device_surface_formats2(PhysicalDevice&, const VkPhysicalDeviceSurfaceInfo2KHR&,
                                                   OutArray<VkSurfaceFormat2KHR> formats) {
  return formats.assign(surface_formats,
                        [](VkSurfaceFormat2KHR& out, const VkSurfaceFormatKHR& format) { out.surfaceFormat = format; });
}

// With no surface, Vulkan allows FIFO alone.
VkResult api::get_physical_device_surface_present_modes(PhysicalDevice&, WindowSurface* surface,
                                                        OutArray<VkPresentModeKHR> modes) {
  return surface ? modes.assign(present_modes) : modes.assign(std::array{VK_PRESENT_MODE_FIFO_KHR});
}

VkResult api::get_physical_device_present_rectangles(PhysicalDevice& device, WindowSurface* surface,
                                                     OutArray<VkRect2D> rectangles) {
  return rectangles.assign(std::array{VkRect2D{.extent = largest_extent(device, state_of(surface))}});
}

void api::get_device_group_present_capabilities(Device&, VkDeviceGroupPresentCapabilitiesKHR& capabilities) {
  capabilities = {.sType = capabilities.sType,
                  .pNext = capabilities.pNext,
                  .presentMask = {1},
                  .modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR};
}

void api::get_device_group_surface_present_modes(Device&, WindowSurface*, VkDeviceGroupPresentModeFlagsKHR& modes) {
  modes = VK_DEVICE_GROUP_PRESENT_MODE_LOCAL_BIT_KHR;
}

}  // namespace scoria::icd

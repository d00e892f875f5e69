// What swapchains do on every window system, and which systems are offered.
#include <fstream>
#include <set>

#include "tests/wsi/presenting.h"

namespace scoria::driver_test {
namespace {

constexpr VkExtent2D size = {67, 33};

struct Headless : Program {
  explicit Headless(bool validation = true) : Program(VK_EXT_HEADLESS_SURFACE_EXTENSION_NAME, validation) {
    create_surface("vkCreateHeadlessSurfaceEXT",
                   VkHeadlessSurfaceCreateInfoEXT{.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT});
  }
};

TEST_CASE("a headless surface takes any size, in every present mode") {
  Headless program;
  for (const auto mode : {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
    Chain chain(program, program.swapchain_info(size, mode));
    CHECK(program.capabilities.currentExtent.width == UINT32_MAX);
    for (uint32_t frame = 0; frame < 5; ++frame) CHECK(chain.frame(frame) == VK_SUCCESS);
  }
}

TEST_CASE("each image is acquired once, and again only when the queue has reached its presentation") {
  Headless program(false);
  Chain chain(program, program.swapchain_info(size));
  std::set<uint32_t> acquired;
  while (chain.acquire(0) == VK_SUCCESS) REQUIRE(acquired.insert(chain.index).second);
  CHECK(acquired.size() == chain.images.size());
  CHECK(chain.acquire(0) == VK_NOT_READY);

  const auto event =
      program.device.create(vkCreateEvent, vkDestroyEvent, {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  Commands blocked(program.device);
  vkCmdWaitEvents(blocked.handle(), 1, event.address(), VK_PIPELINE_STAGE_HOST_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                  0, nullptr, 0, nullptr, 0, nullptr);
  VkCommandBuffer commands = blocked.finish();
  const VkSubmitInfo submit = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  REQUIRE(vkQueueSubmit(program.device.queue(), 1, &submit, VK_NULL_HANDLE) == VK_SUCCESS);
  const uint32_t presented = chain.index;
  const auto fence =
      program.device.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  const VkSwapchainPresentFenceInfoEXT fences = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT, nullptr, 1,
                                                 fence.address()};
  CHECK(chain.present(&fences) == VK_SUCCESS);
  CHECK(chain.acquire(1'000'000) == VK_TIMEOUT);
  CHECK(vkGetFenceStatus(program.device.handle(), fence) == VK_NOT_READY);
  vkSetEvent(program.device.handle(), event);
  CHECK(chain.acquire() == VK_SUCCESS);
  CHECK(chain.index == presented);
  CHECK(vkWaitForFences(program.device.handle(), 1, fence.address(), VK_TRUE, UINT64_MAX) == VK_SUCCESS);
}

TEST_CASE("a released image can be acquired again") {
  Headless program(false);
  VkSwapchainCreateInfoKHR info = program.swapchain_info(size);
  info.flags = VK_SWAPCHAIN_CREATE_DEFERRED_MEMORY_ALLOCATION_BIT_EXT;
  Chain chain(program, info);
  for (size_t i = 0; i < chain.images.size(); ++i) CHECK(chain.acquire() == VK_SUCCESS);
  const uint32_t last = chain.index;
  const auto release = program.find<PFN_vkReleaseSwapchainImagesEXT>("vkReleaseSwapchainImagesEXT");
  const VkReleaseSwapchainImagesInfoEXT images = {VK_STRUCTURE_TYPE_RELEASE_SWAPCHAIN_IMAGES_INFO_EXT, nullptr,
                                                  chain.handle, 1, &last};
  CHECK(release(program.device.handle(), &images) == VK_SUCCESS);
  CHECK(release(program.device.handle(), &images) == VK_ERROR_UNKNOWN);
  program.instance.expect_message("has not been acquired");
  CHECK(chain.acquire(0) == VK_SUCCESS);
  CHECK(chain.index == last);
  CHECK(chain.acquire(0) == VK_NOT_READY);
}

// The validation layer 1.3.239 knows only the first mode that it is asked about.
TEST_CASE("every present mode is compatible with the others, and is in even the shortest list of them") {
  const Headless program(false);
  CHECK(program.maintenance.swapchainMaintenance1);
  for (const auto mode : {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
    const VkSurfacePresentModeEXT asked = {VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_EXT, nullptr, mode};
    const VkPhysicalDeviceSurfaceInfo2KHR info = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR, &asked,
                                                  program.surface};
    VkSurfacePresentScalingCapabilitiesEXT scaling = {VK_STRUCTURE_TYPE_SURFACE_PRESENT_SCALING_CAPABILITIES_EXT};
    VkSurfacePresentModeCompatibilityEXT list = {VK_STRUCTURE_TYPE_SURFACE_PRESENT_MODE_COMPATIBILITY_EXT, &scaling};
    VkSurfaceCapabilities2KHR capabilities = {VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR, &list};
    VkPhysicalDevice device = program.device.physical_device();
    REQUIRE(vkGetPhysicalDeviceSurfaceCapabilities2KHR(device, &info, &capabilities) == VK_SUCCESS);
    CHECK(list.presentModeCount == 3);
    CHECK(scaling.supportedPresentScaling == VK_PRESENT_SCALING_ONE_TO_ONE_BIT_EXT);
    CHECK(scaling.maxScaledImageExtent.width == capabilities.surfaceCapabilities.maxImageExtent.width);

    VkPresentModeKHR first = VK_PRESENT_MODE_MAX_ENUM_KHR;
    list.presentModeCount = 1;
    list.pPresentModes = &first;
    REQUIRE(vkGetPhysicalDeviceSurfaceCapabilities2KHR(device, &info, &capabilities) == VK_SUCCESS);
    CHECK(first == mode);
  }
}

TEST_CASE("a surface has one swapchain, and a retired one only presents what it had given out") {
  Headless program(false);
  VkSwapchainCreateInfoKHR info = program.swapchain_info(size);
  Chain old(program, info);
  CHECK(old.acquire() == VK_SUCCESS);
  VkSwapchainKHR second = VK_NULL_HANDLE;
  CHECK(vkCreateSwapchainKHR(program.device.handle(), &info, nullptr, &second) == VK_ERROR_NATIVE_WINDOW_IN_USE_KHR);
  program.instance.expect_message("oldSwapchain");

  info.oldSwapchain = old.handle;
  Chain fresh(program, info);
  CHECK(old.present() == VK_SUCCESS);
  CHECK(old.acquire() == VK_ERROR_OUT_OF_DATE_KHR);
  CHECK(fresh.frame(1) == VK_SUCCESS);
  CHECK(fresh.present() == VK_ERROR_UNKNOWN);
  program.instance.expect_message("has not been acquired");
}

TEST_CASE("a window system is offered only if its library opens") {
  const ScopedVariable driver("VK_DRIVER_FILES", SCORIA_MANIFEST);
  const auto offered_without = [](const char* library) {
    const TemporaryFolder folder;
    std::ofstream(folder.path + '/' + library) << "not a library";
    cts::Process process(
        command({LIST_DEVICES}, {{"LD_LIBRARY_PATH", folder.path}, {"VK_LOADER_LAYERS_DISABLE", "*"}}));
    std::string systems;
    while (const auto line = line_with(process, "extension: ")) {
      for (const std::string system : {"headless", "wayland", "xcb", "xlib"}) {
        if (line->ends_with('_' + system + "_surface")) systems += system + ' ';
      }
    }
    return systems;
  };
  CHECK(offered_without("libxcb-shm.so.0") == "headless wayland xcb xlib ");
  CHECK(offered_without("libxcb.so.1") == "headless wayland ");
  CHECK(offered_without("libX11-xcb.so.1") == "headless wayland xcb ");
  CHECK(offered_without("libwayland-client.so.0") == "headless xcb xlib ");
}

}  // namespace
}  // namespace scoria::driver_test

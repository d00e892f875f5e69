// A program's side of presenting: a device, its surface, and swapchains whose images are painted with a pattern.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cts_runner/deqp/process.h"
#include "tests/icd/fixture.h"

namespace scoria::driver_test {

// Pixels are 0x00RRGGBB, row by row. Every seed gives another picture.
Words pattern(VkExtent2D extent, uint32_t seed);

class Program {
 public:
  explicit Program(const char* surface_extension, bool validation = true);
  ~Program();

  template <typename Info>
  void create_surface(const char* command, const Info& info) {
    using Create = VkResult (*)(VkInstance, const Info*, const VkAllocationCallbacks*, VkSurfaceKHR*);
    REQUIRE(find<Create>(command)(instance.handle(), &info, nullptr, &surface) == VK_SUCCESS);
  }
  template <typename Function>
  Function find(const char* command) const {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance.handle(), command));
  }

  VkResult query_capabilities();
  VkSwapchainCreateInfoKHR swapchain_info(VkExtent2D extent, VkPresentModeKHR mode = VK_PRESENT_MODE_FIFO_KHR);
  void wait_idle() const { CHECK(vkQueueWaitIdle(device.queue()) == VK_SUCCESS); }

  TestInstance instance;
  VkPhysicalDeviceSwapchainMaintenance1FeaturesEXT maintenance = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT};
  TestDevice device;
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  VkSurfaceCapabilitiesKHR capabilities = {};
};

class Chain {
 public:
  Chain(Program& program, const VkSwapchainCreateInfoKHR& info);

  // These work on `index`. Acquiring waits for its fence.
  VkResult acquire(uint64_t timeout = UINT64_MAX);
  void paint(uint32_t seed, VkImage alias = VK_NULL_HANDLE);
  VkResult present(const void* next = nullptr);
  VkResult present_and_wait(const void* next = nullptr);  // For a present fence.
  // Acquires, paints and presents. Returns the first result that is not VK_SUCCESS.
  VkResult frame(uint32_t seed);

  Owned<VkSwapchainKHR> handle;
  std::vector<VkImage> images;
  uint32_t index = 0;

 private:
  const TestDevice& device_;
  VkExtent2D extent_;
};

// A program from the PATH, which dies with this object.
cts::Command command(std::vector<std::string> words, cts::Environment variables = {});

// The first line of output that holds the text, if one comes.
std::optional<std::string> line_with(cts::Process& process, std::string_view text);

struct TemporaryFolder {
  TemporaryFolder();
  ~TemporaryFolder();

  std::string path;
};

}  // namespace scoria::driver_test

// VK_GOOGLE_surfaceless_query, which old loaders cannot pass on to a driver.
#include <dlfcn.h>
#include <vulkan/vk_icd.h>

#include <algorithm>
#include <memory>

#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

TEST_CASE("surfaceless queries are offered only under a loader that can pass them on") {
  const ScopedVariable driver("VK_DRIVER_FILES", SCORIA_MANIFEST);
  const TestInstance instance(false);
  uint32_t loader_version = 0;
  REQUIRE(vkEnumerateInstanceVersion(&loader_version) == VK_SUCCESS);
  uint32_t count = 64;
  std::vector<VkExtensionProperties> offered(count);
  REQUIRE(vkEnumerateInstanceExtensionProperties(nullptr, &count, offered.data()) == VK_SUCCESS);
  const bool is_offered = std::ranges::any_of(offered, [](const VkExtensionProperties& extension) {
    return std::string_view(extension.extensionName) == VK_GOOGLE_SURFACELESS_QUERY_EXTENSION_NAME;
  });
  CHECK(is_offered == (loader_version >= VK_MAKE_API_VERSION(0, 1, 4, 306)));
}

// It calls the driver with no loader, so that it runs whatever that one's version is.
TEST_CASE("formats, present modes and protection can be queried with no surface") {
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(SCORIA_LIBRARY, RTLD_NOW), dlclose);
  REQUIRE(library);
  const auto find = reinterpret_cast<PFN_vk_icdGetInstanceProcAddr>(dlsym(library.get(), "vk_icdGetInstanceProcAddr"));
  VkInstance instance = VK_NULL_HANDLE;
#define DRIVER(command) reinterpret_cast<PFN_##command>(find(instance, #command))
  const char* extensions[] = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .enabledExtensionCount = 2,
                                     .ppEnabledExtensionNames = extensions};
  REQUIRE(DRIVER(vkCreateInstance)(&info, nullptr, &instance) == VK_SUCCESS);
  VkPhysicalDevice device = VK_NULL_HANDLE;
  uint32_t count = 1;
  REQUIRE(DRIVER(vkEnumeratePhysicalDevices)(instance, &count, &device) >= VK_SUCCESS);

  CHECK(DRIVER(vkGetPhysicalDeviceSurfaceFormatsKHR)(device, VK_NULL_HANDLE, &count, nullptr) == VK_SUCCESS);
  REQUIRE(count == 2);
  VkPresentModeKHR modes[2] = {};
  CHECK(DRIVER(vkGetPhysicalDeviceSurfacePresentModesKHR)(device, VK_NULL_HANDLE, &count, modes) == VK_SUCCESS);
  CHECK(count == 1);
  CHECK(modes[0] == VK_PRESENT_MODE_FIFO_KHR);

  const VkPhysicalDeviceSurfaceInfo2KHR none = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SURFACE_INFO_2_KHR};
  VkSurfaceProtectedCapabilitiesKHR protection = {VK_STRUCTURE_TYPE_SURFACE_PROTECTED_CAPABILITIES_KHR, nullptr,
                                                  VK_TRUE};
  VkSurfaceCapabilities2KHR capabilities = {VK_STRUCTURE_TYPE_SURFACE_CAPABILITIES_2_KHR, &protection};
  CHECK(DRIVER(vkGetPhysicalDeviceSurfaceCapabilities2KHR)(device, &none, &capabilities) == VK_SUCCESS);
  CHECK_FALSE(protection.supportsProtected);
  CHECK(capabilities.surfaceCapabilities.minImageCount == UINT32_MAX);
  DRIVER(vkDestroyInstance)(instance, nullptr);
#undef DRIVER
}

}  // namespace
}  // namespace scoria::driver_test

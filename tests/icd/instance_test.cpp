// Instances and devices: identity, choosing devices, features, finding commands, and what all objects share.
#include <algorithm>
#include <cstdlib>

#include "tests/icd/fixture.h"

namespace scoria::driver_test {
namespace {

VkResult try_create_device(VkPhysicalDevice physical_device, const void* features, VkDevice& device) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
  return vkCreateDevice(physical_device, &info, nullptr, &device);
}

bool has_command(VkDevice device, const char* name) { return vkGetDeviceProcAddr(device, name) != nullptr; }

// Allocation callbacks that count, and that fail once their budget is spent.
struct CountingAllocator {
  static void* allocate(void* user, size_t size, size_t alignment, VkSystemAllocationScope) {
    auto& self = *static_cast<CountingAllocator*>(user);
    if (self.live == self.budget) return nullptr;
    ++self.live;
    return std::aligned_alloc(alignment, size);
  }
  static void* reallocate(void*, void*, size_t, size_t, VkSystemAllocationScope) { return nullptr; }
  static void release(void* user, void* memory) {
    static_cast<CountingAllocator*>(user)->live -= memory != nullptr;
    std::free(memory);
  }

  int budget = 0;
  int live = 0;
  VkAllocationCallbacks callbacks = {this, allocate, reallocate, release};
};

TEST_CASE("the default device is the CPU, under Scoria's own name and ids") {
  const ScopedVariable unset("SCORIA_DEVICE", nullptr);
  const TestInstance instance;
  REQUIRE(instance.physical_devices().size() == 1);
  VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties subgroups = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &driver};
  VkPhysicalDeviceVulkan11Properties core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &subgroups};
  VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &core};
  vkGetPhysicalDeviceProperties2(instance.physical_devices()[0], &all);

  CHECK(std::string(all.properties.deviceName) == "Scoria CPU");
  CHECK(all.properties.vendorID == 0x1FFFF);
  CHECK(all.properties.deviceID == 1);
  CHECK(all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU);
  CHECK(VK_API_VERSION_MINOR(all.properties.apiVersion) == 3);
  CHECK(std::string(driver.driverName) == "Scoria");
  CHECK(driver.driverID == 0);
  CHECK(subgroups.subgroupSize == 8);
  CHECK(core.subgroupSize == 8);
  CHECK(subgroups.supportedOperations == 0xFF);
  CHECK(core.subgroupSupportedOperations == 0xFF);
}

TEST_CASE("no conformance version is reported unless the user asks for one") {
  const auto major_version_with = [](const char* value) {
    const ScopedVariable variable("SCORIA_ASSUME_CONFORMANT", value);
    const TestInstance instance;
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
    vkGetPhysicalDeviceProperties2(instance.physical_devices().at(0), &all);
    return int{driver.conformanceVersion.major};
  };
  CHECK(major_version_with(nullptr) == 0);
  CHECK(major_version_with("0") == 0);
  CHECK(major_version_with("1") == 1);
}

TEST_CASE("SCORIA_DEVICE is a list, in which an unknown name is reported and the rest still count") {
  const ScopedVariable devices("SCORIA_DEVICE", " cpu , voodoo,cpu");
  TestInstance instance;
  CHECK(instance.physical_devices().size() == 1);
  instance.expect_message("SCORIA_DEVICE: there is no device 'voodoo'");
}

TEST_CASE("a device is refused, with the cause, for a feature it lacks or a malformed variable") {
  TestInstance instance(false);
  VkPhysicalDevice physical_device = instance.physical_devices().at(0);
  VkDevice device = VK_NULL_HANDLE;

  const VkPhysicalDeviceFeatures2 core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .features = {.sparseBinding = true}};
  CHECK(try_create_device(physical_device, &core, device) == VK_ERROR_FEATURE_NOT_PRESENT);
  instance.expect_message("sparseBinding");

  const VkPhysicalDeviceProtectedMemoryFeatures chained = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES, .protectedMemory = true};
  CHECK(try_create_device(physical_device, &chained, device) == VK_ERROR_FEATURE_NOT_PRESENT);
  instance.expect_message("protectedMemory");

  const ScopedVariable threads("SCORIA_THREADS", "many");
  CHECK(try_create_device(physical_device, nullptr, device) == VK_ERROR_INITIALIZATION_FAILED);
  instance.expect_message("SCORIA_THREADS");
}

TEST_CASE("a structure of unknown type in a chain is neither written nor read") {
  const TestInstance instance(false);
  VkPhysicalDevice physical_device = instance.physical_devices().at(0);
  struct {
    VkBaseOutStructure header = {VK_STRUCTURE_TYPE_MAX_ENUM};
    std::array<uint32_t, 64> words;
  } unknown;
  unknown.words.fill(7);
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &unknown};
  vkGetPhysicalDeviceFeatures2(physical_device, &features);
  CHECK(std::ranges::count(unknown.words, 7) == unknown.words.size());

  VkDevice device = VK_NULL_HANDLE;
  CHECK(try_create_device(physical_device, &unknown, device) == VK_SUCCESS);
  vkDestroyDevice(device, nullptr);
}

TEST_CASE("a device has the commands of the version that the program asked for") {
  const TestInstance instance(false, VK_API_VERSION_1_1);
  VkDevice device = VK_NULL_HANDLE;
  REQUIRE(try_create_device(instance.physical_devices().at(0), nullptr, device) == VK_SUCCESS);
  CHECK(has_command(device, "vkCmdDispatchBase"));
  CHECK_FALSE(has_command(device, "vkWaitSemaphores"));
  CHECK_FALSE(has_command(device, "vkGetPhysicalDeviceProperties"));
  vkDestroyDevice(device, nullptr);
}

TEST_CASE("a device has the commands of the extensions that are enabled") {
  on_every_device({.validation = false, .extensions = {"VK_KHR_timeline_semaphore"}}, [](TestDevice& device) {
    CHECK(has_command(device.handle(), "vkWaitSemaphoresKHR"));
    CHECK(has_command(device.handle(), "vkQueueSubmit2"));
    CHECK_FALSE(has_command(device.handle(), "vkQueueSubmit2KHR"));
    CHECK_FALSE(has_command(device.handle(), "vkCmdPushDescriptorSetKHR"));
  });
}

TEST_CASE("a short array gets as many extensions as fit, and all of them can be enabled together") {
  const TestInstance instance(true, VK_API_VERSION_1_3,
                              {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME,
                               VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME});
  VkPhysicalDevice physical_device = instance.physical_devices().at(0);
  std::vector<VkExtensionProperties> extensions(1000);
  uint32_t count = 2;
  CHECK(vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &count, extensions.data()) == VK_INCOMPLETE);
  CHECK(count == 2);
  count = extensions.size();
  REQUIRE(vkEnumerateDeviceExtensionProperties(physical_device, nullptr, &count, extensions.data()) == VK_SUCCESS);

  DeviceOptions options;
  for (uint32_t i = 0; i < count; ++i) options.extensions.push_back(extensions[i].extensionName);
  CHECK_NOTHROW(Device(instance, options));
}

TEST_CASE("binding sparse memory fails with the reason") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    CHECK(vkQueueBindSparse(device.queue(), 0, nullptr, VK_NULL_HANDLE) == VK_ERROR_FEATURE_NOT_PRESENT);
    device.instance.expect_message("vkQueueBindSparse: Scoria does not support sparse resources");
  });
}

TEST_CASE("objects come from the application's allocator, and a failed batch leaves none") {
  on_every_device([](TestDevice& device) {
    CountingAllocator allocator;
    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool = VK_NULL_HANDLE;
    CHECK(vkCreateCommandPool(device.handle(), &pool_info, &allocator.callbacks, &pool) == VK_ERROR_OUT_OF_HOST_MEMORY);
    device.instance.expect_message("out of host memory");
    allocator.budget = 3;
    REQUIRE(vkCreateCommandPool(device.handle(), &pool_info, &allocator.callbacks, &pool) == VK_SUCCESS);

    VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 3};
    VkCommandBuffer buffers[3];
    CHECK(vkAllocateCommandBuffers(device.handle(), &info, buffers) == VK_ERROR_OUT_OF_HOST_MEMORY);
    device.instance.expect_message("out of host memory");
    CHECK(std::ranges::count(buffers, nullptr) == 3);
    CHECK(allocator.live == 1);

    info.commandBufferCount = 2;
    CHECK(vkAllocateCommandBuffers(device.handle(), &info, buffers) == VK_SUCCESS);
    vkFreeCommandBuffers(device.handle(), pool, 1, buffers);
    CHECK(allocator.live == 2);
    vkDestroyCommandPool(device.handle(), pool, &allocator.callbacks);
    CHECK(allocator.live == 0);
  });
}

TEST_CASE("private data belongs to one object and one slot, and starts as zero") {
  on_every_device([](TestDevice& device) {
    const auto make_slot = [&] {
      return device.create(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot,
                           {VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO});
    };
    const auto get = [&](const Buffer& buffer, VkPrivateDataSlot slot) {
      uint64_t value = 1;
      vkGetPrivateData(device.handle(), VK_OBJECT_TYPE_BUFFER, reinterpret_cast<uint64_t>(buffer.handle()), slot,
                       &value);
      return value;
    };
    const Buffer marked(device, 4);
    const Buffer other(device, 4);
    for (int round = 0; round < 2; ++round) {
      const auto slot = make_slot();
      CHECK(get(marked, slot) == 0);
      for (const uint64_t value : {41, 42}) {
        vkSetPrivateData(device.handle(), VK_OBJECT_TYPE_BUFFER, reinterpret_cast<uint64_t>(marked.handle()), slot,
                         value);
      }
      CHECK(get(marked, slot) == 42);
      CHECK(get(other, slot) == 0);
    }
  });
}

TEST_CASE("more memory than the heap holds is refused") {
  on_every_device(invalid_usage, [](TestDevice& device) {
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = ~0ULL};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    CHECK(vkAllocateMemory(device.handle(), &info, nullptr, &memory) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
    device.instance.expect_message("more than the heap");
  });
}

}  // namespace
}  // namespace scoria::driver_test

#include "tests/wsi/presenting.h"

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace scoria::driver_test {

Words pattern(VkExtent2D extent, uint32_t seed) {
  Words pixels(size_t{extent.width} * extent.height);
  for (uint32_t i = 0; i < pixels.size(); ++i) pixels[i] = (i + 1) * (2 * seed + 40503) & 0xffffff;
  return pixels;
}

Program::Program(const char* surface_extension, bool validation)
    : instance(validation, VK_API_VERSION_1_3,
               {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME,
                VK_KHR_SURFACE_PROTECTED_CAPABILITIES_EXTENSION_NAME, VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME,
                surface_extension}),
      device(instance, {.extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_INCREMENTAL_PRESENT_EXTENSION_NAME,
                                       VK_KHR_SWAPCHAIN_MUTABLE_FORMAT_EXTENSION_NAME,
                                       VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME},
                        .extension_features = &maintenance}) {}

Program::~Program() { vkDestroySurfaceKHR(instance.handle(), surface, nullptr); }

VkResult Program::query_capabilities() {
  return vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device.physical_device(), surface, &capabilities);
}

VkSwapchainCreateInfoKHR Program::swapchain_info(VkExtent2D extent, VkPresentModeKHR mode) {
  VkBool32 supported = VK_FALSE;
  REQUIRE(vkGetPhysicalDeviceSurfaceSupportKHR(device.physical_device(), 0, surface, &supported) == VK_SUCCESS);
  REQUIRE(supported);
  REQUIRE(query_capabilities() == VK_SUCCESS);
  return {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
          .surface = surface,
          .minImageCount = capabilities.minImageCount,
          .imageFormat = VK_FORMAT_B8G8R8A8_UNORM,
          .imageExtent = extent,
          .imageArrayLayers = 1,
          .imageUsage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
          .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
          .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
          .presentMode = mode};
}

Chain::Chain(Program& program, const VkSwapchainCreateInfoKHR& info)
    : handle(program.device.create(vkCreateSwapchainKHR, vkDestroySwapchainKHR, info)),
      device_(program.device),
      extent_(info.imageExtent) {
  uint32_t count = 0;
  REQUIRE(vkGetSwapchainImagesKHR(device_.handle(), handle, &count, nullptr) == VK_SUCCESS);
  images.resize(count);
  REQUIRE(vkGetSwapchainImagesKHR(device_.handle(), handle, &count, images.data()) == VK_SUCCESS);
}

VkResult Chain::acquire(uint64_t timeout) {
  const auto fence = device_.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  const VkResult result = vkAcquireNextImageKHR(device_.handle(), handle, timeout, VK_NULL_HANDLE, fence, &index);
  if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
    CHECK(vkWaitForFences(device_.handle(), 1, fence.address(), VK_TRUE, UINT64_MAX) == VK_SUCCESS);
  } else {
    CHECK(vkGetFenceStatus(device_.handle(), fence) == VK_NOT_READY);
  }
  return result;
}

void Chain::paint(uint32_t seed, VkImage alias) {
  VkImage image = alias ? alias : images[index];
  const Buffer pixels = device_.holding(pattern(extent_, seed));
  for (uint32_t& pixel : pixels.as<uint32_t>())
    pixel |= 0xff000000;  // Weston's screenshots keep the unused byte as alpha.
  Commands commands(device_);
  const auto change_layout = [&](VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .image = image,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands.handle(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
  };
  const VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {extent_.width, extent_.height, 1}};
  change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
  vkCmdCopyBufferToImage(commands.handle(), pixels.handle(), image, VK_IMAGE_LAYOUT_GENERAL, 1, &all);
  change_layout(VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  commands.run();
}

VkResult Chain::present(const void* next) {
  VkResult own = VK_RESULT_MAX_ENUM;
  const VkPresentInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                 .pNext = next,
                                 .swapchainCount = 1,
                                 .pSwapchains = handle.address(),
                                 .pImageIndices = &index,
                                 .pResults = &own};
  const VkResult result = vkQueuePresentKHR(device_.queue(), &info);
  CHECK(own == result);
  return result;
}

VkResult Chain::present_and_wait(const void* next) {
  const auto fence = device_.create(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  // Some headers leave the const out of pNext.
  const VkSwapchainPresentFenceInfoEXT info = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT,
                                               const_cast<void*>(next), 1, fence.address()};
  const VkResult result = present(&info);
  CHECK(vkWaitForFences(device_.handle(), 1, fence.address(), VK_TRUE, 60'000'000'000) == VK_SUCCESS);
  return result;
}

VkResult Chain::frame(uint32_t seed) {
  const VkResult acquired = acquire();
  if (acquired < 0) return acquired;
  paint(seed);
  const VkResult presented = present();
  return acquired == VK_SUCCESS ? presented : acquired;
}

cts::Command command(std::vector<std::string> words, cts::Environment variables) {
  return {"/usr/bin/env", std::move(words), std::move(variables)};
}

std::optional<std::string> line_with(cts::Process& process, std::string_view text) {
  const auto deadline = cts::Clock::now() + std::chrono::minutes(1);
  std::optional<std::string> line = process.read_line(deadline);
  while (line && line->find(text) == std::string::npos) line = process.read_line(deadline);
  return line;
}

TemporaryFolder::TemporaryFolder() : path(std::filesystem::temp_directory_path() / "scoria-XXXXXX") {
  REQUIRE(mkdtemp(path.data()));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace scoria::driver_test

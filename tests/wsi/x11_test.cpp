// Presents to windows on an Xvfb of the test's own, and reads their pixels back from the server.
#include <algorithm>
#include <cstdlib>
#include <memory>

#include "tests/wsi/presenting.h"

// Last, for their macros.
#include <X11/Xlib-xcb.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

namespace scoria::driver_test {
namespace {

// Odd, and with padded rows.
constexpr VkExtent2D size = {131, 77};

template <typename T>
auto owned(T* reply) {
  return std::unique_ptr<T, void (*)(void*)>(reply, std::free);
}

class Server {
 public:
  explicit Server(const std::string& screen = "640x480x24", bool shared_memory = true)
      : process_(command({"Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-maxbigreqsize", "1", "-screen",
                          "0", screen, shared_memory ? "+extension" : "-extension", "MIT-SHM"})) {
    while (const auto line = line_with(process_, "")) {
      if (line->empty() || line->find_first_not_of("0123456789") != std::string::npos) continue;
      name = ':' + *line;
      return;
    }
    FAIL("Xvfb did not start");
  }

  void kill() { process_.finish(); }

  std::string name;

 private:
  cts::Process process_;
};

class TestWindow {
 public:
  TestWindow(xcb_connection_t* to, VkExtent2D extent) : connection(to), id(xcb_generate_id(to)) {
    const xcb_screen_t& screen = *xcb_setup_roots_iterator(xcb_get_setup(to)).data;
    visual = screen.root_visual;
    const uint32_t background = 0x123456;
    xcb_create_window(to, XCB_COPY_FROM_PARENT, id, screen.root, 0, 0, extent.width, extent.height, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, visual, XCB_CW_BACK_PIXEL, &background);
    xcb_map_window(to, id);
  }

  void resize(VkExtent2D extent) const {
    xcb_configure_window(connection, id, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, &extent);
  }

  Words pixels(VkExtent2D extent, int16_t x = 0, int16_t y = 0) const {
    const auto request =
        xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, id, x, y, extent.width, extent.height, 0xffffff);
    const auto reply = owned(xcb_get_image_reply(connection, request, nullptr));
    REQUIRE(reply);
    const auto* first = reinterpret_cast<const uint32_t*>(xcb_get_image_data(reply.get()));
    return {first, first + reply->length};
  }

  // The window asks for no events, so any would be the driver's doing.
  bool has_events() const {
    owned(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), nullptr));
    return owned(xcb_poll_for_event(connection)) != nullptr;
  }

  xcb_connection_t* connection;
  xcb_window_t id;
  xcb_visualid_t visual = 0;
};

struct XcbProgram {
  explicit XcbProgram(const Server& server, VkExtent2D extent = size, bool validation = true)
      : connection(xcb_connect(server.name.c_str(), nullptr), xcb_disconnect),
        window(connection.get(), extent),
        program(VK_KHR_XCB_SURFACE_EXTENSION_NAME, validation) {
    program.create_surface("vkCreateXcbSurfaceKHR",
                           VkXcbSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                                                     .connection = connection.get(),
                                                     .window = window.id});
  }

  bool shows(VkExtent2D extent, uint32_t seed) const {
    program.wait_idle();
    return window.pixels(extent) == pattern(extent, seed);
  }

  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> connection;
  TestWindow window;
  Program program;
};

TEST_CASE("frames reach an X window, and a resize is suboptimal until the swapchain is replaced") {
  for (const bool shared_memory : {true, false}) {
    INFO("MIT-SHM: ", shared_memory);
    const Server server("1200x1000x24", shared_memory);
    XcbProgram x(server);
    Chain chain(x.program, x.program.swapchain_info(size));
    CHECK(x.program.capabilities.currentExtent.width == size.width);
    for (uint32_t frame = 0; frame < 6; ++frame) CHECK(chain.frame(frame) == VK_SUCCESS);
    CHECK(x.shows(size, 5));

    constexpr VkExtent2D larger = {1199, 999};  // More than one request can hold.
    x.window.resize(larger);
    CHECK(chain.acquire() == VK_SUBOPTIMAL_KHR);
    chain.paint(6);
    CHECK(chain.present() == VK_SUBOPTIMAL_KHR);
    CHECK(x.shows(size, 6));
    CHECK(x.window.pixels({1, 1}, size.width) == Words{0x123456});

    VkSwapchainCreateInfoKHR info = x.program.swapchain_info(larger, VK_PRESENT_MODE_MAILBOX_KHR);
    info.oldSwapchain = chain.handle;
    Chain replacement(x.program, info);
    chain.handle = {};
    CHECK(replacement.frame(7) == VK_SUCCESS);
    CHECK(x.shows(larger, 7));
    CHECK_FALSE(x.window.has_events());
  }
}

TEST_CASE("with one-to-one scaling, an image fits an X window of any size, and lies where its gravity says") {
  for (const bool shared_memory : {true, false}) {
    INFO("MIT-SHM: ", shared_memory);
    const Server server("640x480x24", shared_memory);
    XcbProgram x(server);
    const VkSwapchainPresentScalingCreateInfoEXT scaling = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_SCALING_CREATE_INFO_EXT,
        .scalingBehavior = VK_PRESENT_SCALING_ONE_TO_ONE_BIT_EXT,
        .presentGravityX = VK_PRESENT_GRAVITY_CENTERED_BIT_EXT,
        .presentGravityY = VK_PRESENT_GRAVITY_MAX_BIT_EXT};
    VkSwapchainCreateInfoKHR info = x.program.swapchain_info(size);
    info.pNext = &scaling;
    Chain chain(x.program, info);

    x.window.resize({size.width + 40, size.height + 30});
    CHECK(chain.acquire() == VK_SUCCESS);
    chain.paint(1);
    CHECK(chain.present_and_wait() == VK_SUCCESS);
    CHECK(x.window.pixels(size, 20, 30) == pattern(size, 1));
    CHECK(x.window.pixels({1, 1}, 20 + size.width, 30) == Words{0x123456});

    x.window.resize({size.width, 1});
    CHECK(chain.frame(2) == VK_SUCCESS);
    x.program.wait_idle();
    const Words all = pattern(size, 2);
    CHECK(x.window.pixels({size.width, 1}) == Words(all.end() - size.width, all.end()));
  }
}

TEST_CASE("frames of the emulated devices, whose rows are padded, reach an X window") {
  const Server server;
  for (const auto& [name, id] : {std::pair("amd", 2U), std::pair("intel", 3U)}) {
    const ScopedVariable device("SCORIA_DEVICE", name);
    XcbProgram x(server);
    REQUIRE(x.program.device.properties().deviceID == id);
    Chain chain(x.program, x.program.swapchain_info(size));
    for (uint32_t frame = 0; frame < 3; ++frame) CHECK(chain.frame(frame) == VK_SUCCESS);
    CHECK(x.shows(size, 2));
  }
}

TEST_CASE("an image that is bound to a swapchain of mutable format shares its memory") {
  const Server server;
  XcbProgram x(server, size, false);
  const VkFormat formats[] = {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB};
  const VkImageFormatListCreateInfo list = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, nullptr, 2, formats};
  VkSwapchainCreateInfoKHR info = x.program.swapchain_info(size);
  info.pNext = &list;
  info.flags = VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
  Chain chain(x.program, info);
  CHECK(chain.acquire() == VK_SUCCESS);
  CHECK(chain.acquire() == VK_SUCCESS);

  const VkImageSwapchainCreateInfoKHR owner = {VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR, &list, chain.handle};
  const auto alias =
      x.program.device.create(vkCreateImage, vkDestroyImage,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .pNext = &owner,
                               .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = info.imageFormat,
                               .extent = {size.width, size.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = info.imageUsage});
  const VkBindImageMemorySwapchainInfoKHR place = {VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_SWAPCHAIN_INFO_KHR, nullptr,
                                                   chain.handle, chain.index};
  const VkBindImageMemoryInfo bind = {
      .sType = VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, .pNext = &place, .image = alias};
  REQUIRE(vkBindImageMemory2(x.program.device.handle(), 1, &bind) == VK_SUCCESS);
  chain.paint(3, alias);
  CHECK(chain.present() == VK_SUCCESS);
  CHECK(x.shows(size, 3));
}

TEST_CASE("the surface is lost with its X window or server") {
  for (const bool whole_server : {false, true}) {
    Server server;
    XcbProgram x(server, size, false);
    Chain chain(x.program, x.program.swapchain_info(size));
    CHECK(chain.frame(0) == VK_SUCCESS);
    CHECK(chain.acquire() == VK_SUCCESS);
    x.program.wait_idle();
    whole_server ? server.kill() : static_cast<void>(xcb_destroy_window(x.connection.get(), x.window.id));
    const VkResult presented = chain.present();
    CHECK((presented == VK_SUCCESS || presented == VK_ERROR_SURFACE_LOST_KHR));
    x.program.wait_idle();
    CHECK_FALSE(x.window.has_events());
    CHECK(chain.acquire() == VK_ERROR_SURFACE_LOST_KHR);
    CHECK(x.program.query_capabilities() == VK_ERROR_SURFACE_LOST_KHR);
    x.program.instance.expect_message(whole_server ? "the X server has gone" : "the X window has been destroyed");
  }
}

TEST_CASE("a window of 16 bits is not supported") {
  const Server server("640x480x16");
  const XcbProgram x(server);
  VkPhysicalDevice device = x.program.device.physical_device();
  VkBool32 supported = VK_TRUE;
  CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(device, 0, x.program.surface, &supported) == VK_SUCCESS);
  CHECK_FALSE(supported);
  CHECK_FALSE(x.program.find<PFN_vkGetPhysicalDeviceXcbPresentationSupportKHR>(
      "vkGetPhysicalDeviceXcbPresentationSupportKHR")(device, 0, x.connection.get(), x.window.visual));
}

TEST_CASE("frames reach a window of Xlib") {
  const Server server;
  XInitThreads();
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(server.name.c_str()), XCloseDisplay);
  REQUIRE(display);
  const TestWindow window(XGetXCBConnection(display.get()), size);
  Program program(VK_KHR_XLIB_SURFACE_EXTENSION_NAME);
  program.create_surface(
      "vkCreateXlibSurfaceKHR",
      VkXlibSurfaceCreateInfoKHR{
          .sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, .dpy = display.get(), .window = window.id});
  CHECK(
      program.find<PFN_vkGetPhysicalDeviceXlibPresentationSupportKHR>("vkGetPhysicalDeviceXlibPresentationSupportKHR")(
          program.device.physical_device(), 0, display.get(), window.visual));
  Chain chain(program, program.swapchain_info(size, VK_PRESENT_MODE_IMMEDIATE_KHR));
  for (uint32_t frame = 0; frame < 4; ++frame) {
    CHECK(chain.frame(frame) == VK_SUCCESS);
    XSync(display.get(), 0);
  }
  program.wait_idle();
  const bool shows_last = window.pixels(size) == pattern(size, 3);
  CHECK(shows_last);
  CHECK(XPending(display.get()) == 0);
}

}  // namespace
}  // namespace scoria::driver_test

// Presents to a window that fills a headless Weston of the test's own, and takes screenshots of it.
#include <fullscreen_shell.h>
#include <png.h>
#include <wayland-client.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <thread>

#include "tests/wsi/presenting.h"

// After the types that it uses.
#include <vulkan/vulkan_wayland.h>

namespace scoria::driver_test {
namespace {

constexpr VkExtent2D size = {131, 77};

template <typename T>
using Object = std::unique_ptr<T, void (*)(T*)>;

class Weston {
 public:
  Weston()
      : process_(command({"weston", "--backend=headless-backend.so", "--shell=fullscreen-shell.so", "--use-pixman",
                          "--no-config", "--debug", "--socket=test", "--width=" + std::to_string(size.width),
                          "--height=" + std::to_string(size.height)},
                         variables())) {
    REQUIRE_MESSAGE(line_with(process_, "fullscreen-shell.so'"), "Weston did not start");  // It listens by then.
  }

  std::string socket() const { return folder_.path + "/test"; }
  void kill() { process_.finish(); }

  Words screenshot() const {
    cts::Process shooter(command({"weston-screenshooter"}, variables()));
    line_with(shooter, "a line that never comes");
    REQUIRE(shooter.finish().code == 0);
    Words pixels(size_t{size.width} * size.height);
    for (const auto& file : std::filesystem::directory_iterator(folder_.path)) {
      if (file.path().extension() != ".png") continue;
      png_image image = {.version = PNG_IMAGE_VERSION};
      REQUIRE(png_image_begin_read_from_file(&image, file.path().c_str()));
      REQUIRE(size_t{image.width} * image.height == pixels.size());
      image.format = PNG_FORMAT_BGRA;
      REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
      std::filesystem::remove(file.path());
    }
    for (uint32_t& pixel : pixels) pixel &= 0xffffff;
    return pixels;
  }

 private:
  cts::Environment variables() const {
    return {{"XDG_RUNTIME_DIR", folder_.path}, {"XDG_PICTURES_DIR", folder_.path}, {"WAYLAND_DISPLAY", "test"}};
  }

  TemporaryFolder folder_;
  cts::Process process_;
};

class TestWindow {
 public:
  explicit TestWindow(const Weston& weston)
      : display(wl_display_connect(weston.socket().c_str()), wl_display_disconnect) {
    REQUIRE(display);
    static constexpr wl_registry_listener on_global = {add_global, [](void*, wl_registry*, uint32_t) {}};
    const Object<wl_registry> registry(wl_display_get_registry(display.get()), wl_registry_destroy);
    wl_registry_add_listener(registry.get(), &on_global, this);
    wl_display_roundtrip(display.get());
    REQUIRE((compositor_ && shell_));

    surface.reset(wl_compositor_create_surface(compositor_.get()));
    zwp_fullscreen_shell_v1_present_surface(shell_.get(), surface.get(), ZWP_FULLSCREEN_SHELL_V1_PRESENT_METHOD_CENTER,
                                            nullptr);
  }

  Object<wl_display> display;
  Object<wl_surface> surface = {nullptr, wl_surface_destroy};

 private:
  static void add_global(void* data, wl_registry* registry, uint32_t name, const char* kind, uint32_t /*version*/) {
    TestWindow& self = *static_cast<TestWindow*>(data);
    if (std::string_view(kind) == wl_compositor_interface.name) {
      self.compositor_.reset(
          static_cast<wl_compositor*>(wl_registry_bind(registry, name, &wl_compositor_interface, 4)));
    } else if (std::string_view(kind) == zwp_fullscreen_shell_v1_interface.name) {
      self.shell_.reset(static_cast<zwp_fullscreen_shell_v1*>(
          wl_registry_bind(registry, name, &zwp_fullscreen_shell_v1_interface, 1)));
    }
  }

  Object<wl_compositor> compositor_ = {nullptr, wl_compositor_destroy};
  Object<zwp_fullscreen_shell_v1> shell_ = {nullptr, zwp_fullscreen_shell_v1_destroy};
};

struct WaylandProgram {
  explicit WaylandProgram(bool validation = true) : program(VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME, validation) {
    program.create_surface("vkCreateWaylandSurfaceKHR",
                           VkWaylandSurfaceCreateInfoKHR{.sType = VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                                         .display = window.display.get(),
                                                         .surface = window.surface.get()});
  }

  bool shows(uint32_t seed) const {
    REQUIRE(wl_display_roundtrip(window.display.get()) >= 0);
    return weston.screenshot() == pattern(size, seed);
  }

  Weston weston;
  TestWindow window{weston};
  Program program;
};

TEST_CASE("frames reach a Wayland window, in every present mode") {
  WaylandProgram wayland;
  std::optional<Chain> chain;
  uint32_t seed = 0;
  for (const auto mode : {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
    const Owned<VkSwapchainKHR> old = chain ? std::move(chain->handle) : Owned<VkSwapchainKHR>();
    VkSwapchainCreateInfoKHR info = wayland.program.swapchain_info(size, mode);
    info.oldSwapchain = old;
    chain.emplace(wayland.program, info);
    for (int frame = 0; frame < 8; ++frame) CHECK(chain->frame(++seed) == VK_SUCCESS);
    CHECK(wayland.shows(seed));
  }
}

TEST_CASE("a Wayland swapchain changes its present mode from frame to frame") {
  WaylandProgram wayland;
  const VkPresentModeKHR modes[] = {VK_PRESENT_MODE_FIFO_KHR, VK_PRESENT_MODE_MAILBOX_KHR,
                                    VK_PRESENT_MODE_IMMEDIATE_KHR};
  const VkSwapchainPresentModesCreateInfoEXT all = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODES_CREATE_INFO_EXT, nullptr,
                                                    3, modes};
  VkSwapchainCreateInfoKHR info = wayland.program.swapchain_info(size);
  info.pNext = &all;
  Chain chain(wayland.program, info);
  for (uint32_t frame = 0; frame < 8; ++frame) {
    const VkSwapchainPresentModeInfoEXT mode = {VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT, nullptr, 1,
                                                &modes[frame % 3]};
    CHECK(chain.acquire() == VK_SUCCESS);
    chain.paint(frame);
    CHECK(chain.present_and_wait(&mode) == VK_SUCCESS);
  }
  CHECK(wayland.shows(7));
}

TEST_CASE("an incremental present repaints its rectangles") {
  WaylandProgram wayland;
  Chain chain(wayland.program, wayland.program.swapchain_info(size));
  CHECK(chain.frame(1) == VK_SUCCESS);
  CHECK(wayland.shows(1));
  const VkRectLayerKHR halves[] = {{{0, 0}, {60, size.height}, 0}, {{60, 0}, {size.width - 60, size.height}, 0}};
  const VkPresentRegionKHR region = {2, halves};
  const VkPresentRegionsKHR regions = {VK_STRUCTURE_TYPE_PRESENT_REGIONS_KHR, nullptr, 1, &region};
  CHECK(chain.acquire() == VK_SUCCESS);
  chain.paint(2);
  CHECK(chain.present(&regions) == VK_SUCCESS);
  CHECK(wayland.shows(2));
}

TEST_CASE("the image on the screen is not given out, and a wait for it ends when the compositor goes") {
  WaylandProgram wayland(false);
  Chain chain(wayland.program, wayland.program.swapchain_info(size));
  CHECK(chain.frame(1) == VK_SUCCESS);
  for (size_t i = 1; i < chain.images.size(); ++i) CHECK(chain.acquire() == VK_SUCCESS);
  CHECK(chain.acquire(0) == VK_NOT_READY);
  CHECK(chain.acquire(1'000'000) == VK_TIMEOUT);

  std::thread killer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    wayland.weston.kill();
  });
  CHECK(chain.acquire() == VK_ERROR_SURFACE_LOST_KHR);
  killer.join();
  CHECK(chain.present_and_wait() == VK_ERROR_SURFACE_LOST_KHR);
  CHECK(wayland.program.query_capabilities() == VK_ERROR_SURFACE_LOST_KHR);
  wayland.program.instance.expect_message("the Wayland compositor has gone");
}

}  // namespace
}  // namespace scoria::driver_test

// Windows of XCB and Xlib. The server copies an image to the window from shared memory, or else from the socket.
//
// Every request is a checked one, so that no error reaches the program's event loop, where Xlib would exit. The reply
// to a GetGeometry after each image says both that the server has read the image, and how large the window is.
#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <vector>

#include "icd/api/failure.h"
#include "icd/api/structures.h"
#include "icd/instance/instance.h"
#include "icd/wsi/surface.h"
#include "icd/wsi/x11_libraries.h"

namespace scoria::icd {
namespace {

const Xcb& xcb() { return library<Xcb>(); }

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

template <typename T>
using Reply = std::unique_ptr<T, Free>;

[[noreturn]] void fail_lost(xcb_connection_t* connection) {
  if (xcb().xcb_connection_has_error(connection)) fail(VK_ERROR_SURFACE_LOST_KHR, "the X server has gone");
  fail(VK_ERROR_SURFACE_LOST_KHR, "the X window has been destroyed");
}

// Null if the request failed, and none at the deadline.
template <typename T>
std::optional<Reply<T>> receive(xcb_connection_t* connection, unsigned request, Deadline deadline) {
  void* reply = nullptr;
  xcb_generic_error_t* error = nullptr;
  if (deadline == engine::no_deadline) {
    reply = xcb().xcb_wait_for_reply(connection, request, &error);
  } else {
    while (!xcb().xcb_poll_for_reply(connection, request, &reply, &error)) {
      const Deadline now = engine::Clock::now();
      if (now >= deadline) return std::nullopt;
      // Briefly, since another thread may take the reply off the socket.
      wait_for_input(xcb().xcb_get_file_descriptor(connection), std::min(deadline, now + std::chrono::milliseconds(1)));
    }
  }
  std::free(error);
  return Reply<T>(static_cast<T*>(reply));
}

template <typename T>
T answer_to(xcb_connection_t* connection, unsigned request) {
  const Reply<T> reply = receive<T>(connection, request, engine::no_deadline).value_or(nullptr);
  if (!reply) fail_lost(connection);
  return *reply;
}

// Whether its pixels are the bytes blue, green, red and one more.
bool is_bgra(xcb_connection_t* connection, xcb_visualid_t id) {
  const xcb_setup_t* setup = xcb().xcb_get_setup(connection);
  if (!setup || setup->image_byte_order != XCB_IMAGE_ORDER_LSB_FIRST) return false;
  for (auto screen = xcb().xcb_setup_roots_iterator(setup); screen.rem; xcb().xcb_screen_next(&screen)) {
    for (auto depth = xcb().xcb_screen_allowed_depths_iterator(screen.data); depth.rem; xcb().xcb_depth_next(&depth)) {
      for (const xcb_visualtype_t& visual : std::span(xcb().xcb_depth_visuals(depth.data), depth.data->visuals_len)) {
        if (visual.visual_id == id) return visual.red_mask == 0xff0000 && visual.blue_mask == 0xff;
      }
    }
  }
  return false;
}

// Sending a file over a socket that is not local would close the connection.
bool can_share_memory(xcb_connection_t* connection) {
  if (!library<XcbShm>().is_usable()) return false;
  const auto* extension = xcb().xcb_get_extension_data(connection, library<XcbShm>().xcb_shm_id);
  sockaddr_storage address = {};
  socklen_t size = sizeof(address);
  getsockname(xcb().xcb_get_file_descriptor(connection), reinterpret_cast<sockaddr*>(&address), &size);
  return extension && extension->present && address.ss_family == AF_UNIX;
}

// Where an image starts in a window, along one axis.
int16_t place(VkPresentGravityFlagsEXT gravity, int image_size, int window_size) {
  const int spare = window_size - image_size;
  if (gravity == VK_PRESENT_GRAVITY_CENTERED_BIT_EXT) return static_cast<int16_t>(spare / 2);
  return static_cast<int16_t>(gravity == VK_PRESENT_GRAVITY_MAX_BIT_EXT ? spare : 0);
}

VkSwapchainPresentScalingCreateInfoEXT scaling_of(const VkSwapchainCreateInfoKHR& info) {
  const auto* scaling = find_extension<const VkSwapchainPresentScalingCreateInfoEXT>(
      info, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_SCALING_CREATE_INFO_EXT);
  return scaling ? *scaling : VkSwapchainPresentScalingCreateInfoEXT{};
}

class X11Presenter : public Presenter {
 public:
  X11Presenter(xcb_connection_t* connection, xcb_window_t window, const xcb_get_geometry_reply_t& geometry,
               const VkSwapchainCreateInfoKHR& info)
      : connection_(connection),
        window_(window),
        context_(xcb().xcb_generate_id(connection)),
        depth_(geometry.depth),
        area_{0, 0, static_cast<uint16_t>(info.imageExtent.width), static_cast<uint16_t>(info.imageExtent.height)},
        scaling_(scaling_of(info)),
        shares_memory_(can_share_memory(connection)) {
    const uint32_t exposures = 0;
    forget(xcb().xcb_create_gc_checked(connection, context_, window, XCB_GC_GRAPHICS_EXPOSURES, &exposures));
    note_size(geometry);
  }

  X11Presenter(const X11Presenter&) = delete;
  X11Presenter& operator=(const X11Presenter&) = delete;

  ~X11Presenter() override {
    if (look_) xcb().xcb_discard_reply(connection_, *look_);
    for (const Picture& picture : pictures_) {
      if (picture.receipt) xcb().xcb_discard_reply(connection_, *picture.receipt);
      if (picture.segment) forget(library<XcbShm>().xcb_shm_detach_checked(connection_, picture.segment));
    }
    forget(xcb().xcb_free_gc_checked(connection_, context_));
    xcb().xcb_flush(connection_);
  }

  // A server that lists MIT-SHM may still refuse the file, if it is old or behind a proxy.
  void add_image(const fixed_function::Surface& pixels, int file, size_t /*file_size*/) override {
    Picture& picture = pictures_.emplace_back(Picture{.pixels = pixels});
    const int sent = shares_memory_ ? fcntl(file, F_DUPFD_CLOEXEC, 0) : -1;  // XCB closes it.
    if (sent < 0) return;
    const xcb_shm_seg_t segment = xcb().xcb_generate_id(connection_);
    const xcb_void_cookie_t attached = library<XcbShm>().xcb_shm_attach_fd_checked(connection_, segment, sent, 1);
    shares_memory_ = !Reply<xcb_generic_error_t>(xcb().xcb_request_check(connection_, attached));
    if (shares_memory_) picture.segment = segment;
  }

  // Always all of it, since the server does not keep what was covered.
  void show(uint32_t image, std::span<const VkRectLayerKHR> /*changed*/) override {
    Picture& picture = pictures_[image];
    const auto padded_width = static_cast<uint16_t>(picture.pixels.row_pitch / 4);
    const xcb_point_t corner = corner_;
    if (picture.segment) {
      forget(library<XcbShm>().xcb_shm_put_image_checked(connection_, window_, context_, padded_width, area_.height, 0,
                                                         0, area_.width, area_.height, corner.x, corner.y, depth_,
                                                         XCB_IMAGE_FORMAT_Z_PIXMAP, 0, picture.segment, 0));
    } else {
      send_rows(picture.pixels, padded_width, corner);
    }
    ask_geometry(picture.receipt);
  }

  bool is_reading(uint32_t image) override { return !settle(pictures_[image].receipt, Deadline()); }
  bool wait_for_release(uint32_t image, Deadline deadline) override {
    return settle(pictures_[image].receipt, deadline);
  }

  void look_at_window() override {
    if (!look_) ask_geometry(look_);
  }

  bool fits_window(Deadline deadline) override {
    settle(look_, deadline);
    if (is_lost_) fail_lost(connection_);
    return fits_;
  }

 private:
  using Pending = std::optional<unsigned>;  // A GetGeometry whose reply has not been read.

  struct Picture {
    fixed_function::Surface pixels;
    xcb_shm_seg_t segment = XCB_NONE;
    Pending receipt;
  };

  void forget(xcb_void_cookie_t request) const { xcb().xcb_discard_reply(connection_, request.sequence); }

  void ask_geometry(Pending& request) const {
    request = xcb().xcb_get_geometry(connection_, window_).sequence;
    xcb().xcb_flush(connection_);
  }

  void note_size(const xcb_get_geometry_reply_t& window) {
    fits_ = scaling_.scalingBehavior != 0 || (window.width == area_.width && window.height == area_.height);
    corner_ = {place(scaling_.presentGravityX, area_.width, window.width),
               place(scaling_.presentGravityY, area_.height, window.height)};
  }

  // Returns false at the deadline.
  bool settle(Pending& request, Deadline deadline) {
    if (!request) return true;
    const auto received = receive<xcb_get_geometry_reply_t>(connection_, *request, deadline);
    if (!received) return false;
    const xcb_get_geometry_reply_t* geometry = received->get();
    is_lost_ |= !geometry;
    if (geometry && (!latest_ || static_cast<int>(*request - *latest_) > 0)) {
      note_size(*geometry);
      latest_ = request;
    }
    request.reset();
    return true;
  }

  // In as few requests as the server's limit on their length allows.
  void send_rows(const fixed_function::Surface& pixels, uint16_t padded_width, xcb_point_t corner) const {
    // PutImage sends whole rows, and this hides their padding.
    forget(xcb().xcb_set_clip_rectangles_checked(connection_, XCB_CLIP_ORDERING_UNSORTED, context_, corner.x, corner.y,
                                                 1, &area_));
    const size_t limit = size_t{4} * xcb().xcb_get_maximum_request_length(connection_);
    const size_t header = sizeof(xcb_put_image_request_t) + 4;
    const size_t band = std::max<size_t>((std::max(limit, header) - header) / pixels.row_pitch, 1);
    for (size_t y = 0; y < pixels.height; y += band) {
      const auto rows = static_cast<uint16_t>(std::min(band, pixels.height - y));
      forget(xcb().xcb_put_image_checked(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window_, context_, padded_width, rows,
                                         corner.x, static_cast<int16_t>(corner.y + y), 0, depth_,
                                         rows * pixels.row_pitch,
                                         reinterpret_cast<const uint8_t*>(pixels.address + y * pixels.row_pitch)));
    }
  }

  xcb_connection_t* connection_;
  xcb_window_t window_;
  xcb_gcontext_t context_;
  uint8_t depth_;
  xcb_rectangle_t area_;
  VkSwapchainPresentScalingCreateInfoEXT scaling_;
  std::atomic<xcb_point_t> corner_;  // Of the image in the window, as large as that was last known to be.
  bool shares_memory_;
  std::vector<Picture> pictures_;
  Pending look_;
  std::optional<unsigned> latest_;  // The request that fits_ comes from.
  bool fits_ = true;
  bool is_lost_ = false;
};

class X11Window : public NativeWindow {
 public:
  X11Window(xcb_connection_t* connection, xcb_window_t window) : connection_(connection), window_(window) {}

  bool can_present() const override {
    const unsigned request = xcb().xcb_get_window_attributes(connection_, window_).sequence;
    return is_bgra(connection_, answer_to<xcb_get_window_attributes_reply_t>(connection_, request).visual);
  }

  WindowState state() const override {
    const xcb_get_geometry_reply_t shape = geometry();
    const VkCompositeAlphaFlagsKHR alpha =
        shape.depth == 32 ? VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR : VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR;
    return {.extent = VkExtent2D{shape.width, shape.height},
            .composite_alpha = alpha | VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR};
  }

  std::unique_ptr<Presenter> make_presenter(const VkSwapchainCreateInfoKHR& info) const override {
    if (!can_present()) fail(VK_ERROR_INITIALIZATION_FAILED, "the X window must have 8 bits of each colour");
    return std::make_unique<X11Presenter>(connection_, window_, geometry(), info);
  }

 private:
  xcb_get_geometry_reply_t geometry() const {
    return answer_to<xcb_get_geometry_reply_t>(connection_, xcb().xcb_get_geometry(connection_, window_).sequence);
  }

  xcb_connection_t* connection_;
  xcb_window_t window_;
};

}  // namespace

bool has_xcb() { return xcb().is_usable(); }

bool has_xlib() { return has_xcb() && library<XlibXcb>().is_usable(); }

void api::create_xcb_surface(Instance& instance, const VkXcbSurfaceCreateInfoKHR& info,
                             const VkAllocationCallbacks* callbacks, VkSurfaceKHR& surface) {
  surface = instance.create<WindowSurface>(callbacks, std::make_unique<X11Window>(info.connection, info.window));
}

void api::create_xlib_surface(Instance& instance, const VkXlibSurfaceCreateInfoKHR& info,
                              const VkAllocationCallbacks* callbacks, VkSurfaceKHR& surface) {
  const VkXcbSurfaceCreateInfoKHR same = {.connection = library<XlibXcb>().XGetXCBConnection(info.dpy),
                                          .window = static_cast<xcb_window_t>(info.window)};
  create_xcb_surface(instance, same, callbacks, surface);
}

VkBool32 api::get_physical_device_xcb_presentation_support(PhysicalDevice&, uint32_t /*family*/,
                                                           xcb_connection_t& connection, xcb_visualid_t visual) {
  return is_bgra(&connection, visual);
}

VkBool32 api::get_physical_device_xlib_presentation_support(PhysicalDevice&, uint32_t /*family*/, Display& display,
                                                            VisualID visual) {
  return is_bgra(library<XlibXcb>().XGetXCBConnection(&display), static_cast<xcb_visualid_t>(visual));
}

}  // namespace scoria::icd

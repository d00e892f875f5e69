// Windows of Wayland. Each image is a wl_shm buffer, which the compositor reads until it sends `release`.
//
// A swapchain has an event queue of its own, so that it runs none of the program's listeners. The protocol header's
// inline functions would need the library at link time, so requests are sent by their opcodes.
#include <wayland-client.h>

#include <chrono>
#include <deque>
#include <new>
#include <optional>
#include <string_view>
#include <system_error>

#include "icd/api/failure.h"
#include "icd/instance/instance.h"
#include "icd/wsi/shared_library.h"
#include "icd/wsi/surface.h"

namespace scoria::icd {
namespace {

// A hidden window gets no frame events, and presenting must still return.
constexpr std::chrono::milliseconds longest_frame{250};

struct Wayland : SharedLibrary {
  Wayland() : SharedLibrary("libwayland-client.so.0") {}

  SCORIA_IMPORT(wl_buffer_interface);
  SCORIA_IMPORT(wl_callback_interface);
  SCORIA_IMPORT(wl_display_cancel_read);
  SCORIA_IMPORT(wl_display_create_queue);
  SCORIA_IMPORT(wl_display_dispatch_queue_pending);
  SCORIA_IMPORT(wl_display_flush);
  SCORIA_IMPORT(wl_display_get_error);
  SCORIA_IMPORT(wl_display_get_fd);
  SCORIA_IMPORT(wl_display_prepare_read_queue);
  SCORIA_IMPORT(wl_display_read_events);
  SCORIA_IMPORT(wl_display_roundtrip_queue);
  SCORIA_IMPORT(wl_event_queue_destroy);
  SCORIA_IMPORT(wl_proxy_add_listener);
  SCORIA_IMPORT(wl_proxy_create_wrapper);
  SCORIA_IMPORT(wl_proxy_destroy);
  SCORIA_IMPORT(wl_proxy_get_version);
  SCORIA_IMPORT(wl_proxy_marshal_flags);
  SCORIA_IMPORT(wl_proxy_set_queue);
  SCORIA_IMPORT(wl_proxy_wrapper_destroy);
  SCORIA_IMPORT(wl_registry_interface);
  SCORIA_IMPORT(wl_shm_interface);
  SCORIA_IMPORT(wl_shm_pool_interface);
};

const Wayland& wayland() { return library<Wayland>(); }

using Proxy = std::unique_ptr<wl_proxy, void (*)(wl_proxy*)>;

template <uint32_t Opcode>
void send_destroy(wl_proxy* proxy) {
  wayland().wl_proxy_marshal_flags(proxy, Opcode, nullptr, 1, WL_MARSHAL_FLAG_DESTROY);
}

template <typename... Arguments>
void send(const Proxy& to, uint32_t opcode, Arguments... arguments) {
  wayland().wl_proxy_marshal_flags(to.get(), opcode, nullptr, 1, 0, arguments...);
}

// A request that makes an object, whose place among the arguments is a null pointer.
template <typename... Arguments>
Proxy make(const Proxy& from, uint32_t opcode, const wl_interface* kind, void (*destroy)(wl_proxy*),
           Arguments... arguments) {
  wl_proxy* made = wayland().wl_proxy_marshal_flags(from.get(), opcode, kind, 1, 0, arguments...);
  if (!made) fail(VK_ERROR_SURFACE_LOST_KHR, "cannot make a {}: the Wayland connection has failed", kind->name);
  return {made, destroy};
}

template <typename Listener>
void listen(const Proxy& proxy, const Listener& listener, void* data) {
  wayland().wl_proxy_add_listener(proxy.get(), reinterpret_cast<void (**)()>(const_cast<Listener*>(&listener)), data);
}

void check_connection(wl_display* display) {
  if (const int error = wayland().wl_display_get_error(display)) {
    fail(VK_ERROR_SURFACE_LOST_KHR, "the Wayland compositor has gone: {}", std::generic_category().message(error));
  }
}

class WaylandPresenter : public Presenter {
 public:
  WaylandPresenter(wl_display* display, wl_surface* surface, const VkSwapchainCreateInfoKHR& info)
      : display_(display),
        queue_(wayland().wl_display_create_queue(display), wayland().wl_event_queue_destroy),
        surface_(on_own_queue(surface)),
        shm_(bind_shm()),
        format_(info.compositeAlpha == VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR ? WL_SHM_FORMAT_ARGB8888
                                                                                 : WL_SHM_FORMAT_XRGB8888),
        mode_(info.presentMode) {}

  void add_image(const fixed_function::Surface& pixels, int file, size_t file_size) override {
    static constexpr wl_buffer_listener listener = {
        .release = [](void* buffer, wl_buffer*) { static_cast<Buffer*>(buffer)->is_held = false; }};
    const Proxy pool = make(shm_, WL_SHM_CREATE_POOL, wayland().wl_shm_pool_interface,
                            send_destroy<WL_SHM_POOL_DESTROY>, nullptr, file, static_cast<int32_t>(file_size));
    buffers_.push_back(
        {make(pool, WL_SHM_POOL_CREATE_BUFFER, wayland().wl_buffer_interface, send_destroy<WL_BUFFER_DESTROY>, nullptr,
              0, pixels.width, pixels.height, pixels.row_pitch, format_)});
    listen(buffers_.back().proxy, listener, &buffers_.back());
    wayland().wl_display_flush(display_);  // Until then the connection keeps a copy of the file open.
  }

  // Vulkan has the commit made within vkQueuePresentKHR, so that a program can order its own requests round it.
  bool shows_from_queue() const override { return false; }

  void set_mode(VkPresentModeKHR mode) override { mode_ = mode; }

  void show(uint32_t image, std::span<const VkRectLayerKHR> changed) override {
    wait_for_frame();  // In any mode, an image that was presented as FIFO is not replaced before it is shown.
    mode_ == VK_PRESENT_MODE_FIFO_KHR ? ask_for_frame() : frame_.reset();
    send(surface_, WL_SURFACE_ATTACH, buffers_[image].proxy.get(), 0, 0);
    if (changed.empty() || wayland().wl_proxy_get_version(surface_.get()) < WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION) {
      send(surface_, WL_SURFACE_DAMAGE, 0, 0, INT32_MAX, INT32_MAX);
    } else {
      for (const auto& [offset, extent, layer] : changed) {
        send(surface_, WL_SURFACE_DAMAGE_BUFFER, offset.x, offset.y, extent.width, extent.height);
      }
    }
    send(surface_, WL_SURFACE_COMMIT);
    buffers_[image].is_held = true;
    dispatch(Deadline());
  }

  bool is_reading(uint32_t image) override { return buffers_[image].is_held; }
  bool wait_for_release(uint32_t /*image*/, Deadline deadline) override { return dispatch(deadline); }
  void look_at_window() override { dispatch(Deadline()); }

 private:
  struct Buffer {
    Proxy proxy;
    bool is_held = false;
  };

  Proxy on_own_queue(void* object) const {
    auto* wrapper = queue_ ? static_cast<wl_proxy*>(wayland().wl_proxy_create_wrapper(object)) : nullptr;
    if (!wrapper) throw std::bad_alloc();
    wayland().wl_proxy_set_queue(wrapper, queue_.get());
    return {wrapper, [](wl_proxy* proxy) { wayland().wl_proxy_wrapper_destroy(proxy); }};
  }

  Proxy bind_shm() const {
    static constexpr wl_registry_listener listener = {
        .global =
            [](void* found, wl_registry*, uint32_t name, const char* kind, uint32_t) {
              if (std::string_view(kind) == "wl_shm") *static_cast<std::optional<uint32_t>*>(found) = name;
            },
        .global_remove = [](void*, wl_registry*, uint32_t) {}};
    std::optional<uint32_t> name;
    const Proxy registry = make(on_own_queue(display_), WL_DISPLAY_GET_REGISTRY, wayland().wl_registry_interface,
                                wayland().wl_proxy_destroy, nullptr);
    listen(registry, listener, &name);
    wayland().wl_display_roundtrip_queue(display_, queue_.get());
    check_connection(display_);
    if (!name) fail(VK_ERROR_INITIALIZATION_FAILED, "the Wayland compositor has no wl_shm");
    return make(registry, WL_REGISTRY_BIND, wayland().wl_shm_interface, wayland().wl_proxy_destroy, *name, "wl_shm", 1,
                nullptr);
  }

  // Waits until the compositor has used the last commit, if it was asked to tell.
  void wait_for_frame() {
    const Deadline deadline = engine::Clock::now() + longest_frame;
    while (frame_) {
      if (!dispatch(deadline)) return;
    }
  }

  void ask_for_frame() {
    static constexpr wl_callback_listener listener = {
        .done = [](void* frame, wl_callback*, uint32_t) { static_cast<Proxy*>(frame)->reset(); }};
    if (frame_) return;  // The request stands, so a hidden window does not pile them up.
    frame_ = make(surface_, WL_SURFACE_FRAME, wayland().wl_callback_interface, wayland().wl_proxy_destroy, nullptr);
    listen(frame_, listener, &frame_);
  }

  // Sends the requests and handles the events. Returns false if nothing came by the deadline.
  bool dispatch(Deadline deadline) {
    wayland().wl_display_flush(display_);
    check_connection(display_);
    bool has_input = true;
    if (wayland().wl_display_prepare_read_queue(display_, queue_.get()) == 0) {
      has_input = wait_for_input(wayland().wl_display_get_fd(display_), deadline);
      if (has_input) {
        wayland().wl_display_read_events(display_);
      } else {
        wayland().wl_display_cancel_read(display_);
      }
    }
    const int handled = wayland().wl_display_dispatch_queue_pending(display_, queue_.get());
    check_connection(display_);
    return has_input && (handled > 0 || engine::Clock::now() < deadline);
  }

  wl_display* display_;
  std::unique_ptr<wl_event_queue, void (*)(wl_event_queue*)> queue_;
  Proxy surface_;
  Proxy shm_;
  uint32_t format_;
  VkPresentModeKHR mode_;
  std::deque<Buffer> buffers_;
  Proxy frame_ = {nullptr, nullptr};
};

class WaylandWindow : public NativeWindow {
 public:
  WaylandWindow(wl_display* display, wl_surface* surface) : display_(display), surface_(surface) {}

  // The compositor may hold one image on the screen, and another for the next frame.
  WindowState state() const override {
    check_connection(display_);
    return {.min_image_count = 3,
            .composite_alpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR | VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR};
  }

  std::unique_ptr<Presenter> make_presenter(const VkSwapchainCreateInfoKHR& info) const override {
    return std::make_unique<WaylandPresenter>(display_, surface_, info);
  }

 private:
  wl_display* display_;
  wl_surface* surface_;
};

}  // namespace

bool has_wayland() { return wayland().is_usable(); }

void api::create_wayland_surface(Instance& instance, const VkWaylandSurfaceCreateInfoKHR& info,
                                 const VkAllocationCallbacks* callbacks, VkSurfaceKHR& surface) {
  surface = instance.create<WindowSurface>(callbacks, std::make_unique<WaylandWindow>(info.display, info.surface));
}

// Every compositor has wl_shm.
VkBool32 api::get_physical_device_wayland_presentation_support(PhysicalDevice&, uint32_t /*family*/, wl_display&) {
  return VK_TRUE;
}

}  // namespace scoria::icd

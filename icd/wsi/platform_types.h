// Vulkan's structures for X11 and Wayland, without those systems' own headers, which are large and full of macros.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>

struct wl_display;
struct wl_surface;
struct xcb_connection_t;
using xcb_visualid_t = uint32_t;
using xcb_window_t = uint32_t;
using Display = struct _XDisplay;
using VisualID = unsigned long;
using Window = unsigned long;

#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xcb.h>
#include <vulkan/vulkan_xlib.h>

// What the driver uses of XCB and Xlib.
#pragma once

#include <xcb/shm.h>
#include <xcb/xcb.h>
#include <xcb/xcbext.h>

#include "icd/wsi/platform_types.h"
#include "icd/wsi/shared_library.h"

// Its header would bring in all of Xlib's macros.
extern "C" xcb_connection_t* XGetXCBConnection(Display* display);

namespace scoria::icd {

struct Xcb : SharedLibrary {
  Xcb() : SharedLibrary("libxcb.so.1") {}

  SCORIA_IMPORT(xcb_connection_has_error);
  SCORIA_IMPORT(xcb_create_gc_checked);
  SCORIA_IMPORT(xcb_depth_next);
  SCORIA_IMPORT(xcb_depth_visuals);
  SCORIA_IMPORT(xcb_discard_reply);
  SCORIA_IMPORT(xcb_flush);
  SCORIA_IMPORT(xcb_free_gc_checked);
  SCORIA_IMPORT(xcb_generate_id);
  SCORIA_IMPORT(xcb_get_extension_data);
  SCORIA_IMPORT(xcb_get_file_descriptor);
  SCORIA_IMPORT(xcb_get_geometry);
  SCORIA_IMPORT(xcb_get_maximum_request_length);
  SCORIA_IMPORT(xcb_get_setup);
  SCORIA_IMPORT(xcb_get_window_attributes);
  SCORIA_IMPORT(xcb_poll_for_reply);
  SCORIA_IMPORT(xcb_put_image_checked);
  SCORIA_IMPORT(xcb_request_check);
  SCORIA_IMPORT(xcb_screen_allowed_depths_iterator);
  SCORIA_IMPORT(xcb_screen_next);
  SCORIA_IMPORT(xcb_set_clip_rectangles_checked);
  SCORIA_IMPORT(xcb_setup_roots_iterator);
  SCORIA_IMPORT(xcb_wait_for_reply);
};

struct XcbShm : SharedLibrary {
  XcbShm() : SharedLibrary("libxcb-shm.so.0") {}

  SCORIA_IMPORT(xcb_shm_attach_fd_checked);
  SCORIA_IMPORT(xcb_shm_detach_checked);
  SCORIA_IMPORT(xcb_shm_id);
  SCORIA_IMPORT(xcb_shm_put_image_checked);
};

struct XlibXcb : SharedLibrary {
  XlibXcb() : SharedLibrary("libX11-xcb.so.1") {}

  SCORIA_IMPORT(XGetXCBConnection);
};

}  // namespace scoria::icd

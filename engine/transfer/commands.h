// The commands that move texels. Each surface is a window that the command covers whole, but for a blit's.
#pragma once

#include "fixed_function/surface.h"

namespace scoria::engine {

class Routines;
class WorkerPool;

// The two have blocks of one size, and as many of them.
struct CopySurface {
  fixed_function::Surface destination;
  fixed_function::Surface source;
};

struct ClearSurface {
  fixed_function::Surface surface;
  VkClearValue value = {};
};

struct ResolveSurface {
  fixed_function::Surface destination;
  fixed_function::Surface source;
  VkResolveModeFlagBits mode = VK_RESOLVE_MODE_AVERAGE_BIT;
};

// The corners' z counts the surfaces' layers.
struct BlitSurface {
  fixed_function::Surface destination;
  fixed_function::Surface source;
  std::array<VkOffset3D, 2> destination_corners = {};
  std::array<VkOffset3D, 2> source_corners = {};
  VkFilter filter = VK_FILTER_NEAREST;
  bool is_volume = false;
};

void transfer(const CopySurface& copy, Routines& routines, WorkerPool& workers);
void transfer(const ClearSurface& clear, Routines& routines, WorkerPool& workers);
void transfer(const ResolveSurface& resolve, Routines& routines, WorkerPool& workers);
void transfer(const BlitSurface& blit, Routines& routines, WorkerPool& workers);

}  // namespace scoria::engine

// Culls and clips primitives, turns points and lines into rectangles, and adds what can be seen to a bin.
#pragma once

#include "engine/raster/bins.h"
#include "engine/raster/vertices/vertex_stage.h"

namespace scoria::engine {

class Routines;

void bin_primitives(const ShadedPrimitives& shaded, const DrawSetup& setup, OpenBin& bin);

void bin_clear(const ClearAttachment& clear, const RenderTarget& target, uint32_t view, Routines& routines,
               OpenBin& bin);

}  // namespace scoria::engine

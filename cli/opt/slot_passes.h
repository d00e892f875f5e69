// Gives the passes of ir/passes/io/slot_passes.h their arguments from the command line.
#pragma once

#include "cli/opt/passes.h"

namespace scoria::cli {

std::span<const NamedPass> named_slot_passes();

}  // namespace scoria::cli

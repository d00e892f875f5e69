// What the processor must offer. This check is baseline x86-64, like all of the driver but its generated code.
#pragma once

#include <optional>
#include <string>

namespace scoria::codegen {

// Names what the host lacks, if anything.
std::optional<std::string> why_host_cannot_run();

}  // namespace scoria::codegen

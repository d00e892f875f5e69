// What `scoria compile` prints for people. Headings are comments of the IR's text form, so that `opt` can read a dump.
#pragma once

#include "cli/compile/compile.h"

namespace scoria::cli {

// One shader, on each device. With no view chosen, it is one line. A failure goes to stderr.
void print_reports(std::span<const ShaderReport> reports, const Views& views);

void print_summary(std::span<const ShaderReport> reports, std::string_view device);

}  // namespace scoria::cli

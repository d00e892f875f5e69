// What `scoria compile` prints for people. Headings are comments of the IR's text form, so that `opt` can read a dump.
#pragma once

#include "cli/compile/compile.h"

namespace scoria::cli {

// With no view chosen, it is one line. A failure goes to stderr.
void print_report(const ShaderReport& report, const Views& views);

void print_summary(std::span<const ShaderReport> reports);

}  // namespace scoria::cli

// Results as JUnit XML, for CI services.
#pragma once

#include "cts_runner/data/results.h"

namespace scoria::cts {

void write_junit(std::ostream& out, const Results& results);

}  // namespace scoria::cts

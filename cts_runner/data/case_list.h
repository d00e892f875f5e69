// Reads the lists that say which cases to run.
#pragma once

#include "cts_runner/data/results.h"

namespace scoria::cts {

// The cases of all the lists, sorted and each once. A list may be plain names, deqp's txt-caselist output,
// a CSV file with names in its first column, or a must-pass list that names other lists.
Results read_case_lists(std::span<const Path> paths);

}  // namespace scoria::cts

// Counts by group and lists of notable cases, for people and for scripts.
#pragma once

#include "cts_runner/data/results.h"

namespace scoria::cts {

using Table = std::vector<std::vector<std::string>>;

// Aligns the first column to the left and the others to the right.
std::string format_table(const Table& table);

std::string summary_csv(const Results& results);

// The counts by group, then the first few flakes and unexpected results.
std::string summary_text(const Results& results);

}  // namespace scoria::cts

// A pipeline's code as people read it: its statistics, and its instructions beside the source lines that they come
// from.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "codegen/backend.h"
#include "pipeline/code.h"

namespace scoria::cli {

// From a file's name in the debug information to its text.
using Sources = std::map<std::string, std::string>;

// Instructions in a row that come from one source line.
struct ListingPart {
  std::string file;
  uint32_t line = 0;   // 0 is unknown.
  std::string source;  // Empty if the file's text is not at hand.
  std::vector<codegen::DisassembledInstruction> instructions;
  std::string_view stage;
};

using Listing = std::vector<ListingPart>;

// A file that `sources` lacks is read from the disk, if it is there.
Listing make_listing(const codegen::Backend& backend, const pipeline::Code& code, const Sources& sources = {});

// The sums over its stages, but the greatest of their widths.
std::vector<codegen::Statistic> total_statistics(const pipeline::Code& code);

void print_listing(const Listing& listing);

struct StatisticsColumn {
  std::string_view heading;
  std::span<const codegen::Statistic> statistics;
};

// A row for each statistic that some column has.
void print_statistics(std::span<const StatisticsColumn> columns);
// With a column for each stage.
void print_statistics(const pipeline::Code& code);

}  // namespace scoria::cli

// A binary as people read it: its statistics, and its instructions beside the source lines that they come from.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "codegen/backend.h"

namespace scoria::cli {

// From a file's name in the debug information to its text.
using Sources = std::map<std::string, std::string>;

// Instructions in a row that come from one source line.
struct ListingPart {
  std::string file;
  uint32_t line = 0;   // 0 is unknown.
  std::string source;  // Empty if the file's text is not at hand.
  std::vector<codegen::DisassembledInstruction> instructions;
};

using Listing = std::vector<ListingPart>;

// A file that `sources` lacks is read from the disk, if it is there.
Listing make_listing(const codegen::Backend& backend, const codegen::Binary& binary, Sources sources = {});

void print_listing(const Listing& listing);
void print_statistics(std::span<const codegen::Statistic> statistics);

}  // namespace scoria::cli

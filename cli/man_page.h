// Writes scoria(1), in roff, from the text of --help.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/help.h"

namespace scoria::cli {

struct ManualSection {
  struct Option {
    std::string usage;
    std::string description;
  };

  Help help;
  std::vector<Option> options;
};

// The first section is that of `scoria` itself.
std::string man_page(std::span<const ManualSection> sections, std::string_view version);

}  // namespace scoria::cli

// What --help and the man page say of each command, besides its options.
#pragma once

#include <string>
#include <string_view>

namespace scoria::cli {

struct Help {
  std::string_view command;  // Such as "scoria cache list".
  std::string_view summary;
  std::string_view details;  // Paragraphs. Indented lines are shown as they are.
};

const Help& help_for(std::string_view command);

}  // namespace scoria::cli

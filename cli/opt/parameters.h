// The parameters that follow a pass's name, as in `lower_bitmap:set=1:binding=2`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "ir/text/spelling.h"

namespace scoria::cli {

// A number, in decimal or after 0x; or one of some words, which stands for its index.
struct Parameter {
  std::string_view name;
  uint32_t maximum = UINT32_MAX;
  ir::text::Words (*words)() = nullptr;
};

class Arguments {
 public:
  // `text` is empty, or has `:name=value` for each argument. Throws Error if one is not what a parameter takes.
  Arguments(std::string_view pass, std::span<const Parameter> parameters, std::string_view text);

  std::optional<uint32_t> operator[](std::string_view name) const;

 private:
  std::map<std::string_view, uint32_t> values_;
};

}  // namespace scoria::cli

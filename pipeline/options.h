// SCORIA_OPTIONS: a comma list of switches that change the code, and so enter the key.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace scoria::pipeline {

struct Options {
  bool no_contraction = false;  // Every float operation is exact, as if decorated NoContraction.
  bool no_unroll = false;       // Loops stay loops.
  bool clamp_color = false;     // Float colours are saturated, whatever their attachment.
  uint8_t point_sprite = 0;     // The locations at which a point's fragments read its own coordinates.
};

// Throws Error for a name that it does not know, or a bad value.
Options parse_options(std::string_view list);

// The one list that stands for these options.
std::string to_string(const Options& options);

// The value of SCORIA_OPTIONS, normalised. Throws as parse_options does.
std::string options_from_environment();

}  // namespace scoria::pipeline

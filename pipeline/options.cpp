#include "pipeline/options.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "support/comma_list.h"
#include "support/error.h"

namespace scoria::pipeline {
namespace {

struct Switch {
  std::string_view name;
  bool Options::*field;
};

constexpr Switch switches[] = {
    {"no_contraction", &Options::no_contraction},
    {"no_unroll", &Options::no_unroll},
    {"clamp_color", &Options::clamp_color},
};

constexpr std::string_view point_sprite = "point_sprite";

// Takes what follows the option's name.
uint8_t parse_mask(std::string_view text) {
  const std::string_view start = text.starts_with("=0x") ? "=0x" : "=";
  uint8_t mask = 0;
  if (text.starts_with(start)) {
    const auto [end, error] = std::from_chars(text.begin() + start.size(), text.end(), mask, start == "=" ? 10 : 16);
    if (error == std::errc() && end == text.end()) return mask;
  }
  fail(ErrorKind::invalid_input, "SCORIA_OPTIONS: '{0}{1}' is not {0}=MASK with a mask from 0 to 0xff", point_sprite,
       text);
}

std::string all_names() {
  Options all;
  for (const Switch& option : switches) all.*option.field = true;
  return fmt::format("{},{}=MASK", to_string(all), point_sprite);
}

}  // namespace

Options parse_options(std::string_view list) {
  Options options;
  for (const std::string_view name : split_comma_list(list)) {
    if (name.starts_with(point_sprite)) {
      options.point_sprite = parse_mask(name.substr(point_sprite.size()));
      continue;
    }
    const auto* option = std::ranges::find(switches, name, &Switch::name);
    if (option == std::end(switches)) {
      fail(ErrorKind::invalid_input, "SCORIA_OPTIONS has no option '{}'; the options are: {}", name, all_names());
    }
    options.*option->field = true;
  }
  return options;
}

std::string to_string(const Options& options) {
  std::string list;
  for (const Switch& option : switches) {
    if (options.*option.field) list.append(list.empty() ? "" : ",").append(option.name);
  }
  if (options.point_sprite != 0) {
    list += fmt::format("{}{}={:#x}", list.empty() ? "" : ",", point_sprite, options.point_sprite);
  }
  return list;
}

std::string options_from_environment() {
  const char* list = std::getenv("SCORIA_OPTIONS");
  return to_string(parse_options(list ? list : ""));
}

}  // namespace scoria::pipeline

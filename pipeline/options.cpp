#include "pipeline/options.h"

#include <algorithm>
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
};

std::string all_names() {
  Options all;
  for (const Switch& option : switches) all.*option.field = true;
  return to_string(all);
}

}  // namespace

Options parse_options(std::string_view list) {
  Options options;
  for (const std::string_view name : split_comma_list(list)) {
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
  return list;
}

std::string options_from_environment() {
  const char* list = std::getenv("SCORIA_OPTIONS");
  return to_string(parse_options(list ? list : ""));
}

}  // namespace scoria::pipeline

#include "cli/opt/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "support/error.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

uint32_t parse_value(const Parameter& parameter, std::string_view text) {
  if (parameter.words) {
    const ir::text::Words words = parameter.words();
    const auto found = std::ranges::find(words, text);
    if (found != words.end()) return static_cast<uint32_t>(found - words.begin());
    fail(ErrorKind::invalid_input, "{} is '{}', and must be one of: {}", parameter.name, text, fmt::join(words, " "));
  }
  const bool hexadecimal = text.starts_with("0x");
  uint32_t number = 0;
  const auto [end, error] =
      std::from_chars(text.begin() + (hexadecimal ? 2 : 0), text.end(), number, hexadecimal ? 16 : 10);
  if (error == std::errc() && end == text.end() && number <= parameter.maximum) return number;
  fail(ErrorKind::invalid_input, "{} is '{}', and must be a number from 0 to {}", parameter.name, text,
       parameter.maximum);
}

}  // namespace

Arguments::Arguments(std::string_view pass, std::span<const Parameter> parameters, std::string_view text) {
  while (!text.empty()) {
    const std::string_view argument = text.substr(1, text.find(':', 1) - 1);
    text.remove_prefix(argument.size() + 1);
    const size_t equals = argument.find('=');
    const std::string_view name = trim(argument.substr(0, equals));
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter == parameters.end()) {
      fail(ErrorKind::invalid_input, "{} has no parameter '{}'; `scoria opt --list` names them", pass, name);
    }
    // A name alone turns a switch on.
    const bool is_switch = equals == std::string_view::npos && parameter->maximum == 1;
    const std::string_view value = equals == std::string_view::npos ? "" : trim(argument.substr(equals + 1));
    values_[parameter->name] = is_switch ? 1 : parse_value(*parameter, value);
  }
}

std::optional<uint32_t> Arguments::operator[](std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace scoria::cli

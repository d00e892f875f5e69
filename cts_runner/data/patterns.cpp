#include "cts_runner/data/patterns.h"

#include <re2/re2.h>

#include "support/error.h"

namespace scoria::cts {
namespace {

std::shared_ptr<const RE2> compile(const std::string& expression) {
  RE2::Options options(RE2::Quiet);
  options.set_never_capture(true);
  options.set_max_mem(int64_t{256} << 20);  // Lists of thousands of names still get a DFA.
  auto compiled = std::make_shared<const RE2>(expression, options);
  if (!compiled->ok()) fail(ErrorKind::invalid_input, "bad regular expression: {}", printable(compiled->error()));
  return compiled;
}

}  // namespace

Patterns::Patterns(std::span<const std::string> expressions) {
  for (const std::string& expression : expressions) {
    compile(expression);  // It must stand alone, not only beside the others.
    text_ += fmt::format("{}(?:{})", text_.empty() ? "" : "|", expression);
  }
  if (!expressions.empty()) expression_ = compile(text_);
}

Patterns Patterns::read(std::span<const Path> paths) {
  std::vector<std::string> expressions;
  for (const Path& path : paths) {
    // Each is compiled here too, so that an error names its line.
    for_each_line(path, [&](std::string_view line) { compile(expressions.emplace_back(line)); });
  }
  return Patterns(expressions);
}

bool Patterns::match(std::string_view name) const { return expression_ && RE2::PartialMatch(name, *expression_); }

}  // namespace scoria::cts

#include "cli/opt/opt.h"

#include <algorithm>
#include <ostream>

#include "cli/exit_codes.h"
#include "cli/json.h"
#include "cli/opt/passes.h"
#include "cli/terminal.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "ir/validate.h"
#include "pipeline/registry.h"
#include "support/comma_list.h"
#include "support/error.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

void print_passes() {
  std::vector<Row> rows = {{"PASS", "NEEDS", "WHAT IT DOES"}};
  for (const NamedPass& pass : named_passes()) {
    const std::vector before = split_comma_list(passes_that_give(pass.needs));
    rows.push_back(
        {std::string(pass.name), std::string(before.empty() ? "" : before.back()), std::string(pass.description)});
    for (const Parameter& parameter : pass.parameters) rows.push_back({fmt::format("  :{}", parameter.name), "", ""});
  }
  print_table("<<<", std::move(rows));
}

struct ChosenPass {
  NamedPass pass;
  Arguments arguments;
};

std::vector<ChosenPass> choose_passes(std::span<const std::string> lists) {
  std::vector<ChosenPass> chosen;
  for (const std::string& list : lists) {
    for (const std::string_view item : split_comma_list(list)) {
      const size_t colon = std::min(item.find(':'), item.size());
      const std::string_view name = trim(item.substr(0, colon));
      const auto pass = std::ranges::find(named_passes(), name, &NamedPass::name);
      if (pass == named_passes().end()) {
        fail(ErrorKind::invalid_input, "there is no pass '{}'; `scoria opt --list` names them", name);
      }
      chosen.push_back({*pass, Arguments(name, pass->parameters, item.substr(colon))});
    }
  }
  return chosen;
}

// The parser would read some of these as a shader that does nothing.
void check_text(std::string_view text) {
  if (trim(text).empty()) fail(ErrorKind::invalid_input, "it is empty");
  if (text.find('\0') != std::string_view::npos) fail(ErrorKind::invalid_input, "it is not UTF-8 text");
  for (const std::string_view line : split_lines(text)) {
    if (trim(line).find('\r') == std::string_view::npos) continue;
    fail(ErrorKind::invalid_input, "lines must end in LF or CRLF, not in CR alone");
  }
}

void check_valid(const ir::Shader& shader, std::string_view when) {
  try {
    ir::validate(shader);
  } catch (const Error& error) {
    fail(error.kind(), "the IR is invalid{}: {}", when, error.what());
  }
}

std::unique_ptr<ir::Shader> parse_checked(std::string_view text) {
  check_text(text);
  std::unique_ptr<ir::Shader> shader = ir::parse_shader(without_byte_order_mark(text));
  check_valid(*shader, "");
  return shader;
}

// The stage before or after the shader, or null if there is no path.
std::unique_ptr<ir::Shader> read_neighbour(const Path& path) {
  if (path.empty()) return nullptr;
  const std::string text = read_file(path);
  try {
    std::unique_ptr<ir::Shader> shader = parse_checked(text);
    if (form_of(*shader) != IrForm::inlined) fail(ErrorKind::invalid_input, "linking needs IR that is inlined");
    return shader;
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", path.native(), error.what());
  }
}

OptReport run_passes(std::string_view text, std::span<const ChosenPass> passes, const codegen::TargetInfo& target,
                     ir::Shader* producer, ir::Shader* consumer) {
  const std::unique_ptr<ir::Shader> shader = parse_checked(text);
  OptReport report;
  for (const auto& [pass, arguments] : passes) {
    if (form_of(*shader) < pass.needs) {
      fail(ErrorKind::invalid_input, "{} needs IR {}; run {} first", pass.name,
           pass.needs == IrForm::inlined ? "that is inlined" : "with no early return", passes_that_give(pass.needs));
    }
    report.passes.push_back({pass.name, pass.run(*shader, {target, arguments, producer, consumer})});
    check_valid(*shader, fmt::format(" after {}", pass.name));
  }
  report.ir = ir::print_shader(*shader);
  return report;
}

}  // namespace

int opt(const OptOptions& options) {
  if (options.list) {
    options.json ? print_json(named_passes()) : print_passes();
    return exit_success;
  }
  const std::vector<ChosenPass> passes = choose_passes(options.passes);
  const codegen::TargetInfo& target = pipeline::find_backend(options.device).info();
  const Path input = options.input == "-" ? "/dev/stdin" : options.input;
  const std::string text = read_file(input);
  const std::unique_ptr<ir::Shader> producer = read_neighbour(options.producer);
  const std::unique_ptr<ir::Shader> consumer = read_neighbour(options.consumer);

  OptReport report;
  try {
    report = run_passes(text, passes, target, producer.get(), consumer.get());
  } catch (const Error& error) {
    print_error(fmt::format("{}: {}", input.native(), error.what()));
    return exit_finding;
  }
  if (!options.output.empty()) write_file(options.output, [&](std::ostream& out) { out << report.ir; });
  if (options.json) {
    print_json(report);
  } else if (options.output.empty()) {
    print_lines(report.ir);
  }
  return exit_success;
}

}  // namespace scoria::cli

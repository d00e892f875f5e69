#include "cli/compile/report.h"

#include <algorithm>

#include "cli/terminal.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

void print_heading(const ShaderReport& report, std::string_view title) {
  print_line("// {}: {}", report.path.native(), title);
}

void print_times(const ShaderReport& report) {
  const double total = report.microseconds();
  std::vector<Row> rows;
  for (const PassRun& pass : report.passes) {
    rows.push_back({"  " + pass.name, fmt::format("{:.1f} us", pass.microseconds),
                    fmt::format("{:.1f}%", 100 * pass.microseconds / total), pass.changed ? "changed the IR" : ""});
  }
  rows.push_back({"  total", fmt::format("{:.1f} us", total)});
  print_table("<>><", std::move(rows));
}

void print_result(const ShaderReport& report, const Views& views) {
  if (!views.any()) {
    print_line("{}: {} bytes in {:.2f} ms", report.path.native(), report.entry.binary.code.size(),
               report.microseconds() / 1000);
  }
  if (views.final_ir) {
    print_heading(report, "final IR");
    print_lines(report.final_ir);
  }
  if (views.disassembly) {
    print_heading(report, "disassembly");
    print_listing(report.listing);
  }
  if (views.statistics) {
    print_heading(report, "statistics");
    print_statistics(report.entry.binary.statistics);
  }
  if (views.times) {
    print_heading(report, "time");
    print_times(report);
  }
}

}  // namespace

void print_report(const ShaderReport& report, const Views& views) {
  for (const PassRun& pass : report.passes) {
    if (!pass.ir) continue;
    print_heading(report, "after " + pass.name);
    print_lines(*pass.ir);
  }
  if (report.status == CompileStatus::compiled) {
    print_result(report, views);
  } else {
    print_error(fmt::format("{}: {}: {}", printable(report.path.native()), name_of(report.status), report.error));
  }
}

void print_summary(std::span<const ShaderReport> reports) {
  const auto count = [&](CompileStatus status) { return std::ranges::count(reports, status, &ShaderReport::status); };
  size_t bytes = 0;
  double microseconds = 0;
  for (const ShaderReport& report : reports) {
    bytes += report.entry.binary.code.size();
    microseconds += report.microseconds();
  }
  print_line("{}: {} compiled, {} unsupported, {} failed; {} bytes in {:.2f} ms",
             counted(reports.size(), "shader", "shaders"), count(CompileStatus::compiled),
             count(CompileStatus::unsupported), count(CompileStatus::failed), bytes, microseconds / 1000);
}

}  // namespace scoria::cli

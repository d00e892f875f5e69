#include "cli/compile/report.h"

#include <algorithm>

#include "cli/terminal.h"
#include "pipeline/stages.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

void print_heading(const ShaderReport& report, std::string_view title) {
  print_line("// {}: {}", report.label(), title);
}

// Names the stage if the report has several.
std::string of_stage(const ShaderReport& report, std::string_view stage, std::string_view title) {
  const bool is_alone = std::ranges::count(report.passes, stage, &PassRun::stage) == std::ssize(report.passes);
  return is_alone ? std::string(title) : fmt::format("{}: {}", stage, title);
}

void print_times(const ShaderReport& report) {
  const double total = report.microseconds();
  std::vector<Row> rows;
  rows.reserve(report.passes.size());
  for (const PassRun& pass : report.passes) {
    rows.push_back({"  " + of_stage(report, pass.stage, pass.name), fmt::format("{:.1f} us", pass.microseconds),
                    fmt::format("{:.1f}%", 100 * pass.microseconds / total), pass.changed ? "changed the IR" : ""});
  }
  rows.push_back({"  total", fmt::format("{:.1f} us", total)});
  print_table("<>><", std::move(rows));
}

void print_result(const ShaderReport& report, const Views& views) {
  if (!views.any()) {
    print_line("{}: {} bytes in {:.2f} ms", report.label(), report.entry.code.bytes(), report.microseconds() / 1000);
  }
  for (const auto& [stage, text] : report.final_ir) {
    print_heading(report, of_stage(report, pipeline::kind_of(stage).name, "final IR"));
    print_lines(text);
  }
  if (views.disassembly) {
    print_heading(report, "disassembly");
    print_listing(report.listing);
  }
  if (views.statistics && !report.is_compared) {
    print_heading(report, "statistics");
    print_statistics(report.entry.code);
  }
  if (views.times) {
    print_heading(report, "time");
    print_times(report);
  }
}

void print_report(const ShaderReport& report, const Views& views) {
  for (const PassRun& pass : report.passes) {
    if (!pass.ir) continue;
    print_heading(report, of_stage(report, pass.stage, "after " + pass.name));
    print_lines(*pass.ir);
  }
  if (report.status == CompileStatus::compiled) {
    print_result(report, views);
  } else {
    print_error(fmt::format("{}: {}: {}", printable(report.label()), name_of(report.status), report.error));
  }
}

// A column for each device, and a table for each stage that any of them kept.
void print_comparison(std::span<const ShaderReport> reports) {
  for (const pipeline::StageKind& kind : pipeline::stage_kinds) {
    std::vector<StatisticsColumn> columns;
    for (const ShaderReport& report : reports) {
      const std::vector<pipeline::StageCode>& stages = report.entry.code.stages;
      const auto stage = std::ranges::find(stages, kind.bit, &pipeline::StageCode::stage);
      if (stage != stages.end()) columns.push_back({report.device, stage->binary.statistics});
    }
    if (columns.empty()) continue;
    print_line("// {}: {}: statistics", reports[0].file_names(), kind.name);
    print_statistics(columns);
  }
  for (const ShaderReport& report : reports) {
    if (report.status != CompileStatus::compiled) print_line("// {}: refused", report.label());
  }
}

}  // namespace

void print_reports(std::span<const ShaderReport> reports, const Views& views) {
  for (const ShaderReport& report : reports) print_report(report, views);
  if (views.statistics && reports.size() > 1) print_comparison(reports);
}

void print_summary(std::span<const ShaderReport> reports, std::string_view device) {
  std::vector<CompileStatus> statuses;
  size_t bytes = 0;
  double microseconds = 0;
  for (const ShaderReport& report : reports) {
    if (report.device != device) continue;
    statuses.push_back(report.status);
    bytes += report.entry.code.bytes();
    microseconds += report.microseconds();
  }
  const auto count = [&](CompileStatus status) { return std::ranges::count(statuses, status); };
  print_line("{}{}: {} compiled, {} unsupported, {} failed; {} bytes in {:.2f} ms",
             counted(statuses.size(), "shader", "shaders"),
             statuses.size() < reports.size() ? fmt::format(" on {}", device) : "", count(CompileStatus::compiled),
             count(CompileStatus::unsupported), count(CompileStatus::failed), bytes, microseconds / 1000);
}

}  // namespace scoria::cli

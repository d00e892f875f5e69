// The report as tables, one for each metric.
#include <fmt/core.h>

#include "bench/report.h"

namespace scoria::bench {
namespace {

constexpr int name_width = 18;
constexpr int column_width = 16;

std::string figure_text(const Summary& summary, const Metric& metric) {
  return fmt::format("{:.2f} ±{:2.0f}%", summary.median.*metric.figure, 100 * summary.spread.*metric.figure);
}

std::string cell(std::string_view text) { return fmt::format("{:>{}}", text, column_width); }

std::string ratio_cell(double ratio) { return cell(fmt::format("{:.2f}x", ratio)); }

std::string table(std::span<const Comparison> rows, const Metric& metric) {
  const std::vector<Summary>& columns = rows.front().drivers;
  std::string text = fmt::format("\n{:{}}", metric.title, name_width);
  for (const Summary& driver : columns) text += cell(driver.name);
  text += has_peers(rows) ? cell("peer / Scoria") + "\n" : "\n";

  for (const Comparison& row : rows) {
    text += fmt::format("{:{}}", row.workload, name_width);
    for (const Summary& driver : row.drivers) text += cell(figure_text(driver, metric));
    text += has_peers(rows) ? ratio_cell(row.ratio(metric)) + "\n" : "\n";
  }
  if (has_peers(rows)) {
    text += fmt::format("{:{}}{}\n", "geometric mean", name_width + columns.size() * column_width,
                        ratio_cell(mean_ratio(rows, metric)));
  }
  return text;
}

std::string agreement_table(std::span<const Comparison> rows) {
  std::string text = fmt::format("\n{:{}}", "pixels that agree", name_width);
  for (const Summary& driver : rows.front().drivers) text += cell(driver.name);
  for (const Comparison& row : rows) {
    text += fmt::format("\n{:{}}", row.workload, name_width);
    for (const double share : row.agreement) text += cell(fmt::format("{:.2f}%", 100 * share));
  }
  return text + "\n";
}

}  // namespace

std::string to_text(const Report& report) {
  std::string text;
  if (const auto& rows = report.comparisons.empty() ? report.scenes : report.comparisons; !rows.empty()) {
    for (const Summary& driver : rows.front().drivers) {
      text += fmt::format("{:{}}{}\n", driver.name, name_width, driver.device);
    }
  }
  if (!report.comparisons.empty()) {
    for (const Metric& metric : metrics) text += table(report.comparisons, metric);
  }
  if (!report.scenes.empty()) {
    for (const Metric& metric : scene_metrics) text += table(report.scenes, metric);
  }
  if (has_peers(report.scenes)) text += agreement_table(report.scenes);
  for (const Scaling& scaling : report.scalings) {
    text += fmt::format("\n{}, {}: {} {} / {} {} = {:.2f}x\n", scaling.name, scaling.metric.title, scaling.slow.name,
                        figure_text(scaling.slow, scaling.metric), scaling.fast.name,
                        figure_text(scaling.fast, scaling.metric), scaling.ratio());
  }
  for (const std::string& mismatch : report.mismatches) text += fmt::format("\nMISMATCH {}\n", mismatch);
  return text;
}

}  // namespace scoria::bench

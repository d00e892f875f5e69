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

std::string table(const Report& report, const Metric& metric) {
  const std::vector<Summary>& columns = report.comparisons.front().drivers;
  std::string text = fmt::format("\n{:{}}", metric.title, name_width);
  for (const Summary& driver : columns) text += cell(driver.name);
  text += report.has_peers() ? cell("peer / Scoria") + "\n" : "\n";

  for (const Comparison& row : report.comparisons) {
    text += fmt::format("{:{}}", row.workload, name_width);
    for (const Summary& driver : row.drivers) text += cell(figure_text(driver, metric));
    text += report.has_peers() ? ratio_cell(row.ratio(metric)) + "\n" : "\n";
  }
  if (report.has_peers()) {
    text += fmt::format("{:{}}{}\n", "geometric mean", name_width + columns.size() * column_width,
                        ratio_cell(report.mean_ratio(metric)));
  }
  return text;
}

}  // namespace

std::string to_text(const Report& report) {
  std::string text;
  if (!report.comparisons.empty()) {
    for (const Summary& driver : report.comparisons.front().drivers) {
      text += fmt::format("{:{}}{}\n", driver.name, name_width, driver.device);
    }
    for (const Metric& metric : metrics) text += table(report, metric);
  }
  for (const Scaling& scaling : report.scalings) {
    text += fmt::format("\n{}, {}: {} {} / {} {} = {:.2f}x\n", scaling.name, scaling.metric.title, scaling.slow.name,
                        figure_text(scaling.slow, scaling.metric), scaling.fast.name,
                        figure_text(scaling.fast, scaling.metric), scaling.ratio());
  }
  for (const std::string& mismatch : report.mismatches) text += fmt::format("\nMISMATCH {}\n", mismatch);
  return text;
}

}  // namespace scoria::bench

// The report's arithmetic.
#include "bench/report.h"

#include <algorithm>

#include "bench/statistics.h"

namespace scoria::bench {

Summary summarize(std::string name, std::span<const Sample> samples) {
  Summary summary{std::move(name), samples.front().device_name.data()};
  for (const Metric& metric : metrics) {
    std::vector<double> values;
    for (const Sample& sample : samples) values.push_back(sample.figures.*metric.figure);
    summary.median.*metric.figure = median(values);
    summary.spread.*metric.figure = relative_spread(values);
  }
  return summary;
}

double Comparison::ratio(const Metric& metric) const {
  const auto figure = [&](const Summary& driver) { return driver.median.*metric.figure; };
  const auto peers = std::span(drivers).subspan(1);
  return figure(*std::ranges::min_element(peers, {}, figure)) / figure(drivers.front());
}

bool has_peers(std::span<const Comparison> rows) { return !rows.empty() && rows.front().drivers.size() > 1; }

double mean_ratio(std::span<const Comparison> rows, const Metric& metric) {
  std::vector<double> ratios(rows.size());
  std::ranges::transform(rows, ratios.begin(), [&](const Comparison& row) { return row.ratio(metric); });
  return geometric_mean(ratios);
}

}  // namespace scoria::bench

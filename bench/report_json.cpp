// The report as JSON. docs/performance.md lists the fields.
#include <nlohmann/json.hpp>

#include "bench/report.h"

namespace scoria::bench {
namespace {

using Json = nlohmann::ordered_json;

template <typename ValueOf>
Json per_metric(ValueOf value_of) {
  Json json;
  for (const Metric& metric : metrics) json[metric.key] = value_of(metric);
  return json;
}

Json summary_json(const Summary& summary) {
  return {{"name", summary.name},
          {"device", summary.device},
          {"median", per_metric([&](const Metric& metric) { return summary.median.*metric.figure; })},
          {"spread", per_metric([&](const Metric& metric) { return summary.spread.*metric.figure; })}};
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{{"workloads", Json::object()}, {"scaling", Json::object()}, {"mismatches", report.mismatches}};
  for (const Comparison& comparison : report.comparisons) {
    Json& entry = json["workloads"][comparison.workload];
    for (const Summary& driver : comparison.drivers) entry["drivers"].push_back(summary_json(driver));
    if (report.has_peers()) entry["ratio"] = per_metric([&](const Metric& metric) { return comparison.ratio(metric); });
  }
  if (report.has_peers()) {
    json["mean_ratio"] = per_metric([&](const Metric& metric) { return report.mean_ratio(metric); });
  }
  for (const Scaling& scaling : report.scalings) {
    json["scaling"][scaling.name] = {{"metric", scaling.metric.key},
                                     {"slow", summary_json(scaling.slow)},
                                     {"fast", summary_json(scaling.fast)},
                                     {"ratio", scaling.ratio()}};
  }
  return json.dump(2) + "\n";
}

}  // namespace scoria::bench

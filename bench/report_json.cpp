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

void add_comparisons(Json& json, const char* key, const char* mean_key, std::span<const Comparison> rows) {
  for (const Comparison& row : rows) {
    Json& entry = json[key][row.workload];
    for (const Summary& driver : row.drivers) entry["drivers"].push_back(summary_json(driver));
    if (has_peers(rows)) entry["ratio"] = per_metric([&](const Metric& metric) { return row.ratio(metric); });
    for (size_t i = 0; i < row.agreement.size(); ++i) entry["agreement"][row.drivers[i].name] = row.agreement[i];
  }
  if (has_peers(rows)) json[mean_key] = per_metric([&](const Metric& metric) { return mean_ratio(rows, metric); });
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{{"workloads", Json::object()},
            {"scenes", Json::object()},
            {"scaling", Json::object()},
            {"mismatches", report.mismatches}};
  add_comparisons(json, "workloads", "mean_ratio", report.comparisons);
  add_comparisons(json, "scenes", "scene_mean_ratio", report.scenes);
  for (const Scaling& scaling : report.scalings) {
    json["scaling"][scaling.name] = {{"metric", scaling.metric.key},
                                     {"slow", summary_json(scaling.slow)},
                                     {"fast", summary_json(scaling.fast)},
                                     {"ratio", scaling.ratio()}};
  }
  return json.dump(2) + "\n";
}

}  // namespace scoria::bench

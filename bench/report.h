// What the benchmark found, the ratios that follow from it, and its two printed forms.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "bench/measure.h"

namespace scoria::bench {

struct Metric {
  const char* key;
  const char* title;
  double Figures::*figure;
};

inline constexpr Metric compile_time{"compile_ms", "compile time (ms)", &Figures::compile_ms};
inline constexpr Metric run_time{"run_ms", "run time (ms)", &Figures::run_ms};
inline constexpr Metric peak_memory{"peak_memory_mib", "peak memory (MiB)", &Figures::peak_memory_mib};
inline constexpr Metric frame_time{"run_ms", "frame time (ms)", &Figures::run_ms};
inline constexpr std::array metrics{compile_time, run_time, peak_memory};
inline constexpr std::array scene_metrics{compile_time, frame_time, peak_memory};

// One workload on one driver, over all rounds.
struct Summary {
  std::string name;
  std::string device;
  Figures median;
  Figures spread;  // As relative_spread gives it.
};

Summary summarize(std::string name, std::span<const Sample> samples);

struct Comparison {
  std::string workload;
  std::vector<Summary> drivers;   // Scoria, then any peers.
  std::vector<double> agreement;  // Of each one's picture with the first peer's, for a scene that has a peer.

  // The better peer's figure over Scoria's, so above 1 when Scoria wins. Needs a peer.
  double ratio(const Metric& metric) const;
};

// These take comparisons that are all on the same drivers. The mean is geometric, and needs a peer.
bool has_peers(std::span<const Comparison> rows);
double mean_ratio(std::span<const Comparison> rows, const Metric& metric);

// Two measurements of Scoria, of which the first is expected to take longer.
struct Scaling {
  std::string name;
  Metric metric;
  Summary slow;
  Summary fast;

  double ratio() const { return slow.median.*metric.figure / fast.median.*metric.figure; }
};

struct Report {
  std::vector<Comparison> comparisons;  // Of compute workloads.
  std::vector<Comparison> scenes;
  std::vector<Scaling> scalings;
  std::vector<std::string> mismatches;
};

std::string to_text(const Report& report);
std::string to_json(const Report& report);

}  // namespace scoria::bench

// Summaries of repeated measurements. Each takes at least one value.
#pragma once

#include <span>
#include <vector>

namespace scoria::bench {

double median(std::vector<double> values);

// The median absolute deviation, as a fraction of the median.
double relative_spread(std::vector<double> values);

double geometric_mean(std::span<const double> values);

}  // namespace scoria::bench

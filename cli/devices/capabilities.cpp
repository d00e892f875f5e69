#include "cli/devices/capabilities.h"

#include <algorithm>
#include <iterator>

namespace scoria::cli {
namespace {

bool falls_short(const Limit& ours, const Limit& theirs) {
  for (size_t i = 0; i < std::min(ours.values.size(), theirs.values.size()); ++i) {
    const long double own = ours.values[i];
    const long double other = theirs.values[i];
    const bool lower_is_better = ours.sense == Sense::lower || (ours.sense == Sense::range && i == 0);
    if (ours.sense == Sense::flags ? (static_cast<uint64_t>(other) & ~static_cast<uint64_t>(own)) != 0
        : lower_is_better          ? own > other
                                   : own < other) {
      return true;
    }
  }
  return false;
}

}  // namespace

Shortfall find_shortfall(const Capabilities& ours, const Capabilities& theirs) {
  Shortfall lacking;
  std::ranges::set_difference(theirs.extensions, ours.extensions, std::back_inserter(lacking.extensions));
  std::ranges::set_difference(theirs.features, ours.features, std::back_inserter(lacking.features));
  for (const auto& [name, limit] : theirs.limits) {
    const auto own = ours.limits.find(name);
    if (own != ours.limits.end() && falls_short(own->second, limit))
      lacking.limits.push_back({name, own->second, limit});
  }
  return lacking;
}

}  // namespace scoria::cli

// All that a device of any driver says it can do, as far as our Vulkan headers can ask, and what one lacks of
// another's.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace scoria::cli {

// What makes one value better than another.
enum class Sense : uint8_t { feature, flags, higher, lower, range };

struct Limit {
  Sense sense = Sense::higher;
  std::vector<long double> values;  // They hold every 64-bit integer.
};

struct Capabilities {
  std::string name;
  uint32_t api_version = 0;
  std::set<std::string> extensions;  // Those of its instance too.
  std::set<std::string> features;
  std::map<std::string, Limit> limits;
};

struct LowerLimit {
  std::string name;
  Limit ours;
  Limit theirs;
};

struct Shortfall {
  std::vector<std::string> extensions;
  std::vector<std::string> features;
  std::vector<LowerLimit> limits;  // Only those that both have.
};

Shortfall find_shortfall(const Capabilities& ours, const Capabilities& theirs);

}  // namespace scoria::cli

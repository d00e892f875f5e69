// Why two entries are not the same one: the fields that differ, and which entry of a cache is nearest to a key.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/cache/entry.h"

namespace scoria::pipeline::cache {

struct FieldDifference {
  std::string name;
  std::optional<std::string> before;  // None if that key lacks the field.
  std::optional<std::string> after;

  bool operator==(const FieldDifference&) const = default;
};

struct Difference {
  std::vector<FieldDifference> fields;  // By name. Empty if the keys are equal.
  // The modules are equal but for debug information. A "spirv" is then among the fields.
  bool spirv_differs_in_debug_information = false;

  bool only_debug_information() const;
  bool operator==(const Difference&) const = default;
};

Difference compare(const Description& before, const Description& after);

// One line, such as "subgroup_size: 8 -> 16; specialization[3]: unset -> 0x1" or "only debug information differs".
std::string to_string(const Difference& difference);

// An index of entries, which finds the nearest without a look at all the others.
class Neighbours {
 public:
  void add(Description description);

  // The entry with the fewest differing fields among those of the same shader, debug information aside; failing that,
  // among those of the same source name; failing that, among those with the same state. Null if there is none. Of
  // equals, it is the one with the lowest id. Only the first 256 of a kind are weighed. The pointer lasts as long as
  // the index.
  const Description* nearest(const Description& wanted) const;
  const std::deque<Description>& entries() const { return entries_; }

 private:
  std::deque<Description> entries_;
  std::multimap<Hash128, size_t> groups_;  // Indices of entries, by what they have in common.
};

}  // namespace scoria::pipeline::cache

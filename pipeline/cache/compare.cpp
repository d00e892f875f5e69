#include "pipeline/cache/compare.h"

#include <algorithm>
#include <tuple>

#include "pipeline/cache/serial.h"

namespace scoria::pipeline::cache {
namespace {

bool is_spirv(std::string_view name) { return is_field(name, field_name::spirv); }

// What two entries can have in common, from the most to the least.
enum class Kinship : uint8_t { all_but_build, shader, source_name, state };
constexpr Kinship kinships[] = {Kinship::all_but_build, Kinship::shader, Kinship::source_name, Kinship::state};

// Equal for entries that have this in common. Having no name is not something in common.
std::optional<Hash128> group_of(const Description& entry, Kinship kinship) {
  Writer common;
  common(kinship);
  if (kinship == Kinship::shader) {
    common(entry.stripped_spirv);
  } else if (kinship == Kinship::source_name) {
    if (entry.source_name.empty()) return std::nullopt;
    common(entry.source_name);
  } else {
    for (const auto& [name, value] : entry.key) {
      if (name != field_name::build && (!is_spirv(name) || kinship != Kinship::state)) common(name, value);
    }
  }
  return hash_bytes(common.bytes);
}

std::string_view shown(const std::optional<std::string>& value) {
  if (!value) return "unset";
  return value->empty() ? std::string_view("\"\"") : *value;
}

}  // namespace

bool Difference::only_debug_information() const {
  return spirv_differs_in_debug_information && std::ranges::all_of(fields, is_spirv, &FieldDifference::name);
}

Difference compare(const Description& before, const Description& after) {
  std::map<std::string_view, std::pair<const std::string*, const std::string*>> values;
  for (const Field& field : before.key) values[field.name].first = &field.value;
  for (const Field& field : after.key) values[field.name].second = &field.value;

  const auto copy = [](const std::string* value) { return value ? std::optional(*value) : std::nullopt; };
  Difference difference;
  for (const auto& [name, pair] : values) {
    if (pair.first && pair.second && *pair.first == *pair.second) continue;
    difference.fields.push_back({std::string(name), copy(pair.first), copy(pair.second)});
    if (is_spirv(name)) {
      difference.spirv_differs_in_debug_information = before.stripped_spirv == after.stripped_spirv;
    }
  }
  return difference;
}

std::string to_string(const Difference& difference) {
  if (difference.fields.empty()) return "the keys are equal";
  if (difference.only_debug_information()) return "only debug information differs";
  std::string text;
  for (const FieldDifference& field : difference.fields) {
    if (!text.empty()) text += "; ";
    text += is_spirv(field.name) && difference.spirv_differs_in_debug_information
                ? field.name + ": debug information"
                : fmt::format("{}: {} -> {}", field.name, shown(field.before), shown(field.after));
  }
  return text;
}

void Neighbours::add(Description description) {
  for (const Kinship kinship : kinships) {
    if (const std::optional<Hash128> group = group_of(description, kinship)) groups_.emplace(*group, entries_.size());
  }
  entries_.push_back(std::move(description));
}

const Description* Neighbours::nearest(const Description& wanted) const {
  // Past this many candidates, a search would make the comparison of two large caches quadratic.
  constexpr size_t most_candidates = 256;
  for (const Kinship kinship : kinships) {
    const std::optional<Hash128> group = group_of(wanted, kinship);
    if (!group) continue;
    std::vector<std::tuple<size_t, Hash128, size_t>> candidates;
    for (auto [it, end] = groups_.equal_range(*group); it != end && candidates.size() < most_candidates; ++it) {
      const Description& entry = entries_[it->second];
      candidates.emplace_back(compare(entry, wanted).fields.size(), entry.id, it->second);
    }
    if (!candidates.empty()) return &entries_[std::get<2>(*std::ranges::min_element(candidates))];
  }
  return nullptr;
}

}  // namespace scoria::pipeline::cache

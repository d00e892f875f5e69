// `scoria cache diff`.
#include <algorithm>
#include <set>

#include "cli/cache/commands.h"
#include "cli/cache/reports.h"
#include "cli/exit_codes.h"
#include "cli/json.h"
#include "cli/terminal.h"

namespace scoria::cli {
namespace {

struct Measured {
  cache::Description description;
  std::vector<codegen::Statistic> statistics;
};

using Entries = std::map<Hash128, Measured>;

Overview read_entries(const Path& path, Entries& entries) {
  return read_cache(path, [&](const cache::Found& found) {
    entries[found.summary.id] = {found.entry.description, total_statistics(found.entry.code)};
  });
}

// A statistic that only one of the two builds keeps is left out.
void add_pair(CacheDiff& diff, const Measured& before, const Measured& after) {
  EntryPair pair = {before.description, after.description, cache::compare(before.description, after.description)};
  for (const auto& [name, value] : after.statistics) {
    const auto earlier = std::ranges::find(before.statistics, name, &codegen::Statistic::name);
    if (earlier == before.statistics.end()) continue;
    if (earlier->value != value) pair.statistics.push_back({name, earlier->value, value});

    auto total = std::ranges::find(diff.totals, name, &StatisticChange::name);
    if (total == diff.totals.end()) total = diff.totals.insert(total, {name});
    total->before += earlier->value;
    total->after += value;
  }
  diff.changed.push_back(std::move(pair));
}

void pair_entries(CacheDiff& diff, const Entries& before, const Entries& after) {
  cache::Neighbours neighbours;
  for (const auto& [id, entry] : before) neighbours.add(entry.description);

  std::set<Hash128> paired;
  for (const auto& [id, entry] : after) {
    if (before.contains(id)) {
      ++diff.same;
    } else if (const cache::Description* nearest = neighbours.nearest(entry.description)) {
      paired.insert(nearest->id);
      add_pair(diff, before.at(nearest->id), entry);
    } else {
      diff.added.push_back(entry.description);
    }
  }
  for (const auto& [id, entry] : before) {
    if (!after.contains(id) && !paired.contains(id)) diff.removed.push_back(entry.description);
  }
}

std::string label(const cache::Description& entry) {
  return shortened(to_string(entry.id)) + (entry.source_name.empty() ? "" : " " + entry.source_name);
}

void print_changes(std::span<const StatisticChange> changes) {
  std::vector<Row> rows;
  for (const auto& [name, before, after] : changes) {
    const bool has_ratio = before != 0 && before != after;
    const double percent = has_ratio ? 100 * (static_cast<double>(after) / static_cast<double>(before) - 1) : 0;
    rows.push_back({"    " + name, std::to_string(before), "->", std::to_string(after),
                    has_ratio ? fmt::format("{:+.1f}%", percent) : ""});
  }
  print_table("<><>>", std::move(rows));
}

void print_diff(const CacheDiff& diff) {
  for (const cache::Description& entry : diff.removed) print_line("- {}", label(entry));
  for (const cache::Description& entry : diff.added) print_line("+ {}", label(entry));
  for (const EntryPair& pair : diff.changed) {
    print_line("~ {} -> {}", label(pair.before), label(pair.after));
    print_line("    {}", to_string(pair.difference));
    print_changes(pair.statistics);
  }
  print_line("{} the same, {} changed, {} added, {} removed", diff.same, diff.changed.size(), diff.added.size(),
             diff.removed.size());
  if (!diff.totals.empty()) print_line("Totals of the changed entries:");
  print_changes(diff.totals);
}

}  // namespace

int diff_caches(const DiffOptions& options) {
  Entries before;
  Entries after;
  CacheDiff diff = {read_entries(options.before, before), read_entries(options.after, after)};
  const bool comparable = diff.before.is_ours() && diff.after.is_ours();
  if (comparable) pair_entries(diff, before, after);

  if (options.json) {
    print_json(diff);
  } else {
    for (const Overview* overview : {&diff.before, &diff.after}) {
      print_damage(*overview);
      if (!overview->is_sound()) print_overview(*overview);
    }
    if (comparable) print_diff(diff);
  }
  const bool equal = diff.same == before.size() && diff.same == after.size();
  return equal && diff.before.is_sound() && diff.after.is_sound() ? exit_success : exit_finding;
}

}  // namespace scoria::cli

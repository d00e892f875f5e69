// `scoria cache merge` and `prune`. They read all their input before they write, and write each file in one step.
#include <algorithm>

#include "cli/cache/commands.h"
#include "cli/cache/reports.h"
#include "cli/exit_codes.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "pipeline/cache/storage.h"
#include "pipeline/registry.h"
#include "support/error.h"

namespace scoria::cli {
namespace {

namespace fs = std::filesystem;

Overview read_our_cache(const Path& path, const cache::Visitor& visit) {
  Overview overview = read_cache(path, visit);
  if (!overview.is_ours()) {
    const std::optional<cache::Header>& header = overview.read.header;
    fail(ErrorKind::invalid_input, "{}: {}{}; nothing was written", path.native(), overview.read.reason,
         header ? fmt::format(" (written by {})", owner_of(*header)) : "");
  }
  return overview;
}

void add_record(cache::Records& records, const cache::Found& found) {
  records.try_emplace(found.summary.id, found.record.begin(), found.record.end());
}

// Entries, each under the header that it came with.
class Collection {
 public:
  void add(const cache::Found& found) {
    auto group = std::ranges::find(groups_, found.header, &Group::header);
    if (group == groups_.end()) group = groups_.insert(group, {found.header});
    const auto has_entry = [&](const Group& other) { return other.records.contains(found.summary.id); };
    if (std::ranges::none_of(groups_, has_entry)) add_record(group->records, found);
  }

  size_t size() const {
    size_t count = 0;
    for (const Group& group : groups_) count += group.records.size();
    return count;
  }

  void write_folder(const Path& path) const {
    if (groups_.empty()) cache::write_cache_folder(path, {}, {});
    for (const Group& group : groups_) cache::write_cache_folder(path, group.header, group.records);
  }

  void write_file(const Path& path) && {
    const cache::Header header = file_header();
    cache::Records records;
    for (Group& group : groups_) records.merge(group.records);
    cache::write_cache_file(path, header, records);
  }

 private:
  struct Group {
    cache::Header header;
    cache::Records records;
  };

  // Programs drop data whose UUID is not their driver's, so this build's is preferred. The inputs' order has no say.
  cache::Header file_header() const {
    if (groups_.empty()) return cache::make_header(pipeline::backends()[0]->info());
    const cache::Header& first =
        std::ranges::min_element(groups_, {}, [](auto& group) { return group.header.uuid; })->header;
    for (const Group& group : groups_) {
      if (group.header.device_id == first.device_id) continue;
      fail(ErrorKind::invalid_input,
           "a file is for one device, and the entries are for {:#x} and {:#x}; merge into a folder", first.device_id,
           group.header.device_id);
    }
    for (const codegen::Backend* backend : pipeline::backends()) {
      const cache::Header ours = cache::make_header(backend->info());
      if (std::ranges::count(groups_, ours, &Group::header) > 0) return ours;
    }
    return first;
  }

  std::vector<Group> groups_;
};

// A file records no times of use, so the entries with the highest ids are the ones that do not fit.
cache::PruneResult prune_file(const Path& path, const cache::PruneOptions& options) {
  if (options.unused_for) fail(ErrorKind::invalid_input, "--unused-days needs a folder: a file records no use");
  cache::Records kept;
  cache::PruneResult result;
  const uint64_t room = options.max_bytes.value_or(UINT64_MAX);
  const size_t header_bytes = cache::container_size({});
  const Overview overview = read_our_cache(path, [&](const cache::Found& found) {
    if (options.other_builds && !is_this_build(found.summary.build)) return;
    if (header_bytes + result.kept_bytes + found.record.size() > room) return;
    add_record(kept, found);
    result.kept_bytes += found.record.size();
  });
  result.kept = kept.size();
  result.damaged = overview.read.damage.size();
  result.removed = overview.entries - result.kept + result.damaged;
  if (result.removed == 0 || !overview.read.header) return result;

  const uint64_t size = fs::file_size(path);
  result.removed_bytes = size - std::min<uint64_t>(size, cache::container_size(kept));
  if (!options.dry_run) cache::write_cache_file(path, *overview.read.header, kept);
  return result;
}

}  // namespace

int merge_caches(const MergeOptions& options) {
  const Path& output = options.output;
  std::vector<Path> paths = options.inputs;
  const auto is_output = [&](const Path& path) { return fs::exists(path) && fs::equivalent(path, output); };
  if (fs::exists(output) && std::ranges::none_of(paths, is_output)) paths.push_back(output);

  MergeReport report = {.output = output};
  Collection collection;
  for (const Path& path : paths) {
    report.inputs.push_back(read_our_cache(path, [&](const cache::Found& found) { collection.add(found); }));
    print_damage(report.inputs.back());
    if (!report.inputs.back().is_sound() && !options.skip_damaged) {
      fail(ErrorKind::invalid_input, "{} is damaged, so nothing was written; --skip-damaged merges the rest",
           path.native());
    }
  }
  report.entries = collection.size();
  if (fs::is_directory(output) || !output.has_filename()) {
    collection.write_folder(output);
  } else {
    std::move(collection).write_file(output);
  }

  if (options.json) {
    print_json(report);
  } else {
    print_line("{}: {}", output.native(), counted(report.entries, "entry", "entries"));
  }
  return exit_success;
}

int prune_cache(const PruneOptions& options) {
  cache::PruneOptions rules = {.other_builds = options.other_builds, .dry_run = options.dry_run};
  if (options.unused_days != 0) rules.unused_for = std::chrono::days(options.unused_days);
  if (!options.max_size.empty()) rules.max_bytes = cache::parse_size(options.max_size);
  const cache::PruneResult result =
      fs::is_directory(options.path) ? cache::prune_folder(options.path, rules) : prune_file(options.path, rules);

  if (options.json) {
    print_json(result, options);
  } else {
    print_line("{}: {} {} ({} bytes, {} damaged), leaving {} ({} bytes)", options.path.native(),
               options.dry_run ? "would remove" : "removed", counted(result.removed, "entry", "entries"),
               result.removed_bytes, result.damaged, result.kept, result.kept_bytes);
  }
  return exit_success;
}

}  // namespace scoria::cli

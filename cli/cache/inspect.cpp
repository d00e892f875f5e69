// `scoria cache list`, `show` and `verify`.
#include <algorithm>

#include "cli/cache/commands.h"
#include "cli/cache/reports.h"
#include "cli/exit_codes.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "pipeline/registry.h"
#include "pipeline/stages.h"
#include "support/error.h"

namespace scoria::cli {
namespace {

int conclude(const Overview& overview, const InspectOptions& options) {
  if (!options.json) {
    print_damage(overview);
    print_overview(overview);
  }
  return overview.is_sound() ? exit_success : exit_finding;
}

void print_entries(std::span<const ListedEntry> entries) {
  std::vector<Row> rows = {{"ID", "DEVICE", "BUILD", "CODE", "STAGES", "ENTRY", "SOURCE"}};
  for (const ListedEntry& entry : entries) {
    rows.push_back({shortened(entry.id), entry.device, is_this_build(entry.build) ? "this" : shortened(entry.build),
                    std::to_string(entry.code_bytes), joined(entry.stages, ","), entry.entry_point, entry.source_name});
  }
  print_table("<<<><<<", std::move(rows));
}

bool names_entry(const std::string& wanted, const cache::Found& found) {
  const auto is_meant = [&](std::string_view name) { return name == wanted || Path(name).filename() == wanted; };
  const auto names_stage = [&](const pipeline::StageCode& stage) { return is_meant(stage.binary.source_name); };
  return to_string(found.summary.id).starts_with(wanted) || is_meant(found.summary.source_name) ||
         std::ranges::any_of(found.entry.code.stages, names_stage);
}

ShownEntry disassemble(cache::Entry entry) {
  ShownEntry shown = {std::move(entry)};
  try {
    const std::string_view target = shown.entry.description.field(cache::field_name::target);
    shown.listing = make_listing(pipeline::find_backend(target), shown.entry.code);
  } catch (const Error& error) {
    shown.listing_error = error.what();
  }
  return shown;
}

void print_entry(const ShownEntry& shown) {
  const auto& [description, code] = shown.entry;
  print_line("Entry {}", to_string(description.id));
  std::vector<Row> facts = {{"  source", description.source_name},
                            {"  SPIR-V without debug information", to_string(description.stripped_spirv)}};
  const auto [x, y, z] = code.stages[0].binary.workgroup_size;
  if (code.is_compute()) facts.push_back({"  workgroup size", fmt::format("{} x {} x {}", x, y, z)});
  print_table("<<", std::move(facts));
  print_line("Key");
  std::vector<Row> fields;
  for (const auto& [name, value] : description.key) {
    const bool is_foreign = name == cache::field_name::build && !is_this_build(value);
    fields.push_back({"  " + name, value + (is_foreign ? " (not this build, which would recompile it)" : "")});
  }
  print_table("<<", std::move(fields));
  print_line("Statistics");
  print_statistics(code);
  print_line("Disassembly{}", shown.listing_error.empty() ? "" : " is not possible: " + shown.listing_error);
  print_listing(shown.listing);
  print_line("");
}

}  // namespace

int list_cache(const InspectOptions& options) {
  std::vector<ListedEntry> entries;
  const Overview overview = read_cache(options.path, [&](const cache::Found& found) {
    const cache::Summary& summary = found.summary;
    entries.push_back({to_string(summary.id), std::string(summary.source_name), summary.entry_point,
                       std::string(summary.target), std::string(summary.build), summary.code_bytes});
    for (const pipeline::StageCode& stage : found.entry.code.stages) {
      entries.back().stages.emplace_back(pipeline::kind_of(stage.stage).name);
    }
  });
  if (options.json) {
    print_json(overview, entries);
  } else if (!entries.empty()) {
    print_entries(entries);
  }
  return conclude(overview, options);
}

int show_cache(const InspectOptions& options) {
  std::vector<ShownEntry> entries;
  std::vector<std::string> unmatched = options.entries;
  const Overview overview = read_cache(options.path, [&](const cache::Found& found) {
    const auto matches = [&](const std::string& wanted) { return names_entry(wanted, found); };
    if (!options.entries.empty() && std::ranges::none_of(options.entries, matches)) return;
    std::erase_if(unmatched, matches);
    entries.push_back(disassemble(found.entry));
  });
  if (overview.is_ours() && !unmatched.empty()) {
    print_damage(overview);
    fail(ErrorKind::invalid_input, "{} has no sound entry with the id or source name '{}'", options.path.native(),
         unmatched[0]);
  }
  if (options.json) {
    print_json(overview, entries);
  } else {
    std::ranges::for_each(entries, print_entry);
  }
  return conclude(overview, options);
}

int verify_cache(const InspectOptions& options) {
  const Overview overview = read_cache(options.path, [](const cache::Found&) {});
  if (options.json) print_json(overview);
  return conclude(overview, options);
}

}  // namespace scoria::cli

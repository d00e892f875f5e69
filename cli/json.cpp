#include "cli/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/cache/commands.h"
#include "cli/cache/reports.h"
#include "cli/compile/compile.h"
#include "cli/devices/devices.h"
#include "cli/opt/opt.h"
#include "cli/opt/passes.h"
#include "cli/terminal.h"
#include "pipeline/cache/report.h"
#include "pipeline/cache/storage.h"
#include "pipeline/stages.h"
#include "support/comma_list.h"

namespace scoria::cli {
namespace {

using Json = nlohmann::ordered_json;

// The result is ASCII, and broken UTF-8 becomes U+FFFD.
void print(const Json& json, std::FILE* stream = stdout) {
  std::fputs((json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n').c_str(), stream);
}

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json or_null(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

// For statistics and a key's fields.
template <typename Pairs>
Json object_of(const Pairs& pairs) {
  Json object = Json::object();
  for (const auto& [name, value] : pairs) object[name] = value;
  return object;
}

Json listing_json(const Listing& listing) {
  return array_of(listing, [](const ListingPart& part) -> Json {
    const Json instructions = array_of(part.instructions, [](const codegen::DisassembledInstruction& instruction) {
      return Json{{"offset", instruction.offset}, {"text", instruction.text}};
    });
    return {{"stage", part.stage},
            {"file", part.file},
            {"line", part.line},
            {"source", part.source},
            {"instructions", instructions}};
  });
}

void add_code(Json& json, const pipeline::Code& code) {
  json["workgroup_size"] = code.stages[0].binary.workgroup_size;
  json["statistics"] = object_of(total_statistics(code));
  json["stages"] = array_of(code.stages, [](const pipeline::StageCode& stage) {
    return Json{{"stage", pipeline::kind_of(stage.stage).name}, {"statistics", object_of(stage.binary.statistics)}};
  });
}

Json pass_json(const PassRun& pass) {
  Json json = {
      {"name", pass.name}, {"stage", pass.stage}, {"changed", pass.changed}, {"microseconds", pass.microseconds}};
  if (pass.ir) json["ir"] = *pass.ir;
  return json;
}

Json shader_json(const ShaderReport& report, const Views& views) {
  Json json = {{"path", report.paths[0].native()},
               {"paths", array_of(report.paths, [](const Path& path) { return path.native(); })},
               {"device", report.device},
               {"status", name_of(report.status)}};
  if (views.times || !views.ir_after.empty()) json["passes"] = array_of(report.passes, pass_json);
  if (report.status != CompileStatus::compiled) {
    json["error"] = report.error;
    return json;
  }
  json["key"] = object_of(report.entry.description.key);
  add_code(json, report.entry.code);
  json["microseconds"] = report.microseconds();
  size_t stage = 0;
  for (const auto& [kind, text] : report.final_ir) {
    json["ir"] = json.value("ir", "") + text;
    json["stages"][stage++]["ir"] = text;
  }
  if (views.disassembly) json["disassembly"] = listing_json(report.listing);
  return json;
}

Json number_json(long double value) {
  if (value != std::trunc(value) || value > UINT64_MAX || value < INT64_MIN) return static_cast<double>(value);
  return value < 0 ? Json(static_cast<int64_t>(value)) : Json(static_cast<uint64_t>(value));
}

Json limit_json(const LowerLimit& limit) {
  return {{"name", limit.name},
          {"ours", array_of(limit.ours.values, number_json)},
          {"theirs", array_of(limit.theirs.values, number_json)}};
}

Json comparison_json(const Comparison& comparison) {
  return {{"device", comparison.device},
          {"other_name", comparison.other_name},
          {"other_api_version", comparison.other_api_version},
          {"extensions", comparison.lacking.extensions},
          {"features", comparison.lacking.features},
          {"limits", array_of(comparison.lacking.limits, limit_json)}};
}

Json device_json(const OfferedDevice& device) {
  return {{"device", device.device},
          {"name", device.name},
          {"api_version", device.api_version},
          {"driver_version", device.driver_version},
          {"subgroup_size", device.subgroup_size},
          {"min_subgroup_size", device.min_subgroup_size},
          {"max_subgroup_size", device.max_subgroup_size},
          {"cache_uuid", device.cache_uuid}};
}

Json header_json(const cache::Header& header) {
  return {{"owner", owner_of(header)},
          {"vendor_id", header.vendor_id},
          {"device_id", header.device_id},
          {"uuid", hexadecimal(header.uuid)}};
}

Json damage_json(const cache::Damage& damage) {
  return {{"file", damage.place.file},
          {"offset", damage.place.offset},
          {"id", damage.id ? Json(to_string(*damage.id)) : Json()},
          {"source_name", damage.source_name},
          {"cause", damage.cause}};
}

Json overview_json(const Overview& overview) {
  constexpr std::array verdicts = {"readable", "empty", "not_a_cache", "other_driver", "newer_format"};
  const cache::ReadResult& read = overview.read;
  return {{"path", overview.path.native()},
          {"verdict", verdicts.at(static_cast<size_t>(read.verdict))},
          {"reason", read.reason},
          {"header", read.header ? header_json(*read.header) : Json()},
          {"format", read.version != 0 ? Json(read.version) : Json()},
          {"entry_count", overview.entries},
          {"from_other_builds", overview.from_other_builds},
          {"bytes", overview.bytes},
          {"damage", array_of(read.damage, damage_json)}};
}

Json listed_json(const ListedEntry& entry) {
  Json json;
  json["id"] = entry.id;
  json["source_name"] = entry.source_name;
  json["entry_point"] = entry.entry_point;
  json["stage_names"] = entry.stages;
  json["device"] = entry.device;
  json["build"] = entry.build;
  json["code_bytes"] = entry.code_bytes;
  return json;
}

Json label_json(const cache::Description& entry) {
  return {{"id", to_string(entry.id)}, {"source_name", entry.source_name}};
}

Json shown_json(const ShownEntry& shown) {
  const auto& [description, code] = shown.entry;
  Json json = label_json(description);
  json["stripped_spirv"] = to_string(description.stripped_spirv);
  json["key"] = object_of(description.key);
  add_code(json, code);
  json["disassembly"] = listing_json(shown.listing);
  if (!shown.listing_error.empty()) json["disassembly_error"] = shown.listing_error;
  return json;
}

void add_difference(Json& json, const cache::Difference& difference) {
  json["only_debug_information"] = difference.only_debug_information();
  json["fields"] = array_of(difference.fields, [](const cache::FieldDifference& field) {
    return Json{{"name", field.name}, {"before", or_null(field.before)}, {"after", or_null(field.after)}};
  });
}

Json change_json(const StatisticChange& change) {
  return {{"name", change.name}, {"before", change.before}, {"after", change.after}};
}

Json pair_json(const EntryPair& pair) {
  Json json = {{"before", label_json(pair.before)}, {"after", label_json(pair.after)}};
  add_difference(json, pair.difference);
  json["statistics"] = array_of(pair.statistics, change_json);
  return json;
}

Json outcome_json(const cache::Outcome& outcome) {
  Json json = {{"id", to_string(outcome.id)},
               {"source_name", outcome.source_name},
               {"entry_point", outcome.entry_point},
               {"outcome", to_string(outcome.kind)}};
  if (outcome.kind == cache::OutcomeKind::rejected) json["cause"] = outcome.cause;
  if (outcome.kind == cache::OutcomeKind::differs) {
    json["nearest"] = to_string(outcome.nearest);
    add_difference(json, outcome.difference);
  }
  return json;
}

}  // namespace

void print_json(std::span<const ShaderReport> reports, const Views& views) {
  Json json = {{"shaders", array_of(reports, [&](const ShaderReport& report) { return shader_json(report, views); })}};
  for (const CompileStatus status : {CompileStatus::compiled, CompileStatus::unsupported, CompileStatus::failed}) {
    json[name_of(status)] = std::ranges::count(reports, status, &ShaderReport::status);
  }
  print(json);
}

void print_json(std::span<const NamedPass> passes) {
  print(
      {{"passes", array_of(passes, [](const NamedPass& pass) -> Json {
          const Json needs = split_comma_list(passes_that_give(pass.needs));
          const Json parameters =
              array_of(pass.parameters, [](const Parameter& parameter) -> Json { return parameter.name; });
          return {{"name", pass.name}, {"description", pass.description}, {"needs", needs}, {"parameters", parameters}};
        })}});
}

void print_json(const OptReport& report) {
  const auto convert = [](const OptReport::Pass& pass) { return Json{{"name", pass.name}, {"changed", pass.changed}}; };
  print({{"passes", array_of(report.passes, convert)}, {"ir", report.ir}});
}

void print_json(const DevicesReport& report) {
  print({{"manifest", report.manifest},
         {"offered", array_of(report.offered, device_json)},
         {"not_offered", report.not_offered},
         {"problems", report.problems},
         {"comparisons", array_of(report.comparisons, comparison_json)}});
}

void print_json(const Overview& overview) { print(overview_json(overview)); }

void print_json(const Overview& overview, std::span<const ListedEntry> entries) {
  Json json = overview_json(overview);
  json["entries"] = array_of(entries, listed_json);
  print(json);
}

void print_json(const Overview& overview, std::span<const ShownEntry> entries) {
  Json json = overview_json(overview);
  json["entries"] = array_of(entries, shown_json);
  print(json);
}

void print_json(const CacheDiff& diff) {
  print({{"before", overview_json(diff.before)},
         {"after", overview_json(diff.after)},
         {"same", diff.same},
         {"changed", array_of(diff.changed, pair_json)},
         {"added", array_of(diff.added, label_json)},
         {"removed", array_of(diff.removed, label_json)},
         {"totals", array_of(diff.totals, change_json)}});
}

void print_json(const MergeReport& report) {
  print({{"inputs", array_of(report.inputs, overview_json)},
         {"output", report.output.native()},
         {"entry_count", report.entries}});
}

void print_json(const cache::PruneResult& result, const PruneOptions& options) {
  print({{"path", options.path.native()},
         {"dry_run", options.dry_run},
         {"kept", result.kept},
         {"kept_bytes", result.kept_bytes},
         {"removed", result.removed},
         {"removed_bytes", result.removed_bytes},
         {"damaged", result.damaged}});
}

void print_json(std::span<const cache::Outcome> outcomes, std::FILE* stream) {
  const size_t hits = std::ranges::count_if(outcomes, &cache::Outcome::is_hit);
  print({{"pipelines", array_of(outcomes, outcome_json)}, {"hits", hits}, {"misses", outcomes.size() - hits}}, stream);
}

}  // namespace scoria::cli

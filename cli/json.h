// Every report as JSON. docs/cli.md lists the fields, which later releases keep.
#pragma once

#include <cstdio>
#include <span>

namespace scoria::pipeline::cache {
struct Outcome;
struct PruneResult;
}  // namespace scoria::pipeline::cache

namespace scoria::cli {

struct CacheDiff;
struct DevicesReport;
struct ListedEntry;
struct MergeReport;
struct NamedPass;
struct OptReport;
struct Overview;
struct PruneOptions;
struct ShaderReport;
struct ShownEntry;
struct Views;

void print_json(std::span<const ShaderReport> reports, const Views& views);
void print_json(std::span<const NamedPass> passes);
void print_json(const OptReport& report);
void print_json(const DevicesReport& report);

void print_json(const Overview& overview);
void print_json(const Overview& overview, std::span<const ListedEntry> entries);
void print_json(const Overview& overview, std::span<const ShownEntry> entries);
void print_json(const CacheDiff& diff);
void print_json(const MergeReport& report);
void print_json(const pipeline::cache::PruneResult& result, const PruneOptions& options);
void print_json(std::span<const pipeline::cache::Outcome> outcomes, std::FILE* stream);

}  // namespace scoria::cli

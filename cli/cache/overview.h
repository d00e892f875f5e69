// What every `scoria cache` command learns of a cache as it reads it: whose it is, how much it holds, what is damaged.
#pragma once

#include <string>

#include "pipeline/cache/container.h"
#include "tool_support/files.h"

namespace scoria::cli {

namespace cache = pipeline::cache;

struct Overview {
  Path path;
  cache::ReadResult read;
  size_t entries = 0;
  size_t from_other_builds = 0;
  uint64_t bytes = 0;  // Of the entries.

  bool is_ours() const { return read.verdict == cache::Verdict::readable || read.verdict == cache::Verdict::empty; }
  bool is_sound() const { return is_ours() && read.damage.empty(); }
};

Overview read_cache(const Path& path, const cache::Visitor& visit);

bool is_this_build(std::string_view build);

// Such as "NVIDIA" or "Scoria CPU".
std::string owner_of(const cache::Header& header);

// The start of a hash, which is enough to tell entries apart.
std::string shortened(std::string_view hash);

// The header and the totals, or why the cache cannot be read.
void print_overview(const Overview& overview);

// To stderr: each damaged entry, with the cause.
void print_damage(const Overview& overview);

}  // namespace scoria::cli

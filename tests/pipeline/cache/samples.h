// Made-up entries and scratch folders for the cache's tests.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "pipeline/build_id.h"
#include "pipeline/cache/storage.h"

namespace scoria::pipeline::cache {

inline const Header sample_header = {scoria_vendor_id, 1, {1, 2, 3}};

inline Entry sample_entry(uint32_t number, size_t code_bytes = 24, Hash128 build = build_id()) {
  const Key key = {.stages = {{.spirv = {7, number}}}, .subgroup_size = 8, .build = build};
  const std::string name = fmt::format("shader{}.comp", number);
  const codegen::Binary binary = {.code = Bytes(code_bytes, static_cast<std::byte>(number)),
                                  .entry_offset = 8,
                                  .parameters = {number, 5},
                                  .workgroup_size = {64, 2, 1},
                                  .source_name = name,
                                  .files = {name},
                                  .lines = {{8, 0, 12}},
                                  .statistics = {{"instructions", number}}};
  return {describe(key, {std::span(&number, 1)}, name), {name, {{.binary = binary}}}};
}

inline Records records_of(const std::vector<Entry>& entries) {
  Records records;
  for (const Entry& entry : entries) records.emplace(entry.description.id, encode(entry));
  return records;
}

inline Records sample_records(uint32_t count) {
  std::vector<Entry> entries;
  for (uint32_t number = 1; number <= count; ++number) entries.push_back(sample_entry(number));
  return records_of(entries);
}

// What a read found. It serves as the read's visitor.
struct Collected {
  Records records;

  operator Visitor() {
    return [this](const Found& found) { records[found.summary.id].assign(found.record.begin(), found.record.end()); };
  }
};

class ScratchFolder {
 public:
  ScratchFolder() { REQUIRE(mkdtemp(path_.data())); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + '/' + name; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "scoria-cache-XXXXXX";
};

}  // namespace scoria::pipeline::cache

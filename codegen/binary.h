// The result of compiling: position-independent bytes with metadata. Only Backend::load makes them runnable.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace scoria::codegen {

struct Statistic {
  std::string name;
  uint64_t value = 0;

  bool operator==(const Statistic&) const = default;
};

// The code from `offset` up to the next entry's comes from this source line. Line 0 is unknown.
struct LineEntry {
  uint32_t offset = 0;
  uint32_t file = 0;  // An index into Binary::files.
  uint32_t line = 0;

  bool operator==(const LineEntry&) const = default;
};

struct Binary {
  std::vector<std::byte> code;       // Constants, then instructions.
  uint32_t entry_offset = 0;         // Of the first instruction.
  std::vector<uint32_t> parameters;  // The back end's own, for load().
  std::array<uint32_t, 3> workgroup_size = {};
  std::string source_name;
  std::vector<std::string> files;
  std::vector<LineEntry> lines;
  std::vector<Statistic> statistics;

  bool operator==(const Binary&) const = default;
};

struct DisassembledInstruction {
  uint32_t offset = 0;
  std::string text;
};

}  // namespace scoria::codegen

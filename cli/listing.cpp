#include "cli/listing.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/terminal.h"
#include "ir/limits.h"
#include "pipeline/stages.h"
#include "tool_support/files.h"
#include "tool_support/text.h"

namespace scoria::cli {
namespace {

bool is_readable_source(const Path& path) {
  std::error_code absent;  // file_size is the largest number for anything but a regular file.
  return std::filesystem::file_size(path, absent) <= ir::limits::module_bytes && access(path.c_str(), R_OK) == 0;
}

class SourceLines {
 public:
  SourceLines(std::span<const std::string> files, Sources sources) : files_(files), sources_(std::move(sources)) {
    for (const std::string& file : files) {
      if (!sources_.contains(file) && is_readable_source(file)) sources_[file] = read_file(file);
      lines_.push_back(split_lines(without_byte_order_mark(sources_[file])));
    }
  }

  ListingPart start_part(const codegen::LineEntry& entry) const {
    if (entry.line == 0 || entry.file >= files_.size()) return {};
    const std::vector<std::string_view>& lines = lines_[entry.file];
    std::string source(entry.line <= lines.size() ? trim(lines[entry.line - 1]) : "");
    std::ranges::replace(source, '\t', ' ');
    return {files_[entry.file], entry.line, source};
  }

 private:
  std::span<const std::string> files_;
  Sources sources_;
  std::vector<std::vector<std::string_view>> lines_;  // Of each file.
};

Listing list_binary(const codegen::Backend& backend, const codegen::Binary& binary, Sources sources) {
  const SourceLines source_lines(binary.files, std::move(sources));
  Listing listing;
  auto next = binary.lines.begin();
  for (codegen::DisassembledInstruction& instruction : backend.disassemble(binary)) {
    const codegen::LineEntry* entry = nullptr;
    while (next != binary.lines.end() && next->offset <= instruction.offset) entry = &*next++;
    if (entry || listing.empty()) listing.push_back(entry ? source_lines.start_part(*entry) : ListingPart());
    listing.back().instructions.push_back(std::move(instruction));
  }
  return listing;
}

}  // namespace

Listing make_listing(const codegen::Backend& backend, const pipeline::Code& code, const Sources& sources) {
  Listing listing;
  for (const auto& [stage, binary] : code.stages) {
    for (ListingPart& part : list_binary(backend, binary, sources)) {
      listing.emplace_back(std::move(part)).stage = pipeline::kind_of(stage).name;
    }
  }
  return listing;
}

std::vector<codegen::Statistic> total_statistics(const pipeline::Code& code) {
  std::vector<codegen::Statistic> totals;
  for (const pipeline::StageCode& stage : code.stages) {
    for (const auto& [name, value] : stage.binary.statistics) {
      auto total = std::ranges::find(totals, name, &codegen::Statistic::name);
      if (total == totals.end()) {
        totals.push_back({name, value});
      } else if (name == "execution_width" || name == "vgprs" || name == "sgprs" || name == "registers") {
        total->value = std::max(total->value, value);
      } else {
        total->value = name == "waves_per_simd" ? std::min(total->value, value) : total->value + value;
      }
    }
  }
  return totals;
}

void print_listing(const Listing& listing) {
  std::string_view stage;
  for (const ListingPart& part : listing) {
    const bool starts_stage = std::exchange(stage, part.stage) != part.stage;
    if (starts_stage && listing.front().stage != listing.back().stage) print_line("; the {} stage", stage);
    if (part.line != 0) {
      const std::string place = fmt::format("{}:{}", Path(part.file).filename().native(), part.line);
      print_line("; {}{}{}", place, part.source.empty() ? "" : "  ", part.source);
    } else if (!starts_stage) {
      print_line("; no source line");
    }
    for (const auto& [offset, text] : part.instructions) print_line("{:6x}  {}", offset, text);
  }
}

void print_statistics(std::span<const StatisticsColumn> columns) {
  std::vector<Row> rows(1, Row(1));
  for (size_t i = 0; i < columns.size(); ++i) {
    rows[0].emplace_back(columns[i].heading);
    for (const auto& [name, value] : columns[i].statistics) {
      const std::string label = "  " + name;
      auto row = std::ranges::find(rows, label, [](const Row& each) { return each[0]; });
      if (row == rows.end()) {
        row = rows.emplace(row, 1 + columns.size(), "-");
        row->front() = label;
        row->emplace_back(codegen::describe_statistic(name));
      }
      (*row)[1 + i] = std::to_string(value);
    }
  }
  if (columns.empty() || columns[0].heading.empty()) rows.erase(rows.begin());
  print_table('<' + std::string(columns.size(), '>') + '<', std::move(rows));
}

void print_statistics(const pipeline::Code& code) {
  std::vector<StatisticsColumn> columns;
  columns.reserve(code.stages.size());
  for (const auto& [stage, binary] : code.stages) {
    columns.push_back({code.stages.size() > 1 ? pipeline::kind_of(stage).name : "", binary.statistics});
  }
  print_statistics(columns);
}

}  // namespace scoria::cli

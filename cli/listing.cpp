#include "cli/listing.h"

#include <unistd.h>

#include <algorithm>

#include "cli/terminal.h"
#include "ir/limits.h"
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

}  // namespace

Listing make_listing(const codegen::Backend& backend, const codegen::Binary& binary, Sources sources) {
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

void print_listing(const Listing& listing) {
  for (const ListingPart& part : listing) {
    if (part.line != 0) {
      const std::string place = fmt::format("{}:{}", Path(part.file).filename().native(), part.line);
      print_line("; {}{}{}", place, part.source.empty() ? "" : "  ", part.source);
    } else if (&part != &listing.front()) {
      print_line("; no source line");
    }
    for (const auto& [offset, text] : part.instructions) print_line("{:6x}  {}", offset, text);
  }
}

void print_statistics(std::span<const codegen::Statistic> statistics) {
  std::vector<Row> rows;
  for (const auto& [name, value] : statistics) {
    rows.push_back({"  " + name, std::to_string(value), std::string(codegen::describe_statistic(name))});
  }
  print_table("<><", std::move(rows));
}

}  // namespace scoria::cli

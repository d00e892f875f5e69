#include "tests/backend_intel/iga.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "backend_intel/isa/printer.h"
#include "tests/outside/tool_folder.h"

namespace scoria::intel {
namespace {

std::string run_iga(std::string_view options, std::string_view input) {
  const ToolFolder folder;
  folder.write("in", input);
  folder.run(fmt::format("iga64 -p=12p1 {} in -o out", options));
  return read_file(folder.path("out"));
}

// With single spaces, and no comment.
std::string plain(const std::string& line) {
  std::istringstream words(line.substr(0, line.find("//")));
  std::string text;
  for (std::string word; words >> word;) text += (text.empty() ? "" : " ") + word;
  return text;
}

}  // namespace

std::vector<uint64_t> to_words(std::string_view bytes) {
  std::vector<uint64_t> code(bytes.size() / 8);
  bytes.copy(reinterpret_cast<char*>(code.data()), 8 * code.size());
  return code;
}

std::vector<uint64_t> iga_assemble(std::string_view text, std::string_view options) {
  return to_words(run_iga(fmt::format("-a {}", options), text));
}

void check_text_with_iga(std::span<const uint64_t> code) {
  std::istringstream theirs(
      run_iga("-d -Xprint-hex-floats", {reinterpret_cast<const char*>(code.data()), code.size_bytes()}));
  std::istringstream ours(disassemble(code));
  for (std::string our_line, their_line; std::getline(ours, our_line);) {
    // iga64 also has labels that nothing uses.
    if (our_line.ends_with(':')) continue;
    while (std::getline(theirs, their_line) && their_line.ends_with(':')) {
    }
    CHECK(our_line == plain(their_line));
  }
}

void check_with_iga(std::span<const uint64_t> code, std::string_view warnings) {
  check_text_with_iga(code);
  const std::vector<uint64_t> assembled = iga_assemble(disassemble(code), warnings);
  REQUIRE(assembled.size() == code.size());
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i] != assembled[i])
      FAIL_CHECK(fmt::format("word {} is {:#018x}, and iga64's is {:#018x}", i, code[i], assembled[i]));
  }
}

}  // namespace scoria::intel

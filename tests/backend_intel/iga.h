// Intel's assembler and disassembler, for Xe-LP. Each call starts a process, and throws what that complains of.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::intel {

std::vector<uint64_t> to_words(std::string_view bytes);

// Labels may be used. `options` are iga64's.
std::vector<uint64_t> iga_assemble(std::string_view text, std::string_view options = "");

// Fails the test unless iga64 prints the code as we do, makes the same code of our text, and warns of nothing.
void check_with_iga(std::span<const uint64_t> code, std::string_view warnings = "-Wregions -Wtypes");

// Only the first of those.
void check_text_with_iga(std::span<const uint64_t> code);

}  // namespace scoria::intel

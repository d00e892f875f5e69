// Reads the field, such as `size=4`, that the next token names, if any.
#pragma once

#include "ir/text/tokens.h"

namespace scoria::ir::text {

struct FieldReader {
  Tokens& tokens;
  bool found = false;

  bool accept(std::string_view name) { return !found && (found = tokens.accept(name)); }
  bool accept_with_value(std::string_view name) {
    if (!accept(name)) return false;
    tokens.expect("=");
    return true;
  }

  void operator()(std::string_view name, bool& flag) { flag |= accept(name); }
  void operator()(std::string_view name, uint32_t& number) {
    if (accept_with_value(name)) number = tokens.expect_number();
  }
  void operator()(std::string_view name, uint8_t& number) {
    if (accept_with_value(name)) number = tokens.expect_number(UINT8_MAX);
  }
  void operator()(std::string_view name, std::array<uint32_t, 3>& size) {
    if (!accept_with_value(name)) return;
    for (size_t i = 0; i == 0 || (i < size.size() && tokens.accept(",")); ++i) size[i] = tokens.expect_number();
  }
  template <typename Enum>
  void operator()(std::string_view name, Enum& value, Words words) {
    if (accept_with_value(name)) value = static_cast<Enum>(tokens.expect_word(words, fmt::format("a {}", name)));
  }
  template <typename Bits>
  void operator()(std::string_view name, Bits& bits, WordSet set) {
    if (!accept_with_value(name)) return;
    do {
      bits |= Bits{1} << tokens.expect_word(set.words, fmt::format("one of the {}", name));
    } while (tokens.accept(","));
  }
};

}  // namespace scoria::ir::text

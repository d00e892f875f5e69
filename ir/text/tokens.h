// Splits the IR's text form into tokens, and reads them one at a time. Errors name the current token's line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/text/spelling.h"
#include "support/error.h"

namespace scoria::ir::text {

enum class TokenKind : uint8_t {
  word,
  number,
  string,       // "text"
  value,        // %name
  label,        // ^name
  symbol,       // @name or @"name", either with an optional #number
  punctuation,  // One character.
  line_end,     // Or a semicolon.
  end,
};

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;  // As written.
  uint32_t line = 0;
};

// What a string token holds, or the name in a symbol token.
std::string unquote(std::string_view text);
std::optional<uint32_t> find_word(Words words, std::string_view word);

class Tokens {
 public:
  explicit Tokens(std::string_view source);

  const std::vector<Token>& all() const { return tokens_; }
  const Token& peek(size_t ahead = 0) const;
  bool at(TokenKind kind) const { return peek().kind == kind; }
  bool at(std::string_view text) const { return peek().text == text; }
  std::string_view take();
  bool accept(std::string_view text);
  void skip_line_ends();

  void expect(std::string_view text);
  std::string_view expect(TokenKind kind, std::string_view what);
  uint32_t expect_number(uint32_t most = UINT32_MAX);
  uint32_t expect_word(Words words, std::string_view what);

  [[noreturn]] void refuse(const std::string& cause, ErrorKind kind = ErrorKind::invalid_input) const;
  [[noreturn]] void expected(std::string_view what) const;

  // Decimal, or hexadecimal after 0x.
  uint64_t to_unsigned(std::string_view digits) const;

 private:
  std::vector<Token> tokens_;  // The last is `end`.
  size_t position_ = 0;
};

}  // namespace scoria::ir::text

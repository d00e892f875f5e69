#include "ir/text/tokens.h"

#include <algorithm>
#include <charconv>

namespace scoria::ir::text {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

size_t end_of_word(std::string_view source, size_t start) {
  while (start < source.size() && is_word_character(source[start])) ++start;
  return start;
}

size_t end_of_number(std::string_view source) {
  const size_t end = end_of_word(source, 1);
  const bool has_exponent_sign = source[end - 1] == 'e' && source.substr(end).find_first_of("+-") == 0;
  return has_exponent_sign ? end_of_word(source, end + 1) : end;
}

size_t end_of_string(std::string_view source, size_t start, uint32_t line) {
  const size_t end = source.find_first_of("\"\n", start + 1);
  if (end == std::string_view::npos || source[end] != '"') {
    fail(ErrorKind::invalid_input, "line {}: a string has no closing quote", line);
  }
  return end + 1;
}

size_t end_of_symbol(std::string_view source, uint32_t line) {
  const size_t end = source.starts_with("@\"") ? end_of_string(source, 1, line) : end_of_word(source, 1);
  return source.substr(end).starts_with('#') ? end_of_word(source, end + 1) : end;
}

Token first_token(std::string_view source, uint32_t line) {
  const auto token = [&](TokenKind kind, size_t length) { return Token{kind, source.substr(0, length), line}; };
  const char c = source[0];
  if (c == '\n' || c == ';') return token(TokenKind::line_end, 1);
  if (c == '"') return token(TokenKind::string, end_of_string(source, 0, line));
  if (c == '%') return token(TokenKind::value, end_of_word(source, 1));
  if (c == '^') return token(TokenKind::label, end_of_word(source, 1));
  if (c == '@') return token(TokenKind::symbol, end_of_symbol(source, line));
  if (c == '-' || is_digit(c)) return token(TokenKind::number, end_of_number(source));
  if (!is_word_character(c)) return token(TokenKind::punctuation, 1);
  const std::string_view word = source.substr(0, end_of_word(source, 0));
  const bool is_literal = word == "true" || word == "false" || word == "inf" || word == "nan";
  return token(is_literal ? TokenKind::number : TokenKind::word, word.size());
}

}  // namespace

std::string unquote(std::string_view text) {
  if (text.starts_with('@')) text.remove_prefix(1);
  if (!text.starts_with('"')) return std::string(text.substr(0, text.find('#')));
  text = text.substr(1, text.rfind('"') - 1);
  std::string raw;
  for (size_t i = 0; i < text.size(); ++i) {
    // A backslash and two hexadecimal digits are one byte. Any other backslash stands for itself.
    const char* digits = text.data() + i + 1;
    uint8_t byte = 0;
    const bool escaped =
        text[i] == '\\' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    raw += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return raw;
}

std::optional<uint32_t> find_word(Words words, std::string_view word) {
  const auto found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt : std::optional<uint32_t>(found - words.begin());
}

Tokens::Tokens(std::string_view source) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  uint32_t line = 1;
  while (!source.empty()) {
    if (source[0] == ' ' || source[0] == '\t' || source[0] == '\r') {
      source.remove_prefix(1);
    } else if (source.starts_with("//")) {
      source.remove_prefix(std::min(source.find('\n'), source.size()));
    } else {
      tokens_.push_back(first_token(source, line));
      line += source[0] == '\n';
      source.remove_prefix(tokens_.back().text.size());
    }
  }
  tokens_.push_back({TokenKind::end, "", line});
}

const Token& Tokens::peek(size_t ahead) const { return tokens_[std::min(position_ + ahead, tokens_.size() - 1)]; }

std::string_view Tokens::take() {
  const std::string_view text = peek().text;
  ++position_;
  return text;
}

bool Tokens::accept(std::string_view text) {
  const bool found = at(text);
  position_ += found;
  return found;
}

void Tokens::skip_line_ends() {
  while (at(TokenKind::line_end)) take();
}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("'{}'", text));
}

std::string_view Tokens::expect(TokenKind kind, std::string_view what) {
  if (!at(kind)) expected(what);
  return take();
}

uint32_t Tokens::expect_number(uint32_t most) {
  const uint64_t number = to_unsigned(expect(TokenKind::number, "a number"));
  if (number > most) refuse(fmt::format("{} is more than {}", number, most));
  return number;
}

uint32_t Tokens::expect_word(Words words, std::string_view what) {
  const std::optional<uint32_t> index = find_word(words, peek().text);
  if (!index) expected(what);
  take();
  return *index;
}

void Tokens::refuse(const std::string& cause, ErrorKind kind) const { fail(kind, "line {}: {}", peek().line, cause); }

void Tokens::expected(std::string_view what) const {
  std::string found = fmt::format("'{}'", peek().text);
  if (at("\n")) found = "the end of the line";
  if (at(TokenKind::end)) found = "the end of the text";
  refuse(fmt::format("expected {}, but found {}", what, found));
}

uint64_t Tokens::to_unsigned(std::string_view digits) const {
  const bool hexadecimal = digits.starts_with("0x");
  const char* end = digits.data() + digits.size();
  uint64_t number = 0;
  const auto result = std::from_chars(digits.data() + (hexadecimal ? 2 : 0), end, number, hexadecimal ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != end) refuse(fmt::format("'{}' is not a whole number in range", digits));
  return number;
}

}  // namespace scoria::ir::text

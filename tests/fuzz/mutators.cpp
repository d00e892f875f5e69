#include "tests/fuzz/mutators.h"

#include <cctype>
#include <random>
#include <string>

#include "ir/text/spelling.h"
#include "tests/spirv_to_ir/examples/mutator.h"

namespace scoria::fuzz {
namespace {

std::vector<std::byte> bytes_of(const auto& items) {
  const Input bytes = std::as_bytes(std::span(items));
  return {bytes.begin(), bytes.end()};
}

// What lies between the separators on either side of a position.
std::string_view piece_at(std::string_view text, size_t position, std::string_view separators) {
  const size_t start = text.substr(0, position).find_last_of(separators) + 1;
  return text.substr(start, text.find_first_of(separators, position) - start);
}

// The first character of a word says whether it is a value, a label, a symbol, a number or a keyword.
char kind_of(std::string_view word) {
  const auto first = static_cast<unsigned char>(word.empty() ? ' ' : word[0]);
  return static_cast<char>(std::isdigit(first) ? '0' : std::isalpha(first) ? 'a' : first);
}

// Another of the keyword's list, or else a literal.
std::string_view substitute(std::string_view word, std::mt19937& random) {
  using namespace ir::text;
  static constexpr std::string_view literals[] = {"0",   "1",  "8",    "16",  "64",  "32x4",
                                                  "255", "-1", "true", "nan", "1.5", "4294967295"};
  Words choices = literals;
  for (const Words list :
       {slot_words(), stage_words(), image_action_words(), immediate_words(ir::Imm::space), op_words()}) {
    if (std::ranges::count(list, word) != 0) choices = list;
  }
  return choices[random() % choices.size()];
}

}  // namespace

// Replaces a word or a line with another or with nothing, or puts another before it.
std::vector<std::byte> mutate_ir_text(Input input, uint32_t seed) {
  std::mt19937 random(seed);
  const std::string_view text(reinterpret_cast<const char*>(input.data()), input.size());
  const std::string_view separators = random() % 4 == 0 ? "\n" : " \n,:=()";
  const auto any_piece = [&] { return piece_at(text, random() % (text.size() + 1), separators); };
  const std::string_view old = any_piece();
  std::string fresh;
  switch (random() % 6) {
    case 0: break;
    case 1: fresh.append(any_piece()).append(separators.substr(0, 1)).append(old); break;
    case 2:
    case 3: fresh = substitute(old, random); break;
    default:
      for (int attempt = 0; attempt < 8 && kind_of(fresh) != kind_of(old); ++attempt) fresh = any_piece();
  }
  return bytes_of(std::string(text).replace(old.data() - text.data(), old.size(), fresh));
}

std::vector<std::byte> mutate_spirv_module(Input input, uint32_t seed) {
  const std::vector<uint32_t> words = words_of<uint32_t>(input);
  return bytes_of(words.empty() ? words : spirv::Mutator(seed).mutate(words));
}

}  // namespace scoria::fuzz

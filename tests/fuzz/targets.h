// The fuzz targets: one for each parser of ours. Each takes any bytes, and throws if the parser misbehaves.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace scoria::fuzz {

using Input = std::span<const std::byte>;

// Each returns whether the parser accepted any of the input.
bool amd_decoder(Input input);
bool cache_container(Input input);
bool intel_decoder(Input input);
bool ir_text(Input input);
bool spirv_module(Input input);

inline void require(bool holds, std::string_view rule) {
  if (!holds) fail(ErrorKind::internal, "this does not hold: {}", rule);
}

// Whether `parse` returns. It may refuse its input, but not blame itself.
bool accepts(const auto& parse) {
  try {
    parse();
    return true;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::internal) throw;
    return false;
  }
}

// The whole words, in an allocation of just their size, so that ASan sees a read past the end.
template <typename Word>
std::vector<Word> words_of(Input input) {
  std::vector<Word> words(input.size() / sizeof(Word));
  std::ranges::copy(input.first(words.size() * sizeof(Word)), std::as_writable_bytes(std::span(words)).begin());
  return words;
}

}  // namespace scoria::fuzz

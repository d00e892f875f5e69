// Seeded choices, and numbers that tend to the edges where faults live.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <vector>

namespace scoria::random_program {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next();
  uint32_t below(size_t limit) { return next() % limit; }
  uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <typename T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }
  template <typename List>
  const auto& element_of(const List& items) {
    return items[below(std::size(items))];
  }

  uint64_t integer(unsigned bits);
  uint64_t float_bits(unsigned bits);
  // Integers and floats of every width.
  std::vector<std::byte> bytes(size_t count);

 private:
  uint64_t state_;
};

}  // namespace scoria::random_program

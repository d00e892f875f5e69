// What libFuzzer calls to change an input, for a target that has a mutator. The build names it.
#include <cstdint>

#include "tests/fuzz/mutators.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, capacity);
  const std::span room = std::as_writable_bytes(std::span(data, capacity));
  const std::vector<std::byte> changed = scoria::fuzz::FUZZ_MUTATOR(room.first(size), seed);
  const size_t kept = std::min(changed.size(), capacity);
  std::copy_n(changed.begin(), kept, room.begin());
  return kept;
}

// How an emulated texture unit calls the driver's texture routines.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "codegen/texture_descriptor.h"
#include "ir/fragment_rows.h"

namespace scoria::codegen {

// The rows of an ir::HostFunction.
class TextureRows : public ir::ImageOperands {
 public:
  TextureRows(ir::ImageOperation operation, uint32_t lanes, uint64_t active);

  std::span<uint32_t> row(uint32_t index) { return {&words_[(1 + index) * request_.lanes], request_.lanes}; }
  // Each source is a word for every lane, or null for zeros.
  void put(Group group, const uint32_t* const* sources);
  // Then row N has component N of the result, if `components` has that bit.
  void run(const TextureHeader& view, const void* sampler, uint8_t components, ir::AtomicOp atomic_op = {});

 private:
  TextureRequest request_;
  alignas(32) std::array<uint32_t, (1 + ir::max_host_call_words) * ir::max_wave_lanes> words_;
};

// What was made of the descriptors met lately. A shader that uses many has some decoded again.
template <typename Key, typename Value>
class DecodedDescriptors {
 public:
  // The result lasts until the next call.
  template <typename Decode>
  const Value& find(const Key& key, Decode decode) {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found != entries_.end()) return found->second;
    if (entries_.size() == most_entries) entries_.clear();
    return entries_.emplace_back(key, decode()).second;
  }

 private:
  using Entry = std::pair<Key, Value>;
  static constexpr size_t most_entries = 32;

  std::vector<Entry> entries_;
};

}  // namespace scoria::codegen

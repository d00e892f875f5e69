// Values that have no IR instruction of their own, such as descriptors, kept for reuse while they are in scope. Only
// recent ones are kept, since making one again is cheaper than spilling it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace scoria::codegen {

// A Value has a `size` in words, and is false when it is empty.
template <typename Kind, typename Value>
class RecentValues {
 public:
  struct Key {
    Kind kind = {};
    const void* subject = nullptr;
    uint64_t detail = 0;

    bool operator==(const Key&) const = default;
  };

  explicit RecentValues(unsigned most_words) : most_words_(most_words) {}

  // `make()` is called if there is none.
  template <typename Make>
  Value get(Key key, Make&& make) {
    if (const Value known = find(key)) return known;
    return add(key, make());
  }

  Value find(Key key) {
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) return {};
    std::rotate(found, found + 1, entries_.end());
    return entries_.back().value;
  }

  Value add(Key key, Value value) {
    entries_.push_back({key, value, depth_});
    unsigned words = 0;
    const auto last_dropped = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
      return (words += entry.value.size) > most_words_;
    });
    entries_.erase(entries_.begin(), last_dropped.base());
    return value;
  }

  void enter_block() { ++depth_; }
  void leave_block() {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.depth == depth_; });
    --depth_;
  }

 private:
  struct Entry {
    Key key;
    Value value;
    uint32_t depth = 0;
  };

  std::vector<Entry> entries_;  // The most recently used is last.
  unsigned most_words_;
  uint32_t depth_ = 0;
};

}  // namespace scoria::codegen

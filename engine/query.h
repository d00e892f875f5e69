// Values that commands measure, and the form in which they are handed back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/counter.h"

namespace scoria::engine {

struct Query {
  Counter available = 0;
  std::atomic<uint64_t> value = 0;
};

struct QueryResultLayout {
  size_t stride = 0;
  bool wide = false;  // 64 bits for each number, not 32.
  bool with_availability = false;
  bool partial = false;  // A query that is not available gives 0.

  size_t number_size() const { return wide ? sizeof(uint64_t) : sizeof(uint32_t); }
  size_t total_size(size_t count) const {
    return count == 0 ? 0 : (count - 1) * stride + number_size() * (with_availability ? 2 : 1);
  }
};

void reset_queries(std::span<Query> queries);

// Returns whether all were available. The value of one that is not stays unwritten, unless it may be partial.
bool write_query_results(std::span<const Query> queries, std::byte* destination, const QueryResultLayout& layout);

}  // namespace scoria::engine

// Values that commands measure, and the form in which they are handed back.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/counter.h"

namespace scoria::engine {

// Consecutive queries of one pool. Each is a word that says whether it is available, and then its values.
struct Queries {
  Counter* words = nullptr;
  uint32_t count = 0;
  uint32_t value_count = 1;

  Counter& available(size_t query) const { return words[query * (value_count + 1)]; }
  Counter* values(size_t query) const { return &available(query) + 1; }
};

struct QueryResultLayout {
  size_t stride = 0;
  bool wide = false;  // 64 bits for each number, not 32.
  bool with_availability = false;
  bool partial = false;  // A query that is not available gives 0.

  size_t number_size() const { return wide ? sizeof(uint64_t) : sizeof(uint32_t); }
  size_t total_size(const Queries& queries) const {
    const size_t numbers = queries.value_count + (with_availability ? 1 : 0);
    return queries.count == 0 ? 0 : (queries.count - 1) * stride + numbers * number_size();
  }
};

void reset_queries(const Queries& queries);

// Returns whether all were available. The values of one that is not stay unwritten, unless they may be partial.
bool write_query_results(const Queries& queries, std::byte* destination, const QueryResultLayout& layout);

}  // namespace scoria::engine

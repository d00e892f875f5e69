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
};

void reset_queries(std::span<Query> queries);

// Returns whether all were available. The value of one that is not stays unwritten.
bool write_query_results(std::span<const Query> queries, std::byte* destination, const QueryResultLayout& layout);

}  // namespace scoria::engine

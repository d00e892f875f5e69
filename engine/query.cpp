#include "engine/query.h"

#include <cstring>

namespace scoria::engine {

void reset_queries(std::span<Query> queries) {
  for (Query& query : queries) query.available = 0;
}

bool write_query_results(std::span<const Query> queries, std::byte* destination, const QueryResultLayout& layout) {
  const size_t size = layout.number_size();
  bool all_available = true;
  for (size_t i = 0; i < queries.size(); ++i) {
    std::byte* result = destination + i * layout.stride;
    const uint64_t available = queries[i].available;
    const uint64_t value = available ? queries[i].value.load() : 0;
    if (available || layout.partial) std::memcpy(result, &value, size);
    if (layout.with_availability) std::memcpy(result + size, &available, size);
    all_available = all_available && available;
  }
  return all_available;
}

}  // namespace scoria::engine

#include "engine/query.h"

#include <cstring>

namespace scoria::engine {

void reset_queries(const Queries& queries) {
  for (size_t i = 0; i < queries.count; ++i) queries.available(i) = 0;
}

bool write_query_results(const Queries& queries, std::byte* destination, const QueryResultLayout& layout) {
  const size_t size = layout.number_size();
  bool all_available = true;
  for (size_t i = 0; i < queries.count; ++i) {
    std::byte* result = destination + i * layout.stride;
    const uint64_t available = queries.available(i);
    for (size_t number = 0; number < queries.value_count; ++number, result += size) {
      const uint64_t value = available ? queries.values(i)[number].load() : 0;
      if (available || layout.partial) std::memcpy(result, &value, size);
    }
    if (layout.with_availability) std::memcpy(result, &available, size);
    all_available = all_available && available;
  }
  return all_available;
}

}  // namespace scoria::engine

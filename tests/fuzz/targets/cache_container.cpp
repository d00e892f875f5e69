// Any bytes can be read as a cache. The entries that are found can be compared, and are found again once written.
#include <cstring>

#include "pipeline/cache/compare.h"
#include "pipeline/cache/container.h"
#include "tests/fuzz/targets.h"

namespace scoria::fuzz {
namespace {

using namespace pipeline::cache;

// Mutation never gets a checksum right, so this mends them all, by the layout in docs/cache.md.
Bytes with_sound_checksums(Input input) {
  constexpr size_t header_checksum = 48, record_format = 7, record_size = 8, record_checksum = 16, record_body = 32;
  Bytes data(input.begin(), input.end());
  if (data.size() >= header_checksum + sizeof(uint64_t)) {
    const uint64_t checksum = hash_bytes(input.first(header_checksum)).low;
    std::memcpy(&data[header_checksum], &checksum, sizeof(checksum));
  }
  for (size_t at = find_record(data, 0); at + record_body <= data.size();) {
    const ByteView rest = ByteView(data).subspan(at + record_body);
    uint64_t size = 0;
    std::memcpy(&size, &data[at + record_size], sizeof(size));
    size = std::min<uint64_t>(size, rest.size());
    Hash128 checksum = hash_bytes(rest.first(size));
    checksum.low ^= std::to_integer<uint32_t>(data[at + record_format]) - 1;
    std::memcpy(&data[at + record_size], &size, sizeof(size));
    std::memcpy(&data[at + record_checksum], &checksum, sizeof(checksum));
    at = find_record(data, at + record_body + size);
  }
  return data;
}

void check_entry(const Found& found, Neighbours& earlier) {
  const Description& description = found.entry.description;
  require(decode_description(found.record) == description, "a description reads the same alone");
  const Bytes record = encode(found.entry);
  const Entry again = decode(check_record(record));
  require(again.description == description && encode(again) == record, "an entry round-trips");
  if (const Description* nearest = earlier.nearest(description)) to_string(compare(*nearest, description));
  earlier.add(description);
}

bool check_container(ByteView data) {
  Records records;
  Neighbours neighbours;
  const ReadResult result = read_container(data, [&](const Found& found) {
    check_entry(found, neighbours);
    records[found.summary.id].assign(found.record.begin(), found.record.end());
  });
  require(result.verdict == Verdict::readable || (records.empty() && !result.reason.empty()), "a refusal has a cause");
  for (const Damage& damage : result.damage) require(damage.place.offset <= data.size(), "damage lies in the data");

  Records again;
  const ReadResult rewritten = read_container(
      write_container(result.header.value_or(Header{}), records),
      [&](const Found& found) { again[found.summary.id].assign(found.record.begin(), found.record.end()); });
  require(rewritten.damage.empty() && again == records, "what is written is read whole");
  return !records.empty();
}

}  // namespace

bool cache_container(Input input) {
  check_container(input);
  return check_container(with_sound_checksums(input));
}

}  // namespace scoria::fuzz

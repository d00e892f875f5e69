// An entry as bytes, under a checksum of its own. docs/cache.md gives the layout.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "pipeline/cache/entry.h"

namespace scoria::pipeline::cache {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

// The newest that this build reads.
inline constexpr uint32_t format_version = 2;

// In the oldest format that can hold it, so that older builds read all that they can.
Bytes encode(const Entry& entry);

// The record at the start of `bytes`. Throws Error with the cause unless it is whole and its checksum holds.
ByteView check_record(ByteView bytes);

// These take a record that encode() or check_record() gave, and throw Error if it is malformed.
uint32_t format_of(ByteView record);
Entry decode(ByteView record);
Description decode_description(ByteView record);

// As much as can be read of a damaged record, if it reaches its id. Any of it may be wrong.
std::optional<Description> salvage_description(ByteView bytes);

// The offset of the first place, at `from` or later, where a record may start; or the size of `bytes`.
size_t find_record(ByteView bytes, size_t from);

}  // namespace scoria::pipeline::cache

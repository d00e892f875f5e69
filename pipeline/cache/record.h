// An entry as bytes, under a checksum of its own. docs/cache.md gives the layout.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "pipeline/cache/entry.h"

namespace scoria::pipeline::cache {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

// What a listing shows. The texts point into the record.
struct Summary {
  Hash128 id;
  std::string_view source_name;
  std::string_view entry_point;
  std::string_view target;
  std::string_view build;
  uint32_t code_bytes = 0;
};

Bytes encode(const Entry& entry);

// The record at the start of `bytes`. Throws Error with the cause unless it is whole, its checksum holds and it
// decodes.
ByteView check_record(ByteView bytes);

// These take a record that encode() or check_record() gave. Each reads no more than it returns.
Entry decode(ByteView record);
Description decode_description(ByteView record);
codegen::Binary decode_binary(ByteView record);
Summary summarize(ByteView record);

// As much as can be read of a damaged record, and the rest empty. Any of it may be wrong.
Summary summarize_damaged(ByteView bytes);

// The offset of the first place, at `from` or later, where a record may start; or the size of `bytes`.
size_t find_record(ByteView bytes, size_t from);

}  // namespace scoria::pipeline::cache

// The data of a pipeline cache: Vulkan's header, a format version, and records in the order of their ids.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>

#include "pipeline/cache/record.h"

namespace scoria::pipeline::cache {

// Khronos has assigned Scoria no vendor id, and Scoria borrows nobody's.
inline constexpr uint32_t scoria_vendor_id = 0x1FFFF;

// The fields of VkPipelineCacheHeaderVersionOne that name the device.
struct Header {
  uint32_t vendor_id = 0;
  uint32_t device_id = 0;
  std::array<uint8_t, 16> uuid = {};

  bool operator==(const Header&) const = default;
};

// This build's header for a device.
Header make_header(const codegen::TargetInfo& target);

// Where an entry was found.
struct Place {
  std::string file;   // Empty for data in memory.
  size_t offset = 0;  // In bytes.
};

// What a listing shows. The views point into the entry.
struct Summary {
  Hash128 id;
  std::string_view source_name;
  std::string entry_point;
  std::string_view target;
  std::string_view build;
  uint32_t code_bytes = 0;
};

// A sound entry. It is valid only during the call that is given it.
struct Found {
  const Header& header;
  const Place& place;
  const Summary& summary;
  const Entry& entry;
  ByteView record;
};

struct Damage {
  Place place;
  std::optional<Hash128> id;  // This and the name are what the damaged bytes say, if they say anything.
  std::string source_name;
  std::string cause;
};

enum class Verdict : uint8_t {
  readable,  // Ours, though entries may be damaged or from another build.
  empty,
  not_a_cache,
  other_driver,
  newer_format,
};

struct ReadResult {
  Verdict verdict = Verdict::readable;
  std::string reason;            // Why, for people, unless it is readable.
  std::optional<Header> header;  // Whoever wrote it. For a folder, that of its first file.
  uint32_t version = 0;          // Of the format, if it is known.
  std::vector<Damage> damage;
};

using Visitor = std::function<void(const Found&)>;

// Visits every sound entry. Damage, even to the headers, loses no entry but those that it touches.
ReadResult read_container(ByteView data, const Visitor& visit, const std::string& file = {});

using Records = std::map<Hash128, Bytes>;  // By id.

size_t container_size(const Records& records);

// The same records give the same bytes. Records that do not fit in `capacity` are left out, and the result is still a
// sound cache, or empty if not even Vulkan's header fits.
Bytes write_container(const Header& header, const Records& records,
                      size_t capacity = std::numeric_limits<size_t>::max());

}  // namespace scoria::pipeline::cache

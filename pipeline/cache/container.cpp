#include "pipeline/cache/container.h"

#include <algorithm>

#include "codegen/backend.h"
#include "pipeline/build_id.h"
#include "pipeline/cache/serial.h"

namespace scoria::pipeline::cache {
namespace {

// Vulkan's header, then the preamble. Every format starts so.
constexpr uint32_t vulkan_header_size = 32;
constexpr uint32_t vulkan_header_version = 1;
constexpr std::array<char, 8> magic = {'S', 'C', 'O', 'R', 'I', 'A', 'P', 'C'};
constexpr size_t checked_size = vulkan_header_size + sizeof(magic) + 2 * sizeof(uint32_t);
constexpr size_t records_offset = checked_size + sizeof(uint64_t);

struct Preamble {
  uint32_t version = 0;
  uint32_t entry_count = 0;
};

std::optional<Header> read_header(ByteView data) {
  if (data.size() < vulkan_header_size) return std::nullopt;
  uint32_t size = 0;
  uint32_t version = 0;
  Header header;
  Reader reader(data);
  reader(size, version, header.vendor_id, header.device_id, header.uuid);
  if (size < vulkan_header_size || version != vulkan_header_version) return std::nullopt;
  return header;
}

// None unless it and Vulkan's header are sound.
std::optional<Preamble> read_preamble(ByteView data) {
  if (data.size() < records_offset) return std::nullopt;
  std::array<char, sizeof(magic)> name = {};
  Preamble preamble;
  uint64_t checksum = 0;
  Reader(data.subspan(vulkan_header_size))(name, preamble.version, preamble.entry_count, checksum);
  if (name != magic || checksum != hash_bytes(data.first(checked_size)).low) return std::nullopt;
  return preamble;
}

Summary summarize(const Entry& entry) {
  const Description& description = entry.description;
  return {.id = description.id,
          .source_name = description.source_name,
          .entry_point = description.entry_point(),
          .target = description.field(field_name::target),
          .build = description.field(field_name::build),
          .code_bytes = static_cast<uint32_t>(entry.code.bytes())};
}

Damage name_damage(Place place, ByteView bytes, std::string cause) {
  Damage damage = {.place = std::move(place), .cause = std::move(cause)};
  if (std::optional<Description> description = salvage_description(bytes)) {
    damage.id = description->id;
    damage.source_name = std::move(description->source_name);
  }
  return damage;
}

// After damage it goes on at the next marker, since the damaged record's size may be wrong. Returns how many were
// sound.
size_t read_records(ByteView data, Place place, const Visitor& visit, ReadResult& result) {
  const Header header = result.header.value_or(Header{});
  size_t sound = 0;
  while (place.offset < data.size()) {
    ByteView record;
    Entry entry;
    try {
      record = check_record(data.subspan(place.offset));
      entry = decode(record);
    } catch (const Error& error) {
      const size_t next = find_record(data, place.offset + 1);
      result.damage.push_back(name_damage(place, data.subspan(place.offset, next - place.offset), error.what()));
      place.offset = next;
      continue;
    }
    visit({header, place, summarize(entry), entry, record});
    place.offset += record.size();
    ++sound;
  }
  return sound;
}

void read_sound_container(ByteView data, const Preamble& preamble, const Visitor& visit, const std::string& file,
                          ReadResult& result) {
  result.version = preamble.version;
  if (preamble.version > format_version) {
    result.verdict = Verdict::newer_format;
    result.reason = fmt::format("it has format {}, and this build reads up to {}", preamble.version, format_version);
    return;
  }
  const size_t seen = read_records(data, {file, records_offset}, visit, result) + result.damage.size();
  if (seen < preamble.entry_count) {
    result.damage.push_back(
        {.place = {file, data.size()},
         .cause = fmt::format("{} of the {} entries are missing", preamble.entry_count - seen, preamble.entry_count)});
  }
}

// Without a sound preamble, the data is ours if Vulkan's header says so or if it holds a record.
void read_doubtful_container(ByteView data, const Visitor& visit, const std::string& file, ReadResult& result) {
  const bool our_vendor = result.header && result.header->vendor_id == scoria_vendor_id;
  if (our_vendor && data.size() == vulkan_header_size) return;
  if (const size_t first = find_record(data, 0); our_vendor || first < data.size()) {
    const bool cut = data.size() < records_offset;
    result.damage.push_back({.place = {file}, .cause = cut ? "the header is cut short" : "the header is damaged"});
    read_records(data, {file, first}, visit, result);
  } else if (result.header) {
    result.verdict = Verdict::other_driver;
    result.reason = fmt::format("it is from another driver, of vendor {:#x} and device {:#x}", result.header->vendor_id,
                                result.header->device_id);
  } else {
    result.verdict = data.empty() ? Verdict::empty : Verdict::not_a_cache;
    result.reason = data.empty() ? "it is empty" : "it does not start with a pipeline cache's header";
  }
}

}  // namespace

Header make_header(const codegen::TargetInfo& target) {
  Writer identity;
  identity(std::string(target.name), build_id());
  return {scoria_vendor_id, target.device_id, std::bit_cast<decltype(Header::uuid)>(hash_bytes(identity.bytes))};
}

ReadResult read_container(ByteView data, const Visitor& visit, const std::string& file) {
  ReadResult result = {.header = read_header(data)};
  if (const std::optional<Preamble> preamble = read_preamble(data)) {
    read_sound_container(data, *preamble, visit, file, result);
  } else {
    read_doubtful_container(data, visit, file, result);
  }
  return result;
}

size_t container_size(const Records& records) {
  size_t size = records_offset;
  for (const auto& [id, record] : records) size += record.size();
  return size;
}

Bytes write_container(const Header& header, const Records& records, size_t capacity) {
  if (capacity < vulkan_header_size) return {};
  Writer writer;
  writer(vulkan_header_size, vulkan_header_version, header.vendor_id, header.device_id, header.uuid);
  if (capacity < records_offset) return std::move(writer.bytes);

  std::vector<ByteView> fitting;
  size_t size = records_offset;
  uint32_t format = 1;
  for (const auto& [id, record] : records) {
    if (record.size() > capacity - size) continue;
    fitting.emplace_back(record);
    format = std::max(format, format_of(record));
    size += record.size();
  }
  writer.bytes.reserve(size);
  writer(magic, format, static_cast<uint32_t>(fitting.size()));
  writer(hash_bytes(writer.bytes).low);
  for (const ByteView record : fitting) writer.append(record);
  return std::move(writer.bytes);
}

}  // namespace scoria::pipeline::cache

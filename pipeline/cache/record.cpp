#include "pipeline/cache/record.h"

#include <algorithm>

#include "pipeline/cache/serial.h"

namespace scoria::pipeline::cache {

// Format 1. Users have stored these layouts: a change to one is a new format.
void transfer(auto& io, Is<Field> auto& field) { io(field.name, field.value); }
void transfer(auto& io, Is<codegen::Statistic> auto& statistic) { io(statistic.name, statistic.value); }
void transfer(auto& io, Is<codegen::LineEntry> auto& line) { io(line.offset, line.file, line.line); }

void transfer(auto& io, Is<Description> auto& description) {
  io(description.id, description.source_name, description.stripped_spirv, description.key);
}

// It names every member, so that a new one does not compile until it is stored. The description holds the name.
void transfer(auto& io, Is<codegen::Binary> auto& binary) {
  auto& [code, entry_offset, parameters, workgroup_size, source_name, files, lines, statistics] = binary;
  io(statistics, workgroup_size, entry_offset, parameters, files, lines, code);
}

namespace {

// A record starts with this, the size of its body, and the body's checksum. No UTF-8 text holds the marker, and its
// last byte is the format.
constexpr std::array<uint8_t, 8> marker = {0xFF, 'e', 'n', 't', 'r', 'y', 0xFE, 1};
constexpr size_t frame_size = sizeof(marker) + sizeof(uint64_t) + sizeof(Hash128);

bool starts_with_marker(ByteView bytes) {
  return bytes.size() >= sizeof(marker) && std::memcmp(bytes.data(), marker.data(), sizeof(marker)) == 0;
}

}  // namespace

Bytes encode(const Entry& entry) {
  Writer body;
  body(entry.description, entry.binary);
  Writer record;
  record(marker, uint64_t{body.bytes.size()}, hash_bytes(body.bytes));
  record.append(body.bytes);
  return std::move(record.bytes);
}

ByteView check_record(ByteView bytes) {
  if (bytes.size() < frame_size) fail(ErrorKind::invalid_input, "it is cut short after {} bytes", bytes.size());
  if (!starts_with_marker(bytes)) fail(ErrorKind::invalid_input, "it does not start with an entry's marker");
  uint64_t size = 0;
  Hash128 checksum;
  Reader(bytes.subspan(sizeof(marker)))(size, checksum);
  const ByteView rest = bytes.subspan(frame_size);
  if (size > rest.size()) fail(ErrorKind::invalid_input, "it is cut short: {} of {} bytes remain", rest.size(), size);
  if (hash_bytes(rest.first(size)) != checksum) fail(ErrorKind::invalid_input, "its checksum does not match");
  return bytes.first(frame_size + size);
}

Entry decode(ByteView record) {
  Entry entry;
  Reader(record.subspan(frame_size))(entry.description, entry.binary);
  entry.binary.source_name = entry.description.source_name;
  if (entry.binary.entry_offset > entry.binary.code.size()) {
    fail(ErrorKind::invalid_input, "its first instruction lies outside its code");
  }
  return entry;
}

Description decode_description(ByteView record) {
  Description description;
  Reader(record.subspan(frame_size))(description);
  return description;
}

std::optional<Description> salvage_description(ByteView bytes) {
  constexpr size_t longest_plausible_name = 4096;
  if (bytes.size() < frame_size + sizeof(Hash128)) return std::nullopt;
  Description description;
  try {
    const ByteView body = bytes.subspan(frame_size);
    Reader(body.first(std::min(body.size(), longest_plausible_name)))(description.id, description.source_name);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the id has been read, and the name stays empty.
  }
  if (description.id == Hash128{}) return std::nullopt;
  return description;
}

size_t find_record(ByteView bytes, size_t from) {
  if (from >= bytes.size()) return bytes.size();
  const void* found = memmem(bytes.data() + from, bytes.size() - from, marker.data(), sizeof(marker));
  return found ? static_cast<const std::byte*>(found) - bytes.data() : bytes.size();
}

}  // namespace scoria::pipeline::cache

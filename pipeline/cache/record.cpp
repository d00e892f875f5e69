#include "pipeline/cache/record.h"

#include <algorithm>
#include <bit>

#include "pipeline/cache/serial.h"

namespace scoria::pipeline::cache {

// Users have stored these layouts: a change to one is a new format.
void transfer(auto& io, Is<Field> auto& field) { io(field.name, field.value); }
void transfer(auto& io, Is<codegen::Statistic> auto& statistic) { io(statistic.name, statistic.value); }
void transfer(auto& io, Is<codegen::LineEntry> auto& line) { io(line.offset, line.file, line.line); }

void transfer(auto& io, Is<Description> auto& description) {
  io(description.id, description.source_name, description.stripped_spirv, description.key);
}

// It names every member, so that a new one does not compile until it is stored. The name is stored before it.
void transfer(auto& io, Is<codegen::Binary> auto& binary) {
  auto& [code, entry_offset, parameters, workgroup_size, source_name, files, lines, statistics] = binary;
  io(statistics, workgroup_size, entry_offset, parameters, files, lines, code);
}

static void transfer(Writer& write, const StageCode& code) {
  write(static_cast<uint32_t>(code.stage), code.binary.source_name, code.binary);
}

static void transfer(Reader& read, StageCode& code) {
  uint32_t stage = 0;
  read(stage, code.binary.source_name, code.binary);
  if (!std::has_single_bit(stage) || stage > VK_SHADER_STAGE_ALL) {
    fail(ErrorKind::invalid_input, "{:#x} is not a shader stage", stage);
  }
  code.stage = static_cast<VkShaderStageFlagBits>(stage);
}

namespace {

// A record starts with this, a byte for its format, the size of its body, and the body's checksum. No UTF-8 text holds
// the marker.
constexpr std::array<uint8_t, 7> marker = {0xFF, 'e', 'n', 't', 'r', 'y', 0xFE};
constexpr size_t frame_size = sizeof(marker) + 1 + sizeof(uint64_t) + sizeof(Hash128);
constexpr uint8_t compute_format = 1;

// What the words mean is each build's own affair, since no other runs the code.
using InterfaceWords = std::array<uint32_t, sizeof(fixed_function::StageInterface) / sizeof(uint32_t)>;
static_assert(std::has_unique_object_representations_v<fixed_function::StageInterface>);

bool starts_with_marker(ByteView bytes) {
  return std::memcmp(bytes.data(), marker.data(), sizeof(marker)) == 0 && format_of(bytes) >= compute_format &&
         format_of(bytes) <= format_version;
}

// It covers the format too, so that damage cannot make a body be read in the wrong one.
Hash128 checksum_of(ByteView body, uint32_t format) {
  Hash128 checksum = hash_bytes(body);
  checksum.low ^= format - compute_format;
  return checksum;
}

}  // namespace

Bytes encode(const Entry& entry) {
  const Code& code = entry.code;
  const uint8_t format = code.is_compute() ? compute_format : format_version;
  Writer body;
  if (code.is_compute()) {
    body(entry.description, code.stages[0].binary);
  } else {
    const auto words = std::bit_cast<InterfaceWords>(code.interface);
    body(entry.description, std::vector(words.begin(), words.end()), code.stages);
  }
  Writer record;
  record(marker, format, uint64_t{body.bytes.size()}, checksum_of(body.bytes, format));
  record.append(body.bytes);
  return std::move(record.bytes);
}

uint32_t format_of(ByteView record) { return std::to_integer<uint32_t>(record[sizeof(marker)]); }

ByteView check_record(ByteView bytes) {
  if (bytes.size() < frame_size) fail(ErrorKind::invalid_input, "it is cut short after {} bytes", bytes.size());
  if (!starts_with_marker(bytes)) fail(ErrorKind::invalid_input, "it does not start with an entry's marker");
  uint64_t size = 0;
  Hash128 checksum;
  Reader(bytes.subspan(sizeof(marker) + 1))(size, checksum);
  const ByteView rest = bytes.subspan(frame_size);
  if (size > rest.size()) fail(ErrorKind::invalid_input, "it is cut short: {} of {} bytes remain", rest.size(), size);
  if (checksum_of(rest.first(size), format_of(bytes)) != checksum)
    fail(ErrorKind::invalid_input, "its checksum does not match");
  return bytes.first(frame_size + size);
}

Entry decode(ByteView record) {
  Entry entry;
  Code& code = entry.code;
  Reader read(record.subspan(frame_size));
  read(entry.description);
  code.source_name = entry.description.source_name;
  if (format_of(record) == compute_format) {
    code.stages = {{.binary = {.source_name = code.source_name}}};
    read(code.stages[0].binary);
  } else {
    std::vector<uint32_t> stored;
    read(stored, code.stages);
    InterfaceWords words = {};
    std::copy_n(stored.begin(), std::min(stored.size(), words.size()), words.begin());
    code.interface = std::bit_cast<fixed_function::StageInterface>(words);
  }
  if (code.stages.empty()) fail(ErrorKind::invalid_input, "it has no code");
  for (const StageCode& stage : code.stages) {
    if (stage.binary.entry_offset > stage.binary.code.size()) {
      fail(ErrorKind::invalid_input, "its first instruction lies outside its code");
    }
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

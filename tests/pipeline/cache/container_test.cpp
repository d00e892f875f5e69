// A cache's bytes: they come back as they went in, and damage loses only what it touches.
#include <algorithm>
#include <cstring>
#include <random>

#include "tests/pipeline/cache/samples.h"

namespace scoria::pipeline::cache {
namespace {

template <typename T>
void overwrite(Bytes& data, size_t offset, T value) {
  std::memcpy(&data.at(offset), &value, sizeof(value));
}

bool holds(ByteView data, ByteView part) { return memmem(data.data(), data.size(), part.data(), part.size()); }

void corrupt(Bytes& data, std::mt19937& random) {
  const size_t start = random() % data.size();
  const auto first = data.begin() + start;
  const auto last = first + 1 + random() % std::min<size_t>(data.size() - start, random() % 2 ? 8 : 600);
  switch (random() % 7) {
    case 0: *first ^= std::byte{1} << random() % 8; break;
    case 1: std::fill(first, last, std::byte{0}); break;
    case 2: std::fill(first, last, std::byte{0xFF}); break;
    case 3: std::generate(first, last, [&] { return static_cast<std::byte>(random()); }); break;
    case 4: data.erase(first, last); break;
    case 5: data.resize(start); break;
    default: {
      const Bytes copy(first, last);
      data.insert(data.begin() + random() % data.size(), copy.begin(), copy.end());
    }
  }
}

TEST_CASE("a container gives back its header and its entries") {
  const Entry entry = sample_entry(3);
  CHECK(decode(check_record(encode(entry))) == entry);

  const Bytes data = write_container(sample_header, records_of({entry}));
  CHECK(data.size() == container_size(records_of({entry})));
  std::string listing;
  const ReadResult result = read_container(data, [&](const Found& found) {
    const Summary& summary = found.summary;
    listing += fmt::format("{} {} {} {}", summary.source_name, summary.entry_point, summary.target, summary.code_bytes);
  });
  CHECK(listing == "shader3.comp main cpu 24");
  CHECK(result.header == sample_header);
  CHECK(result.version == 1);
  CHECK(result.damage.empty());
}

TEST_CASE("a graphics pipeline is one entry, and only a cache that holds one has format 2") {
  Entry entry = sample_entry(2);
  entry.code.stages = {{VK_SHADER_STAGE_VERTEX_BIT, sample_entry(4).code.stages[0].binary},
                       {VK_SHADER_STAGE_FRAGMENT_BIT, sample_entry(5).code.stages[0].binary}};
  entry.code.interface = {.vertex_rows = 5, .tests_late = 1};
  Bytes record = encode(entry);
  CHECK(decode(check_record(record)) == entry);

  const Records records = records_of({sample_entry(1), entry});
  Collected found;
  CHECK(read_container(write_container(sample_header, records), found).version == 2);
  CHECK(found.records == records);

  record[7] = std::byte{1};
  CHECK_THROWS_WITH(check_record(record), "its checksum does not match");
}

TEST_CASE("an entry's stage must be one bit of VkShaderStageFlagBits") {
  Entry entry = sample_entry(2);
  entry.code.stages[0].stage = VK_SHADER_STAGE_VERTEX_BIT;
  Bytes record = encode(entry);
  entry.code.stages[0].stage = VK_SHADER_STAGE_FRAGMENT_BIT;
  const Bytes other = encode(entry);
  // The two differ in the checksum, and last in the stage's first byte.
  const size_t offset = record.rend() - std::mismatch(record.rbegin(), record.rend(), other.rbegin()).first - 1;
  for (const uint32_t stage : {0U, 3U, 0x80000000U, 0xEC000001U}) {
    overwrite(record, offset, stage);
    CHECK_THROWS_WITH(decode(record), fmt::format("{:#x} is not a shader stage", stage).c_str());
  }
  overwrite(record, offset, uint32_t{VK_SHADER_STAGE_FRAGMENT_BIT});
  CHECK(decode(record) == entry);
}

TEST_CASE("whatever the capacity, what is written fits and is a sound cache") {
  const Records records = sample_records(3);
  const size_t whole = container_size(records);
  CHECK(write_container(sample_header, records, 31).empty());
  for (const auto& [capacity, count] :
       {std::pair<size_t, size_t>{32, 0}, {55, 0}, {56, 0}, {whole - 1, 2}, {whole, 3}}) {
    const Bytes data = write_container(sample_header, records, capacity);
    Collected found;
    const ReadResult result = read_container(data, found);
    CHECK(data.size() <= capacity);
    CHECK(found.records.size() == count);
    CHECK((result.verdict == Verdict::readable && result.damage.empty()));
  }
}

TEST_CASE("a damaged entry is named with its cause, and those around it are kept") {
  Records records = sample_records(3);
  Bytes data = write_container(sample_header, records);
  const auto middle = std::next(records.begin());
  const size_t offset = container_size({*records.begin()});
  std::string cause;
  SUBCASE("in its code") {
    data[offset + middle->second.size() - 1] ^= std::byte{1};
    cause = "checksum does not match";
  }
  SUBCASE("in its size") {
    overwrite(data, offset + 8, ~uint64_t{0});
    cause = "cut short";
  }
  SUBCASE("in its marker") {
    data[offset] = {};
    cause = "marker";
  }
  Collected found;
  const ReadResult result = read_container(data, found);
  REQUIRE(result.damage.size() == 1);
  CHECK(result.damage[0].place.offset == offset);
  CHECK(result.damage[0].id == middle->first);
  CHECK(result.damage[0].source_name == decode_description(middle->second).source_name);
  CHECK(result.damage[0].cause.find(cause) != std::string::npos);
  records.erase(middle);
  CHECK(found.records == records);
}

TEST_CASE("a cache that ends between two entries is seen to be short") {
  const Records records = sample_records(3);
  Bytes data = write_container(sample_header, records);
  data.resize(container_size({*records.begin()}));
  CHECK(read_container(data, Collected()).damage.at(0).cause == "2 of the 3 entries are missing");
}

TEST_CASE("data that is not this build's to read gets a verdict") {
  CHECK(read_container({}, Collected()).verdict == Verdict::empty);
  CHECK(read_container(Bytes(4096), Collected()).verdict == Verdict::not_a_cache);

  const ReadResult foreign = read_container(write_container({0x10005, 9}, {}, 32), Collected());
  CHECK(foreign.verdict == Verdict::other_driver);
  CHECK(foreign.header == Header{0x10005, 9});

  Bytes newer = write_container(sample_header, sample_records(1));
  overwrite(newer, 40, format_version + 1);
  overwrite(newer, 48, hash_bytes(std::span(newer).first(48)).low);
  Collected found;
  CHECK(read_container(newer, found).verdict == Verdict::newer_format);
  CHECK(found.records.empty());
}

TEST_CASE("10,000 corruptions give exactly the entries that they left whole, and none goes unnoticed") {
  const Records records = sample_records(3);
  const Bytes sound = write_container(sample_header, records);
  for (uint32_t seed = 0; seed < 10'000; ++seed) {
    std::mt19937 random(seed);
    Bytes data = sound;
    for (uint32_t left = 1 + seed % 3; left > 0 && !data.empty(); --left) corrupt(data, random);

    Records whole;
    for (const auto& record : records) {
      if (!data.empty() && holds(data, record.second)) whole.insert(record);
    }
    Collected found;
    const ReadResult result = read_container(data, found);
    const bool noticed = result.verdict != Verdict::readable || !result.damage.empty();
    const bool bare_header = data.size() == 32;  // It is a valid, empty cache.
    INFO("seed ", seed);
    REQUIRE(found.records == whole);
    REQUIRE((noticed || bare_header || whole == records));
  }
}

}  // namespace
}  // namespace scoria::pipeline::cache

// Caches in files and folders: atomic writes, privacy, the size limit, pruning, and writers that die.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <random>

#include "pipeline/cache/disk/disk_cache.h"
#include "tests/pipeline/cache/samples.h"

namespace scoria::pipeline::cache {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

std::string file_of(const ScratchFolder& folder, const Entry& entry) {
  return folder / (to_string(entry.description.id) + ".scoria");
}

void store(DiskCache& cache, const Entry& entry) { cache.store(sample_header, entry.description.id, encode(entry)); }

void age(const std::string& file, std::chrono::hours hours) {
  fs::last_write_time(file, fs::file_time_type::clock::now() - hours);
}

Records sound_records(const std::string& path) {
  Collected found;
  CHECK(read_cache(path, found).damage.empty());
  return found.records;
}

// While it lives, no file can grow past 100 bytes.
class FullDisk {
 public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &saved_);
    const rlimit small = {100, saved_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &saved_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit saved_ = {};
  sighandler_t handler_ = std::signal(SIGXFSZ, SIG_IGN);
};

TEST_CASE("a file and a folder give back the same records") {
  const ScratchFolder scratch;
  const Records records = sample_records(5);
  write_cache_file(scratch / "file", sample_header, records);
  write_cache_folder(scratch / "new/folder", sample_header, records);
  CHECK(sound_records(scratch / "file") == records);
  CHECK(sound_records(scratch / "new/folder") == records);
  CHECK(fs::status(scratch / "new/folder").permissions() == fs::perms::owner_all);
  CHECK_THROWS_WITH(read_cache(scratch / "absent", Collected()), doctest::Contains("absent: No such file"));
}

TEST_CASE("a write that fails leaves the old file, and nothing else") {
  const ScratchFolder scratch;
  write_cache_file(scratch / "file", sample_header, sample_records(1));
  const auto write_to_full_disk = [&] {
    const FullDisk full;
    write_cache_file(scratch / "file", sample_header, sample_records(2));
  };
  CHECK_THROWS_AS(write_to_full_disk(), std::system_error);
  CHECK(sound_records(scratch / "file") == sample_records(1));
  CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1);
}

TEST_CASE("a folder or an entry that others can write is refused") {
  const ScratchFolder scratch;
  const Entry entry = sample_entry(1);
  write_cache_folder(scratch.path(), sample_header, records_of({entry}));
  fs::permissions(file_of(scratch, entry), fs::perms::others_write, fs::perm_options::add);
  CHECK_THROWS_WITH(Folder(scratch.path()).use(entry.description.id, Collected()), doctest::Contains("other users"));
  fs::permissions(scratch.path(), fs::perms::group_write, fs::perm_options::add);
  CHECK_THROWS_WITH(DiskCache(scratch.path(), 1), doctest::Contains("other users can write to it"));
}

TEST_CASE("a file under another entry's name is never taken for it") {
  const ScratchFolder scratch;
  write_cache_file(file_of(scratch, sample_entry(2)), sample_header, sample_records(1));
  Collected found;
  Folder(scratch.path()).use(sample_entry(2).description.id, found);
  CHECK(read_cache(scratch.path(), found).damage.at(0).cause == "the file does not hold the entry that it names");
  CHECK(found.records.empty());
}

TEST_CASE("a folder keeps within its limit, and drops the least recently used first") {
  const ScratchFolder scratch;
  constexpr uint64_t limit = 40'000;
  DiskCache cache(scratch.path(), limit);
  const Entry used = sample_entry(100, 3000);
  const Entry idle = sample_entry(101, 3000);
  store(cache, used);
  store(cache, idle);
  age(file_of(scratch, used), 3h);
  age(file_of(scratch, idle), 2h);
  cache.folder().use(used.description.id, Collected());
  CHECK(cache.folder().items().front().id == idle.description.id);

  for (uint32_t number = 0; number < 40; ++number) {
    store(cache, sample_entry(number, 3000));
    REQUIRE(total_bytes(cache.folder().items()) <= limit);
  }
  CHECK(total_bytes(cache.folder().items()) > limit / 2);
  CHECK_FALSE(fs::exists(file_of(scratch, idle)));
  store(cache, sample_entry(102, limit));
  CHECK_FALSE(fs::exists(file_of(scratch, sample_entry(102))));
}

TEST_CASE("pruning removes what is damaged, foreign, idle or in excess, and no other file") {
  const ScratchFolder scratch;
  const std::vector entries = {sample_entry(1), sample_entry(2, 24, {1, 1}), sample_entry(3), sample_entry(4),
                               sample_entry(5)};
  write_cache_folder(scratch.path(), sample_header, records_of(entries));
  fs::resize_file(file_of(scratch, entries[0]), 100);
  age(file_of(scratch, entries[2]), 50h);
  age(file_of(scratch, entries[3]), 2h);
  std::ofstream(scratch / "notes.txt") << "mine";
  const uint64_t size = fs::file_size(file_of(scratch, entries[4]));

  CHECK(prune_folder(scratch.path(), {.dry_run = true}).removed == 1);
  CHECK(prune_folder(scratch.path(), {.other_builds = true, .dry_run = true}).removed == 2);
  CHECK(prune_folder(scratch.path(), {.unused_for = 24h, .dry_run = true}).removed == 2);
  const PruneResult result = prune_folder(scratch.path(), {.other_builds = true, .unused_for = 24h, .max_bytes = size});
  CHECK(result.removed == 4);
  CHECK(result.damaged == 1);
  CHECK(result.kept_bytes == size);
  CHECK(sound_records(scratch.path()) == records_of({entries[4]}));
  CHECK(fs::exists(scratch / "notes.txt"));
}

TEST_CASE("a dead writer's draft is removed, and a living one's is not") {
  const ScratchFolder scratch;
  const File folder = File::open(scratch.path(), 0);
  const Draft living(folder);
  std::ofstream(scratch / ".scoria-draft-1-1") << "half";
  Draft::remove_abandoned(folder);
  CHECK_FALSE(fs::exists(scratch / ".scoria-draft-1-1"));
  CHECK(fs::exists(living.file().path()));
}

// Stores and reads entries until it is killed. It exits only if it reads a wrong one.
[[noreturn]] void churn(const std::string& path, uint64_t limit, const Records& records, uint32_t seed) {
  alarm(60);  // In case the test itself dies.
  std::mt19937 random(seed);
  while (true) {
    try {
      const auto& [id, record] = *std::next(records.begin(), random() % records.size());
      DiskCache cache(path, limit);
      cache.store(sample_header, id, record);
      Collected found;
      cache.folder().use(id, found);
      if (!found.records.empty() && found.records.at(id) != record) _exit(1);
    } catch (const std::system_error& error) {
      // Another process may take a draft in the instant before it is locked.
      if (error.code() != std::errc::no_such_file_or_directory) _exit(1);
    }
  }
}

TEST_CASE("eight processes that share a folder, killed at random, leave it valid") {
  const ScratchFolder scratch;
  constexpr uint64_t limit = 16'000;
  const Records records = sample_records(64);
  std::mt19937 random(1);
  const auto start = [&] {
    const uint32_t seed = random();
    const pid_t child = fork();
    if (child == 0) churn(scratch.path(), limit, records, seed);
    REQUIRE(child > 0);
    return child;
  };
  const auto stop = [](pid_t child) {
    int status = 0;
    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  };

  std::array<pid_t, 8> children = {};
  for (pid_t& child : children) child = start();
  for (int kills = 0; kills < 32; ++kills) {
    usleep(random() % 4000);
    pid_t& victim = children[random() % children.size()];
    stop(victim);
    victim = start();
  }
  for (const pid_t child : children) stop(child);

  const Records left = sound_records(scratch.path());
  CHECK_FALSE(left.empty());
  for (const auto& [id, record] : left) CHECK(records.at(id) == record);
  DiskCache next(scratch.path(), limit);
  store(next, sample_entry(1));
  CHECK(fs::is_empty(scratch / ".drafts"));
}

TEST_CASE("sizes are read as people write them") {
  CHECK(parse_size("4096") == 4096);
  CHECK(parse_size(" 64k\r\n") == 65536);
  CHECK(parse_size("500 MiB") == 500 << 20);
  CHECK(parse_size("2GB") == uint64_t{2} << 30);
  for (const char* bad : {"", "M", "-1", "1.5G", "12 parsecs", "99999999999T"}) {
    CHECK_THROWS_WITH(parse_size(bad), doctest::Contains("is not a size"));
  }
}

}  // namespace
}  // namespace scoria::pipeline::cache

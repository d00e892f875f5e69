// The number of threads: SCORIA_THREADS, the affinity mask and cgroup quotas.
#include "engine/threads.h"

#include <doctest/doctest.h>
#include <sched.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "support/error.h"

namespace scoria::engine {
namespace {

// The files of a cgroup tree, in a temporary folder.
class FakeCgroups {
 public:
  explicit FakeCgroups(const char* membership) {
    REQUIRE(mkdtemp(root_.data()));
    write("membership", membership);
    unsetenv("SCORIA_THREADS");
  }
  ~FakeCgroups() { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const char* text) const {
    const std::filesystem::path path = root_ + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text;
  }

  CgroupPaths paths() const { return {.membership = root_ + "/membership", .mount = root_}; }
  unsigned quota() const { return cgroup_cpu_quota(paths()).value_or(0); }

 private:
  std::string root_ = std::filesystem::temp_directory_path() / "scoria-cgroup-XXXXXX";
};

TEST_CASE("a version 2 quota is the tightest on the way to the root, rounded up") {
  const FakeCgroups cgroups("0::/jobs/ci\n");
  cgroups.write("jobs/ci/cpu.max", "max 100000\n");
  cgroups.write("other/cpu.max", "100000 100000\n");
  CHECK(cgroups.quota() == 0);
  cgroups.write("jobs/ci/cpu.max", "450000 100000\n");
  CHECK(cgroups.quota() == 5);
  cgroups.write("jobs/cpu.max", "150000 50000\n");
  CHECK(cgroups.quota() == 3);
  cgroups.write("cpu.max", "1000 100000\n");
  CHECK(cgroups.quota() == 1);
}

TEST_CASE("a version 1 quota comes from the cpu controller, also at the root of a container") {
  const FakeCgroups cgroups("5:cpuset:/pinned\n3:cpu,cpuacct:/docker/abc\n0::/\n");
  cgroups.write("cpu/pinned/cpu.cfs_quota_us", "100000\n");
  cgroups.write("cpu/pinned/cpu.cfs_period_us", "100000\n");
  cgroups.write("cpu/cpu.cfs_quota_us", "-1\n");
  cgroups.write("cpu/cpu.cfs_period_us", "100000\n");
  CHECK(cgroups.quota() == 0);
  cgroups.write("cpu/cpu.cfs_quota_us", "400000\n");
  CHECK(cgroups.quota() == 4);
}

TEST_CASE("a quota below the core count gives that many threads, and one above gives a thread for each core") {
  const FakeCgroups cgroups("0::/\n");
  cgroups.write("cpu.max", "100000 100000\n");
  CHECK(default_thread_options(cgroups.paths()).count == 1);

  cpu_set_t cores;
  REQUIRE(sched_getaffinity(0, sizeof(cores), &cores) == 0);
  cgroups.write("cpu.max", "100000000 100000\n");
  CHECK(default_thread_options(cgroups.paths()).count == CPU_COUNT(&cores));
}

TEST_CASE("the thread count follows the affinity mask") {
  const FakeCgroups cgroups("");
  std::jthread([&] {
    cpu_set_t one_core = {};
    CPU_SET(sched_getcpu(), &one_core);
    CHECK(sched_setaffinity(0, sizeof(one_core), &one_core) == 0);
    CHECK(default_thread_options(cgroups.paths()).count == 1);
  });
}

TEST_CASE("SCORIA_THREADS overrides the quota, and a malformed value is refused") {
  const FakeCgroups cgroups("0::/\n");
  cgroups.write("cpu.max", "100000 100000\n");
  const auto count_with = [&](const char* value) {
    setenv("SCORIA_THREADS", value, 1);
    return default_thread_options(cgroups.paths()).count;
  };
  CHECK(count_with("7") == 7);
  CHECK(count_with(" 7 \r") == 7);
  CHECK(count_with("") == 1);
  for (const char* bad : {"0", "-2", "many", "3x", "1025", "99999999999999999999"}) {
    CHECK_THROWS_WITH_AS(count_with(bad), doctest::Contains("SCORIA_THREADS"), Error);
  }
  unsetenv("SCORIA_THREADS");
}

}  // namespace
}  // namespace scoria::engine

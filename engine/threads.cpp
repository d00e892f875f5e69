#include "engine/threads.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <utility>

#include "support/bits.h"
#include "support/error.h"
#include "support/float_state.h"

namespace scoria::engine {
namespace {

constexpr auto spin_time = std::chrono::microseconds(50);

// No quota is written "max" in version 2 and -1 in version 1.
std::optional<unsigned> quota_of_folder(const std::string& folder) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(folder + "/cpu.max") >> quota >> period)) {
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return std::min<int64_t>(divide_up(quota, period), max_threads);
}

unsigned cores_in_affinity_mask() {
  std::array<cpu_set_t, 8> mask = {};  // The kernel refuses a mask with fewer bits than it has processors.
  sched_getaffinity(0, sizeof(mask), mask.data());
  return std::clamp<unsigned>(CPU_COUNT_S(sizeof(mask), mask.data()), 1, max_threads);
}

std::optional<unsigned> requested_thread_count() {
  const char* text = std::getenv("SCORIA_THREADS");
  if (!text || !*text) return std::nullopt;
  std::istringstream stream(text);
  int64_t count = 0;
  std::string rest;
  if (!(stream >> count) || stream >> rest || count < 1 || count > max_threads) {
    fail(ErrorKind::invalid_input, "SCORIA_THREADS is \"{}\", but must be a number from 1 to {}", text, max_threads);
  }
  return count;
}

// While it lives, the thread blocks every signal but those that its own faults raise.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGTRAP}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &saved_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

 private:
  sigset_t saved_;
};

}  // namespace

std::optional<unsigned> cgroup_cpu_quota(const CgroupPaths& paths) {
  std::optional<unsigned> tightest;
  std::ifstream membership(paths.membership);
  std::string id, controllers, group;
  while (getline(membership, id, ':') && getline(membership, controllers, ':') && getline(membership, group)) {
    const bool version_2 = controllers.empty();
    if (!version_2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may see its own group at the root, and none of the folders that lead to it.
    const std::string root = version_2 ? paths.mount : paths.mount + "/cpu";
    for (group += '/'; group.find('/') != std::string::npos;) {
      group.erase(group.rfind('/'));
      if (const auto quota = quota_of_folder(root + group)) tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

ThreadOptions default_thread_options(const CgroupPaths& paths) {
  const unsigned cores = std::min(cores_in_affinity_mask(), cgroup_cpu_quota(paths).value_or(max_threads));
  const unsigned count = requested_thread_count().value_or(cores);
  // Without a core to spare, a thread that spins only delays the one that it waits for.
  const bool may_spin = cores > 1 && count <= cores;
  return {.count = count, .spin = may_spin ? spin_time : Clock::duration::zero()};
}

std::thread start_thread(const char* name, std::function<void()> body) {
  const BlockedSignals inherited_mask;
  return std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    const DefaultFloatState float_state;
    body();
  });
}

}  // namespace scoria::engine

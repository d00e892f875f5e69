// How many threads a device uses, and how they start.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "engine/notifier.h"

namespace scoria::engine {

inline constexpr unsigned max_threads = 1024;

struct ThreadOptions {
  unsigned count = 1;         // Threads that compute, the queue's among them.
  Clock::duration spin = {};  // How long a thread with nothing to do stays awake.
};

struct CgroupPaths {
  std::string membership = "/proc/self/cgroup";
  std::string mount = "/sys/fs/cgroup";
};

// The tightest CPU quota on this process's cgroup (version 1 or 2) and its ancestors, rounded up to whole cores.
std::optional<unsigned> cgroup_cpu_quota(const CgroupPaths& paths);

// Follows SCORIA_THREADS, or else the affinity mask and the quota. Throws Error if the variable is malformed.
ThreadOptions default_thread_options(const CgroupPaths& paths = {});

// The thread is in the default floating-point state, and takes none of the application's signals.
std::thread start_thread(const char* name, std::function<void()> body);

}  // namespace scoria::engine

#include "backend_cpu/perf_map.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

namespace scoria::cpu {
namespace {

void warn(const std::string& path) {
  std::fprintf(stderr, "scoria: cannot write %s: %s\n", path.c_str(), std::generic_category().message(errno).c_str());
}

}  // namespace

// A line is appended in one write, since threads and other JITs share the file.
void add_to_perf_map(std::span<const std::byte> code, std::string_view name) {
  if (getauxval(AT_SECURE) != 0) return;
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  std::string line = fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code.data()), code.size(), name);
  std::replace_if(
      line.begin(), line.end() - 1, [](unsigned char c) { return c < ' '; }, ' ');
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0644);
  if (file < 0) return warn(path);
  if (write(file, line.data(), line.size()) < 0) warn(path);
  close(file);
}

}  // namespace scoria::cpu

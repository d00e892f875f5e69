#include "backend_cpu/perf_map.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

#include "support/error.h"

namespace scoria::cpu {

// A line is appended in one write, since threads and other JITs share the file.
void add_to_perf_map(std::span<const std::byte> code, std::string_view name) {
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  std::string line = fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(code.data()), code.size(), name);
  std::replace_if(
      line.begin(), line.end() - 1, [](unsigned char c) { return c < ' '; }, ' ');
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0644);
  const int error = file < 0 || write(file, line.data(), line.size()) < 0 ? errno : 0;
  if (file >= 0) close(file);
  if (error != 0) fail(ErrorKind::unsupported, "cannot write {}: {}", path, std::generic_category().message(error));
}

}  // namespace scoria::cpu

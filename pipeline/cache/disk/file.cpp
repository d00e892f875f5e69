#include "pipeline/cache/disk/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>
#include <utility>

namespace scoria::pipeline::cache {
namespace {

constexpr std::string_view draft_prefix = ".scoria-draft-";

// Without O_NONBLOCK, opening a pipe that has an entry's name would wait for ever.
int open_at(int folder, const std::string& name, int flags, mode_t mode) {
  return openat(folder, name.c_str(), flags | O_CLOEXEC | O_NONBLOCK, mode);
}

[[noreturn]] void fail_to(std::string_view action, const std::string& path, int error = errno) {
  throw std::system_error(error, std::generic_category(), fmt::format("cannot {} {}", action, path));
}

}  // namespace

File File::open(const std::string& path, int flags) {
  const int descriptor = open_at(AT_FDCWD, path, flags, private_mode);
  if (descriptor < 0) fail_to("open", path);
  return {descriptor, path};
}

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

void File::check(bool succeeded, std::string_view action) const {
  if (!succeeded) fail_to(action, path_);
}

FileStatus File::status() const {
  FileStatus status = {};
  check(fstat(descriptor_, &status) == 0, "examine");
  return status;
}

Bytes File::read(const FileStatus& status) const {
  if (!S_ISREG(status.st_mode)) fail_to("read anything but a regular file:", path_, EINVAL);
  Bytes bytes(status.st_size);
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(descriptor_, bytes.data() + done, bytes.size() - done));
    check(count >= 0, "read");
    if (count == 0) bytes.resize(done);
    done += count;
  }
  return bytes;
}

void File::write(ByteView bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    check(count >= 0, "write");
    bytes = bytes.subspan(count);
  }
}

std::optional<File> File::find_child(const std::string& name, int flags, mode_t mode) const {
  std::string path = path_ + '/' + name;
  const int descriptor = open_at(descriptor_, name, flags, mode);
  if (descriptor >= 0) return File(descriptor, std::move(path));
  if (errno != ENOENT) fail_to("open", path);
  return std::nullopt;
}

File File::open_child(const std::string& name, int flags, mode_t mode) const {
  std::optional<File> child = find_child(name, flags, mode);
  if (!child) fail_to("open", path_ + '/' + name, ENOENT);
  return std::move(*child);
}

std::vector<std::string> File::child_names() const {
  // A stream has a position, so each listing needs a descriptor of its own.
  File listing = open_child(".", O_RDONLY | O_DIRECTORY);
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(listing.descriptor_), closedir);
  check(stream != nullptr, "list");
  listing.descriptor_ = -1;
  std::vector<std::string> names;
  while (const dirent* child = readdir(stream.get())) names.emplace_back(child->d_name);
  return names;
}

void File::remove_child(const std::string& name) const {
  const std::string path = path_ + '/' + name;
  if (unlinkat(descriptor_, name.c_str(), 0) != 0 && errno != ENOENT) fail_to("remove", path);
}

Draft::Draft(const File& folder, mode_t mode)
    : folder_(folder),
      name_(
          fmt::format("{}{}-{}", draft_prefix, gettid(), std::chrono::system_clock::now().time_since_epoch().count())),
      file_(folder.open_child(name_, O_WRONLY | O_CREAT | O_EXCL, mode)) {
  flock(file_.descriptor(), LOCK_EX | LOCK_NB);
}

Draft::~Draft() {
  if (!name_.empty()) unlinkat(folder_.descriptor(), name_.c_str(), 0);
}

void Draft::publish(const File& folder, const std::string& name) {
  const std::string path = folder.path() + '/' + name;
  if (renameat(folder_.descriptor(), name_.c_str(), folder.descriptor(), name.c_str()) != 0) fail_to("replace", path);
  name_.clear();
}

// A draft that is taken in the instant before its writer locks it only fails to be published.
void Draft::remove_abandoned(const File& folder) {
  for (const std::string& name : folder.child_names()) {
    if (!name.starts_with(draft_prefix)) continue;
    const std::optional<File> draft = folder.find_child(name, O_RDWR);
    if (draft && flock(draft->descriptor(), LOCK_EX | LOCK_NB) == 0) folder.remove_child(name);
  }
}

}  // namespace scoria::pipeline::cache

// An open file or folder. Every failure is a std::system_error that names the path.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <vector>

#include "pipeline/cache/record.h"

namespace scoria::pipeline::cache {

using FileStatus = struct stat;

inline constexpr mode_t private_mode = S_IRUSR | S_IWUSR;

class File {
 public:
  // `flags` are open()'s. A file that it makes is private to the user.
  static File open(const std::string& path, int flags);

  File(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }
  FileStatus status() const;

  // All of a regular file, whose status() is given.
  Bytes read(const FileStatus& status) const;
  void write(ByteView bytes) const;
  // Throws for errno unless `succeeded`. The action is a verb such as "write".
  void check(bool succeeded, std::string_view action) const;

  // For a folder. They keep to it even if its path comes to name another.
  File open_child(const std::string& name, int flags, mode_t mode = private_mode) const;
  // None if there is no such file.
  std::optional<File> find_child(const std::string& name, int flags, mode_t mode = private_mode) const;
  std::vector<std::string> child_names() const;
  void remove_child(const std::string& name) const;  // It may be gone already.

 private:
  File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}

  int descriptor_;
  std::string path_;
};

// A file that is written under a name of its own, and takes its real name only when it is whole. It is locked while its
// writer lives, and removed if it is not published.
class Draft {
 public:
  explicit Draft(const File& folder, mode_t mode = private_mode);
  ~Draft();

  const File& file() const { return file_; }
  void publish(const File& folder, const std::string& name);

  // Removes the drafts of writers that have died.
  static void remove_abandoned(const File& folder);

 private:
  const File& folder_;
  std::string name_;  // Empty once published.
  File file_;
};

}  // namespace scoria::pipeline::cache

// SCORIA_CACHE=DIR as the driver uses it: a private folder that keeps within a size. Threads may share the object.
#pragma once

#include <atomic>

#include "pipeline/cache/disk/folder.h"

namespace scoria::pipeline::cache {

// Every call throws Error or std::system_error if the folder cannot serve.
class DiskCache {
 public:
  static constexpr uint64_t default_limit = uint64_t{256} << 20;

  DiskCache(const std::string& path, uint64_t limit) : folder_(Folder::open_private(path)), limit_(limit) {}

  const Folder& folder() const { return folder_; }
  // An entry that would fill the folder by itself is not kept.
  void store(const Header& header, const Hash128& id, Bytes record);

 private:
  void evict(uint64_t max_bytes) const;

  Folder folder_;
  uint64_t limit_;
  std::atomic<bool> has_stored_ = false;
};

}  // namespace scoria::pipeline::cache

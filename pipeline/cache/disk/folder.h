// A cache folder: a file for each entry, named by its id. Many processes may use it, and none waits for another.
#pragma once

#include <chrono>

#include "pipeline/cache/container.h"
#include "pipeline/cache/disk/file.h"

namespace scoria::pipeline::cache {

class Folder {
 public:
  struct Item {
    Hash128 id;
    uint64_t bytes = 0;
    std::chrono::system_clock::time_point last_used;
  };

  explicit Folder(const std::string& path);
  // Makes the folder if need be. Throws Error if it is not private.
  static Folder open_private(const std::string& path);

  // Visits the entry if its file is sound, and notes the use. Throws Error if the file is not private.
  void use(const Hash128& id, const Visitor& visit) const;
  // Whatever is wrong with an entry's file is damage that bears the id in the file's name.
  ReadResult read_all(const Visitor& visit) const;
  // The least recently used first.
  std::vector<Item> items() const;

  // Returns about how many bytes the entries took before: 0 if there were none, or if nobody has counted them.
  uint64_t write(const Header& header, const Hash128& id, Bytes record) const;
  // Removes the entries, and notes how many bytes remain.
  void remove(std::span<const Item> items, uint64_t remaining_bytes) const;
  void remove_abandoned_drafts() const;

 private:
  std::vector<Hash128> ids() const;

  File folder_;
};

uint64_t total_bytes(std::span<const Folder::Item> items);

// How many items must go from the front for the rest to fit.
size_t count_excess(std::span<const Folder::Item> items, uint64_t max_bytes);

}  // namespace scoria::pipeline::cache

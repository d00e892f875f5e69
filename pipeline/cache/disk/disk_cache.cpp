#include "pipeline/cache/disk/disk_cache.h"

namespace scoria::pipeline::cache {

void DiskCache::store(const Header& header, const Hash128& id, Bytes record) {
  // Evicting lists the whole folder, so it makes room for many writes.
  const uint64_t low_mark = limit_ - limit_ / 4;
  const uint64_t bytes = container_size({}) + record.size();
  if (bytes > low_mark) return;

  if (!has_stored_.exchange(true)) folder_.remove_abandoned_drafts();
  const uint64_t bytes_before = folder_.write(header, id, std::move(record));
  if (bytes_before == 0) {
    evict(limit_);
  } else if (bytes_before + bytes > limit_) {
    evict(low_mark);
  }
}

void DiskCache::evict(uint64_t max_bytes) const {
  const std::vector<Folder::Item> items = folder_.items();
  const size_t excess = count_excess(items, max_bytes);
  folder_.remove(std::span(items).first(excess), total_bytes(std::span(items).subspan(excess)));
  folder_.remove_abandoned_drafts();
}

}  // namespace scoria::pipeline::cache

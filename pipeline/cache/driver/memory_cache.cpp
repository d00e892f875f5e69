#include "pipeline/cache/driver/memory_cache.h"

#include "codegen/backend.h"
#include "pipeline/build_id.h"

namespace scoria::pipeline::cache {

MemoryCache::MemoryCache(const codegen::TargetInfo& target, bool explained)
    : target_(target), explainer_(explained ? std::make_unique<Explainer>() : nullptr) {}

// An id covers the build and the target, so another's entry could never be found. Dropping it keeps a cache from
// growing with each upgrade.
ReadResult MemoryCache::load(ByteView data) {
  const std::string this_build = to_string(build_id());
  ReadResult result = read_container(data, [&](const Found& found) {
    if (found.summary.build == this_build && found.summary.target == target_.name) {
      insert(found.entry.description, found.record);
    } else if (explainer_) {
      explainer_->add(found.entry.description);
    }
  });
  if (explainer_) explainer_->add_problems(result);
  return result;
}

// It holds one lock at a time, so merges in opposite directions cannot deadlock.
void MemoryCache::merge(const MemoryCache& other) {
  Records copies = [&] {
    const std::shared_lock lock(other.mutex_);
    return other.records_;
  }();
  if (explainer_ && other.explainer_) explainer_->merge(*other.explainer_);
  const std::lock_guard lock(mutex_);
  records_.merge(copies);
}

void MemoryCache::insert(const Description& description, ByteView record) {
  const std::lock_guard lock(mutex_);
  if (records_.try_emplace(description.id, record.begin(), record.end()).second && explainer_)
    explainer_->add(description);
}

std::optional<Code> MemoryCache::find(const Hash128& id) const {
  const std::shared_lock lock(mutex_);
  const auto found = records_.find(id);
  if (found == records_.end()) return std::nullopt;
  return decode(found->second).code;
}

size_t MemoryCache::data_size() const {
  const std::shared_lock lock(mutex_);
  return container_size(records_);
}

MemoryCache::Data MemoryCache::data(size_t capacity) const {
  const std::shared_lock lock(mutex_);
  return {write_container(make_header(target_), records_, capacity), capacity >= container_size(records_)};
}

}  // namespace scoria::pipeline::cache

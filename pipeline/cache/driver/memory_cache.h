// An application's cache: the records that this build can run on one device. Threads may share it.
#pragma once

#include <memory>
#include <shared_mutex>

#include "pipeline/cache/driver/explainer.h"

namespace scoria::pipeline::cache {

class MemoryCache {
 public:
  // If `explained`, it also keeps what is needed to say why a pipeline missed.
  MemoryCache(const codegen::TargetInfo& target, bool explained);

  // Takes any bytes. Entries that are damaged, or for another build or device, are left out.
  ReadResult load(ByteView data);
  void merge(const MemoryCache& other);
  void insert(const Description& description, ByteView record);

  std::optional<Code> find(const Hash128& id) const;
  const Explainer* explainer() const { return explainer_.get(); }

  struct Data {
    Bytes bytes;
    bool is_complete = false;
  };
  size_t data_size() const;
  Data data(size_t capacity) const;

 private:
  const codegen::TargetInfo& target_;
  std::unique_ptr<Explainer> explainer_;
  mutable std::shared_mutex mutex_;
  Records records_;
};

}  // namespace scoria::pipeline::cache

// An object that owns others, which are allocated and freed several at a time: a command pool or a descriptor pool.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "icd/api/object.h"

namespace scoria::icd {

class PoolMember : public Object {
  template <typename>
  friend class Pool;
  size_t index_in_pool_ = 0;
};

template <typename Member>
class Pool : public Object {
 public:
  using Handle = decltype(wrap(static_cast<Member*>(nullptr)));

  Pool() = default;
  ~Pool() { free_all(); }

  std::span<Member* const> members() const { return members_; }

  // `make(i)` creates the i-th member. If one fails, none is left and every handle is null.
  template <typename Make>
  void allocate(std::span<Handle> handles, const Make& make) {
    std::ranges::fill(handles, nullptr);
    try {
      for (size_t i = 0; i < handles.size(); ++i) handles[i] = adopt(make(i));
    } catch (...) {
      free(handles);
      std::ranges::fill(handles, nullptr);
      throw;
    }
  }

  void free(std::span<const Handle> handles) {
    for (const Handle handle : handles) {
      Member* member = unwrap(handle);
      if (!member) continue;
      members_.back()->index_in_pool_ = member->index_in_pool_;
      members_[member->index_in_pool_] = members_.back();
      members_.pop_back();
      destroy(member);
    }
  }

  void free_all() {
    for (Member* member : members_) destroy(member);
    members_.clear();
  }

 private:
  Handle adopt(Handle handle) try {
    unwrap(handle)->index_in_pool_ = members_.size();
    members_.push_back(unwrap(handle));
    return handle;
  } catch (...) {
    destroy(unwrap(handle));
    throw;
  }

  std::vector<Member*> members_;
};

}  // namespace scoria::icd

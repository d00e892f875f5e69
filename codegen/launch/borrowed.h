// An emulator's register files are large, so threads borrow them. They are not thread-local, which would keep the
// driver loaded.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace scoria::codegen {

template <typename T>
class Borrowed {
 public:
  Borrowed() {
    Pool& pool = the_pool();
    const std::scoped_lock lock(pool.mutex);
    if (pool.idle.empty()) {
      pool.idle.reserve(++pool.made);
      item_ = std::make_unique<T>();
    } else {
      item_ = std::move(pool.idle.back());
      pool.idle.pop_back();
    }
  }
  // There is room for it already.
  ~Borrowed() {
    Pool& pool = the_pool();
    const std::scoped_lock lock(pool.mutex);
    pool.idle.push_back(std::move(item_));
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

  T& operator*() const { return *item_; }
  T* operator->() const { return item_.get(); }

 private:
  struct Pool {
    std::mutex mutex;
    std::vector<std::unique_ptr<T>> idle;
    size_t made = 0;
  };

  static Pool& the_pool() {
    static Pool pool;
    return pool;
  }

  std::unique_ptr<T> item_;
};

}  // namespace scoria::codegen

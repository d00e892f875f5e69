// A window system's library, opened at run time so that the driver loads without it.
#pragma once

#include <dlfcn.h>

namespace scoria::icd {

// A derived class lists what it needs with SCORIA_IMPORT. The library is never closed: a program's connections keep
// pointers into it.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  bool is_usable() const { return handle_ && has_everything_; }

 protected:
  template <typename T>
  T* find(const char* symbol) {
    void* address = handle_ ? dlsym(handle_, symbol) : nullptr;
    has_everything_ &= address != nullptr;
    return reinterpret_cast<T*>(address);
  }

 private:
  void* handle_;
  bool has_everything_ = true;
};

// The one copy, which is opened when it is first needed.
template <typename Derived>
const Derived& library() {
  static const Derived opened;
  return opened;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SCORIA_IMPORT(name) decltype(::name)* const name = find<decltype(::name)>(#name)

}  // namespace scoria::icd

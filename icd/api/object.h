// What every API object has, and how one is made with the application's allocation callbacks.
//
// A handle is the address of its object, and also of that object's Object. So these classes have no virtual function.
#pragma once

#include <vulkan/vk_icd.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "icd/generated/entry_points.h"

namespace scoria::icd {

// The application's callbacks, or else the heap.
class Allocator {
 public:
  Allocator overridden_by(const VkAllocationCallbacks* callbacks) const;

  void* allocate(size_t size, size_t alignment, VkSystemAllocationScope scope) const;  // Throws std::bad_alloc.
  void release(void* memory, size_t alignment) const;

  // Returns the new object's handle.
  template <typename T, typename... Args>
  auto create(Args&&... args) const {
    static_assert(!std::is_polymorphic_v<T>);
    void* memory = allocate(sizeof(T), alignof(T), T::allocation_scope);
    try {
      T* object = new (memory) T(std::forward<Args>(args)...);
      object->allocator_ = *this;
      return wrap(object);
    } catch (...) {
      release(memory, alignof(T));
      throw;
    }
  }

 private:
  VkAllocationCallbacks callbacks_ = {};
};

struct PrivateDatum {
  uint64_t slot = 0;
  uint64_t value = 0;
};

class Object {
 public:
  static constexpr VkSystemAllocationScope allocation_scope = VK_SYSTEM_ALLOCATION_SCOPE_OBJECT;

  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  // The one that made this object. It is set after the constructor has run.
  const Allocator& allocator() const { return allocator_; }
  std::vector<PrivateDatum>& private_data() { return private_data_; }

  // Makes a child, with this object's allocator unless the application gave another.
  template <typename T, typename... Args>
  auto create(const VkAllocationCallbacks* callbacks, Args&&... args) const {
    return allocator_.overridden_by(callbacks).create<T>(std::forward<Args>(args)...);
  }

 private:
  friend class Allocator;

  // The loader keeps its dispatch table in the first word of a dispatchable object.
  [[maybe_unused]] VK_LOADER_DATA loader_data_ = {ICD_LOADER_MAGIC};
  Allocator allocator_;
  std::vector<PrivateDatum> private_data_;
};

// `callbacks` are those given to the destroying command. They need only be compatible with those that made the object.
template <typename T>
void destroy(T* object, const VkAllocationCallbacks* callbacks = nullptr) {
  if (!object) return;
  const Allocator allocator = object->allocator().overridden_by(callbacks);
  object->~T();
  allocator.release(object, alignof(T));
}

}  // namespace scoria::icd

#include "icd/api/object.h"

namespace scoria::icd {

Allocator Allocator::overridden_by(const VkAllocationCallbacks* callbacks) const {
  Allocator allocator = *this;
  if (callbacks) allocator.callbacks_ = *callbacks;
  return allocator;
}

void* Allocator::allocate(size_t size, size_t alignment, VkSystemAllocationScope scope) const {
  if (!callbacks_.pfnAllocation) return operator new (size, std::align_val_t{alignment});
  void* memory = callbacks_.pfnAllocation(callbacks_.pUserData, size, alignment, scope);
  if (!memory) throw std::bad_alloc();
  return memory;
}

void Allocator::release(void* memory, size_t alignment) const {
  if (!callbacks_.pfnFree) return operator delete (memory, std::align_val_t{alignment});
  callbacks_.pfnFree(callbacks_.pUserData, memory);
}

}  // namespace scoria::icd

// VkPrivateDataSlot. Each object holds its own values, so they go when it does.
#include <algorithm>
#include <atomic>

#include "icd/device/device.h"

namespace scoria::icd {

class PrivateDataSlot : public Object {
 public:
  // Null if the object has no value in this slot.
  PrivateDatum* find(Object& object) const {
    const auto datum = std::ranges::find(object.private_data(), id_, &PrivateDatum::slot);
    return datum == object.private_data().end() ? nullptr : &*datum;
  }

  void set(Object& object, uint64_t value) const {
    PrivateDatum* datum = find(object);
    if (!datum) datum = &object.private_data().emplace_back();
    *datum = {.slot = id_, .value = value};
  }

 private:
  // An id is never used again, so a new slot sees no value of a destroyed one.
  static inline std::atomic<uint64_t> next_id_ = 0;
  uint64_t id_ = next_id_++;
};

void api::create_private_data_slot(Device& device, const VkPrivateDataSlotCreateInfo&,
                                   const VkAllocationCallbacks* callbacks, VkPrivateDataSlot& slot) {
  slot = device.create<PrivateDataSlot>(callbacks);
}

void api::destroy_private_data_slot(Device&, PrivateDataSlot* slot, const VkAllocationCallbacks* callbacks) {
  destroy(slot, callbacks);
}

void api::set_private_data(Device& device, VkObjectType, uint64_t handle, PrivateDataSlot* slot, uint64_t value) {
  const std::lock_guard lock(device.private_data_mutex());
  slot->set(*reinterpret_cast<Object*>(handle), value);
}

void api::get_private_data(Device& device, VkObjectType, uint64_t handle, PrivateDataSlot* slot, uint64_t& value) {
  const std::lock_guard lock(device.private_data_mutex());
  const PrivateDatum* datum = slot->find(*reinterpret_cast<Object*>(handle));
  value = datum ? datum->value : 0;
}

}  // namespace scoria::icd

#include "backend_intel/emulator/data_port.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "backend_intel/emulator/rules.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

constexpr uint64_t unbounded = UINT64_MAX;  // The size of a window that is no surface.

bool is_stateless(uint8_t binding) { return binding == binding::stateless || binding == binding::stateless_incoherent; }

// The allocation that holds the address, or an empty one.
Allocation find_allocation(GroupState& group, uint64_t address) {
  for (const Allocation& known : group.allocations) {
    if (known.holds(address, 1)) return known;
  }
  return group.allocations[group.next_allocation++ % group.allocations.size()] =
             group.environment->memory->find(address);
}

Window make_window(GroupState& group, uint64_t base, uint64_t size) {
  const Allocation allocation = size != 0 ? find_allocation(group, base) : Allocation{};
  const uint64_t rest = allocation.holds(base, 1) ? allocation.address + allocation.size - base : 0;
  return {base, size, static_cast<uint32_t>(std::min<uint64_t>({rest, size, INT32_MAX}))};
}

[[gnu::noinline]] Window fetch_surface(GroupState& group, uint8_t binding, uint32_t extended) {
  if (!group.environment->surfaces) broken(Rule::environment, "this thread has no surfaces");
  const Allocation buffer = group.environment->surfaces->buffer(binding, extended);
  return make_window(group, buffer.address, buffer.size);
}

const Window& surface_window(GroupState& group, uint8_t binding, uint32_t extended) {
  const uint32_t surface = binding == binding::bindless ? extended >> 12 : 0;
  const uint32_t key = surface << 9 | 256 | binding;
  const unsigned slot = (surface + binding) % group.surfaces.size();
  if (group.surface_keys[slot] != key) {
    group.surfaces[slot] = fetch_surface(group, binding, extended);
    group.surface_keys[slot] = key;
  }
  return group.surfaces[slot];
}

template <typename T>
T combine(AtomicOperation operation, T old, T first, T second) {
  using Signed = std::make_signed_t<T>;
  switch (operation) {
    case AtomicOperation::and_: return old & first;
    case AtomicOperation::or_: return old | first;
    case AtomicOperation::xor_: return old ^ first;
    case AtomicOperation::exchange: return first;
    case AtomicOperation::increment: return old + 1;
    case AtomicOperation::decrement: return old - 1;
    case AtomicOperation::add: return old + first;
    case AtomicOperation::subtract: return old - first;
    case AtomicOperation::reverse_subtract: return first - old;
    case AtomicOperation::signed_max: return std::max<Signed>(old, first);
    case AtomicOperation::signed_min: return std::min<Signed>(old, first);
    case AtomicOperation::unsigned_max: return std::max(old, first);
    case AtomicOperation::unsigned_min: return std::min(old, first);
    default: return old == first ? second : old;
  }
}

// Element `index` of an array of T.
template <typename T>
T element(const uint32_t* dwords, unsigned index) {
  T value;
  std::memcpy(&value, dwords + index * sizeof(T) / 4, sizeof value);
  return value;
}

// One message.
class Transfer {
 public:
  Transfer(GroupState& group, const DataMessage& data, const Message& message)
      : group_(group), data_(data), message_(message), payload_(message.payload.data()), window_(own_window()) {}

  void run() {
    if (data_.is_block()) return move_block();
    if (data_.access == Access::atomic) return data_.bytes == 8 ? apply_atomics<uint64_t>() : apply_atomics<uint32_t>();
    for (uint32_t rest = message_.enabled; rest != 0; rest &= rest - 1) move_lane(std::countr_zero(rest));
  }

 private:
  bool is_shared() const { return data_.binding == binding::shared_memory; }
  const uint32_t* values() const { return payload_ + (data_.long_addresses ? 2 : 1) * data_.lanes; }
  uint64_t address(unsigned lane) const {
    return data_.long_addresses ? element<uint64_t>(payload_, lane) : payload_[lane];
  }

  Window own_window() const {
    if (data_.long_addresses) return {0, unbounded, 0};
    if (data_.shape == DataShape::scratch || (data_.is_block() && is_stateless(data_.binding)))
      return make_window(group_, group_.environment->general_state_base + (payload_[5] & ~1023U), unbounded);
    return find_window(group_, data_.binding, message_.extended_descriptor);
  }

  // Null past the end of a buffer surface.
  uint8_t* find(uint64_t offset, unsigned bytes, unsigned alignment) const {
    // Intel's compiler tags shared memory's addresses in their top bits, which the hardware ignores.
    if (is_shared()) offset &= 0x0fffffff;
    if (window_.size != unbounded && offset + bytes > window_.size) return nullptr;
    const uint64_t address = window_.base + offset;
    if ((address & (alignment - 1)) != 0)
      broken(Rule::address, "{:#x} is not aligned to {} bytes", is_shared() ? offset : address, alignment);
    if (!Allocation{0, window_.checked_bytes}.holds(offset, bytes)) {
      if (is_shared())
        broken(Rule::address, "{:#x} is beyond the {} bytes of shared memory", offset, window_.checked_bytes);
      if (!find_allocation(group_, address).holds(address, bytes))
        broken(Rule::address, "no allocation holds the {} bytes at {:#x}", bytes, address);
    }
    return reinterpret_cast<uint8_t*>(address);
  }

  // Moves up to a dword, to or from the dword at `index` of the data.
  void move(uint8_t* place, unsigned bytes, const uint32_t* written, unsigned index) const {
    if (data_.access == Access::read) message_.response[index] = 0;
    if (!place) return;
    if (data_.access == Access::read) {
      std::memcpy(&message_.response[index], place, bytes);
    } else {
      std::memcpy(place, &written[index], bytes);
    }
  }

  void move_lane(unsigned lane) const {
    const unsigned alignment = data_.shape == DataShape::bytes ? 1 : 4;
    for (unsigned rest = data_.components, index = lane; rest != 0; rest &= rest - 1, index += data_.lanes)
      move(find(address(lane) + 4 * std::countr_zero(rest), data_.bytes, alignment), data_.bytes, values(), index);
  }

  void move_block() const {
    uint64_t offset =
        data_.long_addresses ? address(0) : uint64_t{payload_[2]} * (data_.shape == DataShape::block ? 16 : 1);
    if (data_.shape == DataShape::scratch) offset = data_.scratch_register * register_bytes;
    if (data_.long_addresses && data_.shape == DataShape::block) find(offset, 16, 16);
    const uint32_t* written = payload_ + 8;
    const bool is_whole = message_.enabled == bit_mask(message_.lanes);
    if (is_whole && Allocation{0, window_.checked_bytes}.holds(offset, data_.bytes)) {
      uint8_t* place = find(offset, data_.bytes, 4);
      data_.access == Access::read ? std::memcpy(message_.response.data(), place, data_.bytes)
                                   : std::memcpy(place, written, data_.bytes);
      return;
    }
    for (unsigned i = 0; i < data_.bytes / 4U; ++i) {
      if ((message_.enabled >> (i & (message_.lanes - 1)) & 1) != 0) move(find(offset + 4 * i, 4, 4), 4, written, i);
    }
  }

  template <typename T>
  void apply_atomics() const {
    const unsigned operands = data_.data_length() * register_bytes / (data_.lanes * sizeof(T));
    for (uint32_t rest = message_.enabled; rest != 0; rest &= rest - 1) {
      const unsigned lane = std::countr_zero(rest);
      const T first = operands > 0 ? element<T>(values(), lane) : 0;
      const T second = operands > 1 ? element<T>(values(), data_.lanes + lane) : 0;
      T old = 0;
      if (T* place = reinterpret_cast<T*>(find(address(lane), sizeof(T), sizeof(T)))) {
        const std::atomic_ref<T> value(*place);
        old = value.load(std::memory_order_relaxed);
        // No other host thread sees shared memory.
        if (is_shared()) *place = combine(data_.operation, old, first, second);
        while (!is_shared() && !value.compare_exchange_weak(old, combine(data_.operation, old, first, second))) {
        }
      }
      if (data_.returns) std::memcpy(&message_.response[lane * sizeof(T) / 4], &old, sizeof old);
    }
  }

  GroupState& group_;
  const DataMessage& data_;
  const Message& message_;
  const uint32_t* payload_;
  Window window_;
};

}  // namespace

Window find_window(GroupState& group, uint8_t binding, uint32_t extended_descriptor) {
  if (binding == binding::shared_memory) {
    const std::vector<uint8_t>& memory = group.shared_memory;
    return {reinterpret_cast<uintptr_t>(memory.data()), unbounded, static_cast<uint32_t>(memory.size())};
  }
  if (is_stateless(binding)) return make_window(group, group.environment->general_state_base, unbounded);
  return surface_window(group, binding, extended_descriptor);
}

Window allocation_window(GroupState& group, uint64_t address) {
  const Allocation allocation = find_allocation(group, address);
  return {allocation.address, unbounded, static_cast<uint32_t>(std::min<uint64_t>(allocation.size, INT32_MAX))};
}

void access_data(GroupState& group, const DataMessage& data, const Message& message) {
  if (data.access != Access::fence) return Transfer(group, data, message).run();
  if (data.binding != binding::shared_memory) std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace scoria::intel

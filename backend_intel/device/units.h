// The shared functions that every stage has, and what the others have in common with them.
#pragma once

#include <bit>

#include "backend_intel/device/state_heap.h"
#include "backend_intel/emulator/rules.h"
#include "backend_intel/isa/graphics_messages.h"

namespace scoria::intel {

// Runs sampler messages on the driver's texture routines.
class Sampler final : public SharedFunction {
 public:
  explicit Sampler(StateHeap& heap) : heap_(heap) {}
  void receive(const Message& message, const AddressSpace& memory) override;

 private:
  StateHeap& heap_;
};

// The same, for typed messages.
class StorageImages final : public SharedFunction {
 public:
  explicit StorageImages(StateHeap& heap) : heap_(heap) {}
  void receive(const Message& message, const AddressSpace& memory) override;

 private:
  StateHeap& heap_;
};

template <typename Decoded>
Decoded known(const std::optional<Decoded>& decoded, std::string_view what) {
  if (!decoded) broken(Rule::message, "the device knows no such {}", what);
  return *decoded;
}

inline bool has_header(const Message& message) { return MessageLengths::from(message.descriptor, 0).has_header; }

inline void expect_lanes(const Message& message, unsigned lanes) {
  if (message.lanes != lanes) broken(Rule::message, "this message has {} lanes", lanes);
}

inline void expect_registers(std::span<const uint32_t> words, std::string_view role, unsigned least, unsigned most) {
  const size_t count = words.size() / register_dwords;
  if (count >= least && count <= most) return;
  if (least == most) broken(Rule::message, "its {} has {} registers, not {}", role, count, least);
  broken(Rule::message, "its {} has {} registers, not {} to {}", role, count, least, most);
}

// Writes a channel of the response, in the enabled lanes.
template <typename Value>
void respond(const Message& message, unsigned channel, Value value_of_lane) {
  uint32_t* words = &message.response[channel * message.lanes];
  for (unsigned lane = 0; lane < message.lanes; ++lane) {
    if ((message.enabled >> lane & 1) != 0) words[lane] = value_of_lane(lane);
  }
}

// Writes one channel for each bit of `components`, end to end.
template <typename Value>
void respond_with(const Message& message, uint32_t components, Value value_of_component_and_lane) {
  for (unsigned channel = 0; components != 0; components &= components - 1, ++channel) {
    const unsigned component = std::countr_zero(components);
    respond(message, channel, [&](unsigned lane) -> uint32_t { return value_of_component_and_lane(component, lane); });
  }
}

}  // namespace scoria::intel

// Reads, writes and atomics on buffers, on shared memory and at addresses.
#pragma once

#include "backend_intel/emulator/thread.h"
#include "backend_intel/isa/messages.h"

namespace scoria::intel {

// What a binding's 32-bit addresses are offsets into.
Window find_window(GroupState& group, uint8_t binding, uint32_t extended_descriptor);
// The allocation that holds a long address. It has no checked bytes if there is none.
Window allocation_window(GroupState& group, uint64_t address);

// It checks each access.
void access_data(GroupState& group, const DataMessage& data, const Message& message);

}  // namespace scoria::intel

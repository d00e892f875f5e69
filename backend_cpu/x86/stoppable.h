// Patches code as it is loaded, so that another thread can end its loops.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace scoria::cpu {

// A copy of the code whose backward jumps each test the flag on their way, and return to the host if it is set.
std::vector<std::byte> make_stoppable(std::span<const std::byte> code, std::span<const uint32_t> backward_jumps,
                                      const std::atomic<bool>& stop);

}  // namespace scoria::cpu

// How Op::call_host reaches a function of the driver's own.
#pragma once

#include <cstdint>

namespace scoria::ir {

inline constexpr uint32_t max_host_call_words = 19;

// `rows` has a word for each lane of the caller in each row, and is aligned to 32 bytes. Row 0 is all ones for an
// active lane and else zero. The rows after it hold the call's words, in inactive lanes too, and the function
// overwrites them with the result's components. Nothing can unwind through generated code.
using HostFunction = void (*)(uint64_t, uint64_t, uint64_t, uint32_t* rows) noexcept;

}  // namespace scoria::ir

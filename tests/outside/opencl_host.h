// The inputs of the OpenCL kernels that check the emulators, and the host's answers to them.
//
// A kernel runs once for each of `item_count` ids. It reads an Item of random and awkward values for each id, and
// writes Answers: result n of an item is results[n * item_count + id], and the totals are shared by all items.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tool_support/files.h"

namespace scoria::opencl {

inline constexpr unsigned group_size = 128;
inline constexpr unsigned item_count = 384;
inline constexpr unsigned results_per_item = 96;
inline constexpr unsigned total_count = 256;

struct Item {
  std::array<uint32_t, 4> u;
  std::array<uint64_t, 4> l;
  std::array<uint32_t, 4> f;
  std::array<uint64_t, 4> d;
  std::array<uint16_t, 8> h;
};

struct Answers {
  std::vector<uint64_t> results = std::vector<uint64_t>(results_per_item * item_count);
  std::vector<uint32_t> totals = std::vector<uint32_t>(total_count);
};

std::vector<Item> make_items();

// Calls function(results, items, totals, id, shared, wait, waiter) of a shared library for each id. Its barrier is
// wait(waiter). With barriers, each item of a workgroup has a thread.
Answers run_on_host(const Path& library_path, const char* function, const std::vector<Item>& items, bool has_barriers);

// Fails the test where they differ.
void compare(const Answers& emulated, const Answers& host);

}  // namespace scoria::opencl

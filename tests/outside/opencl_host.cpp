#include "tests/outside/opencl_host.h"

#include <dlfcn.h>
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <barrier>
#include <random>
#include <thread>

namespace scoria::opencl {

std::vector<Item> make_items() {
  std::mt19937_64 random(1);
  const auto integer = [&](unsigned bits) -> uint64_t {
    const uint64_t top = uint64_t{1} << (bits - 1);
    switch (random() % 8) {
      case 0: return std::array<uint64_t, 5>{0, 1, ~uint64_t{0}, top, top - 1}[random() % 5];
      case 1: return random() % 9 - 4;
      case 2:
      case 3: return random() >> (63 - random() % bits);
      default: return random();
    }
  };
  // Half are near 1. The others have any exponent, or are zeros, denormals, infinities and NaNs.
  const auto floating = [&](unsigned exponent_bits, unsigned mantissa_bits) -> uint64_t {
    const uint64_t top = (uint64_t{1} << exponent_bits) - 1;
    const unsigned kind = random() % 16;
    const uint64_t exponent = kind < 8 ? top / 2 - 3 + random() % 10 : kind < 13 ? random() % top : kind < 15 ? 0 : top;
    const uint64_t mantissa =
        random() >> (64 - mantissa_bits) & (random() % 3 == 0 ? uint64_t{3} << (mantissa_bits - 2) : ~uint64_t{0});
    return ((random() & 1) << exponent_bits | exponent) << mantissa_bits | mantissa;
  };
  std::vector<Item> items(item_count);
  for (Item& item : items) {
    for (uint32_t& value : item.u) value = integer(32);
    for (uint64_t& value : item.l) value = integer(64);
    for (uint32_t& value : item.f) value = floating(8, 23);
    for (uint64_t& value : item.d) value = floating(11, 52);
    for (uint16_t& value : item.h) value = floating(5, 10);
  }
  return items;
}

Answers run_on_host(const Path& library_path, const char* function, const std::vector<Item>& items, bool has_barriers) {
  using Wait = void (*)(std::barrier<>*);
  using Host = void (*)(uint64_t*, const Item*, uint32_t*, uint32_t, void*, Wait, std::barrier<>*);
  void* library = dlopen(library_path.c_str(), RTLD_NOW);
  REQUIRE_MESSAGE(library, std::string(dlerror()));
  const auto host = reinterpret_cast<Host>(dlsym(library, function));

  Answers answers;
  alignas(16) std::array<uint32_t, 4096> shared{};
  std::barrier<> barrier(group_size);
  const auto run = [&](uint32_t id) {
    const Wait wait = [](std::barrier<>* waiter) { waiter->arrive_and_wait(); };
    host(answers.results.data(), items.data(), answers.totals.data(), id, shared.data(), wait, &barrier);
  };
  if (has_barriers) {
    std::vector<std::jthread> threads;
    threads.reserve(group_size);
    for (unsigned local_id = 0; local_id < group_size; ++local_id) {
      threads.emplace_back([&, local_id] {
        for (uint32_t id = local_id; id < item_count; id += group_size) {
          run(id);
          barrier.arrive_and_wait();
        }
      });
    }
  } else {
    for (uint32_t id = 0; id < item_count; ++id) run(id);
  }
  dlclose(library);
  return answers;
}

void compare(const Answers& emulated, const Answers& host) {
  CHECK(emulated.totals == host.totals);
  CHECK((host.results != Answers().results || host.totals != Answers().totals));
  for (size_t first = 0; first < host.results.size(); first += item_count) {
    const uint64_t* expected = &host.results[first];
    const auto [wanted, got] = std::mismatch(expected, expected + item_count, &emulated.results[first]);
    if (wanted == expected + item_count) continue;
    FAIL_CHECK(fmt::format("result {} of item {} is {:#x}, and on the host {:#x}", first / item_count,
                           wanted - expected, *got, *wanted));
  }
}

}  // namespace scoria::opencl

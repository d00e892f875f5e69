// Neighbouring accesses become one, unless that could change what is read or written.
#include <fmt/core.h>

#include <numeric>
#include <random>

#include "ir/interpreter/interpreter.h"
#include "ir/passes/lower/passes.h"
#include "ir/validate.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

TEST_CASE("loads of one element merge at the first, in any order") {
  check_pass(merge_accesses, R"(
    %i:32 = system_value subgroup_id
    %at_x:32 = imul %i, 12
    %at_z:32 = iadd %at_x, 8
    %z:32 = load_at buffer 16, %at_z
    %x:32 = load_at buffer 16, %at_x
    store_at shared 0, 0, %z
    %at_y:32 = iadd %at_x, 4
    %y:32 = load_at buffer 16, %at_y
    store_at buffer 0, 0, %x, %y)",
             R"(
    %i:32 = system_value subgroup_id
    %at_x:32 = imul %i, 12
    %at_z:32 = iadd %at_x, 8
    %v:32x3 = load_at buffer 16, %at_x
    %z:32 = extract %v component=2
    %x:32 = extract %v
    store_at shared 0, 0, %z
    %at_y:32 = iadd %at_x, 4
    %y:32 = extract %v component=1
    store_at buffer 0, 0, %x, %y)");
}

TEST_CASE("stores merge at the last, up to four components, past accesses that cannot overlap") {
  check_pass(merge_accesses, R"(
    store_at buffer 0, 4, 1, 2
    %far:32 = load_at buffer 0, 64
    store_at buffer 0, 0, %far
    %constant:32 = load_at buffer read_only 16, 0
    store_at buffer 0, 12, %constant
    store_at buffer 0, 16, 4)",
             R"(
    %far:32 = load_at buffer 0, 64
    %constant:32 = load_at buffer read_only 16, 0
    store_at buffer 0, 0, %far, 1, 2, %constant
    store_at buffer 0, 16, 4)");
}

TEST_CASE("a load shrinks to the components that are used") {
  check_pass(merge_accesses, R"(
    %at:32 = system_value subgroup_id
    %v:32x4 = load_at buffer 0, %at
    %y:32 = extract %v component=1
    %z:32 = extract %v component=2
    %halves:16x4 = load_at shared 0, 8
    %last:16 = extract %halves component=3
    store_at buffer 0, 0, %y, %z
    store_at buffer 0, 8, %last)",
             R"(
    %at:32 = system_value subgroup_id
    %at_y:32 = iadd %at, 4
    %v:32x2 = load_at buffer 0, %at_y
    %y:32 = extract %v
    %z:32 = extract %v component=1
    %last:16 = load_at shared 0, 14
    store_at buffer 0, 0, %y, %z
    store_at buffer 0, 8, %last)");
}

TEST_CASE("nothing merges across what may alias or order memory") {
  for (const char* between :
       {"barrier", "memory_barrier", "%old:32 = atomic_at buffer add 16, 0, 1", "store_at buffer 16, 32, 1",
        "store_at global 64:64, 32, 1", "store_at buffer 0, 2, 1", "scope {\nstore_at buffer 0, 2, 1\n}"}) {
    CAPTURE(between);
    check_unchanged(merge_accesses,
                    fmt::format("%a:32 = load_at buffer 0, 0\n{}\n%b:32 = load_at buffer 0, 4", between));
    check_unchanged(merge_accesses, fmt::format("store_at buffer 0, 0, 1\n{}\nstore_at buffer 0, 4, 2", between));
  }
  check_unchanged(merge_accesses, "store_at shared 0, 0, 1; %a:32 = load_at shared 0, 0; store_at shared 0, 4, %a");
  check_unchanged(merge_accesses, "%a:32 = load_at shared 0, 0; store_at shared 0, 4, 1; %b:32 = load_at shared 0, 4");
}

TEST_CASE("volatile, narrow and separate accesses stay apart") {
  check_unchanged(merge_accesses, R"(
    %v:32x2 = load_at buffer volatile 0, 0
    %x:32 = extract %v
    %next:32 = load_at buffer volatile 0, 8
    %a:16 = load_at shared 0, 0
    %b:16 = load_at shared 0, 2
    %c:32 = load_at buffer 0, 16
    %other_buffer:32 = load_at buffer 16, 20
    %after_gap:32 = load_at buffer 0, 24)");
}

TEST_CASE("neighbouring array elements stay apart, since the first may be out of bounds alone") {
  check_unchanged(merge_accesses, R"(
    %i:32 = system_value subgroup_id
    %at:32 = ishl %i, 2
    %before:32 = iadd %at, -4
    %left:32 = load_at buffer 0, %before
    %centre:32 = load_at buffer 0, %at)");
}

// Loads and stores that crowd a few words, through two handles to one buffer. The stores hold a running hash.
std::string crowded_accesses(std::mt19937& random) {
  std::string text =
      "%id:32 = system_value num_workgroups; %element:32 = ishl %id, 4; %hash0:32 = iadd %id, 1\n"
      "%same:32 = imul %id, 16\n";
  for (unsigned i = 0; i < 16; ++i) {
    const char* origin = random() % 8 ? "%element" : "%same";
    const unsigned handle = random() % 8 ? 0 : 16;
    const bool is_pair = random() % 3 == 0;
    text += fmt::format("%at{}:32 = iadd {}, {}\n", i, origin, random() % 6 * 4);
    if (random() % 2) {
      text += fmt::format("store_at buffer {0}, %at{1}, %hash{1}{2}; %v{1}:32 = iadd %id, {1}\n", handle, i,
                          is_pair ? ", %id" : "");
    } else if (is_pair) {
      text += fmt::format("%pair{1}:32x2 = load_at buffer {0}, %at{1}; %v{1}:32 = extract %pair{1} component={2}\n",
                          handle, i, random() % 2);
    } else {
      text += fmt::format("%v{1}:32 = load_at buffer {0}, %at{1}\n", handle, i);
    }
    text += fmt::format("%m{0}:32 = imul %hash{0}, 31; %hash{1}:32 = iadd %m{0}, %v{0}\n", i, i + 1);
  }
  return text + "store_at buffer 0, 0, %hash16";
}

std::array<uint32_t, 10> memory_after(const Shader& shader) {
  std::array<uint32_t, 10> words = {};
  std::iota(words.begin(), words.end(), 100);
  const std::span bytes = std::as_writable_bytes(std::span<uint32_t>(words));
  interpret(shader, {.buffers = {{.index = 0, .bytes = bytes}, {.index = 1, .bytes = bytes}},
                     .layouts = {{.stride = 16, .count = 2}}});
  return words;
}

TEST_CASE("merging keeps the results of seeded accesses") {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::string text = crowded_accesses(random);
    CAPTURE(text);
    const auto shader = parse_valid(text);
    const auto expected = memory_after(*shader);
    merge_accesses(*shader, get_entrypoint(*shader));
    validate(*shader);
    REQUIRE(memory_after(*shader) == expected);
  }
}

}  // namespace
}  // namespace scoria::ir

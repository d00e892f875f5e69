// Neighbouring accesses become one, unless that could change what is read or written.
#include <fmt/core.h>

#include "ir/passes/lower/passes.h"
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

}  // namespace
}  // namespace scoria::ir

// The form that lower_int64 leaves. alu_test.cpp checks its arithmetic, and tests/pipeline runs random programs.
#include "ir/passes/lower/passes.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

bool split(Shader& shader, Impl& impl) { return lower_int64(shader, impl, {}); }

TEST_CASE("lower_int64 adds a scaled signed index to an address in six operations") {
  check_pass(split, R"(
    %base:64 = argument
    %index:32 = load_at shared 0, 0
    %wide:64 = i2i %index
    %bytes:64 = ishl %wide, 4
    %address:64 = iadd %base, %bytes
    store_at global %address, 0, 7)",
             R"(
    %base:64 = argument
    %index:32 = load_at shared 0, 0
    %above = ishr %index, 28
    %bytes = ishl %index, 4
    %base_low = unpack_low %base
    %low = iadd %bytes, %base_low
    %carries:1 = ult %low, %bytes
    %carry = select %carries, 1, 0
    %base_high = unpack_high %base
    %sum = iadd %above, %base_high
    %high = iadd %carry, %sum
    %address:64 = pack_64 %low, %high
    store_at global %address, 0, 7)");
}

TEST_CASE("lower_int64 packs even a constant, and an address that is whole already") {
  check_pass(split, R"(
    %base:64 = argument
    %old:64 = atomic_at global add %base, 0, 0x500000001)",
             R"(
    %base:64 = argument
    %low = unpack_low %base
    %high = unpack_high %base
    %address:64 = pack_64 %low, %high
    %value:64 = pack_64 1, 5
    %old:64 = atomic_at global add %address, 0, %value)");
}

TEST_CASE("lower_int64 leaves a shader of words alone") {
  check_unchanged(split, "%x:32 = load_at buffer 0, 0; %y:32 = udiv %x, %x; store_at buffer 0, 0, %y");
}

TEST_CASE("lower_int64 refuses pointers") {
  const auto shader = parse_valid("%p:64 = buffer_ptr 0; %v:64x2 = load buffer %p; %x:64 = extract %v");
  CHECK_THROWS_WITH(split(*shader, get_entrypoint(*shader)),
                    "lower_int64 takes only the accesses that lower_pointers leaves");
}

TEST_CASE("lower_int64 refuses 64-bit floats") {
  for (const char* operation : {"%y:64 = fadd %x, %x", "%y:32 = f2i %x", "%y:64 = u2f %x", "%y:64 = reduce fmin %x"}) {
    const auto shader = parse_valid(std::string("%x:64 = argument; ") + operation);
    CHECK_THROWS_WITH(split(*shader, get_entrypoint(*shader)), "the target has no 64-bit floats");
  }
}

}  // namespace
}  // namespace scoria::ir

// Accesses through pointers become accesses at a base and an offset.
#include "ir/passes/lower/passes.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

const BindingLayout bindings[] = {
    {.set = 0, .binding = 0, .table = 0, .offset = 0, .stride = 16, .count = 1},
    {.set = 0, .binding = 1, .table = 0, .offset = 16, .stride = 16, .count = 0},
    {.set = 1, .binding = 2, .table = 1, .offset = 32, .stride = 16, .count = 3},
};

bool lower(Shader& shader, Impl& impl) { return lower_pointers(shader, impl, bindings); }

void lower_text(std::string_view text) {
  const auto shader = parse_valid(text);
  lower(*shader, get_entrypoint(*shader));
}

TEST_CASE("a buffer access gets a clamped descriptor and an unclamped offset") {
  check_pass(lower, R"(
    %i:32 = system_value subgroup_id
    %buffer:64 = buffer_ptr %i set=1 binding=2
    %array:64 = ptr_offset buffer %buffer offset=16
    %element:64 = ptr_element buffer %array, %i stride=12 length=4
    %v:32x2 = load buffer read_only %element
    %y:32 = extract %v component=1
    %old:32 = atomic buffer compare_exchange %array, %y, 7)",
             R"(
    %i:32 = system_value subgroup_id
    %clamped:32 = umin %i, 2
    %skipped:32 = ishl %clamped, 4
    %handle:32 = iadd %skipped, 0x10000020
    %bytes:32 = imul %i, 12
    %offset:32 = iadd %bytes, 16
    %v:32x2 = load_at buffer read_only %handle, %offset
    %y:32 = extract %v component=1
    %old:32 = atomic_at buffer compare_exchange %handle, 16, %y, 7)");
}

TEST_CASE("bytes_left stops at 0") {
  check_pass(lower, R"(
    %buffer:64 = buffer_ptr 0
    %array:64 = ptr_offset buffer %buffer offset=16
    %left:32 = bytes_left %array
    store buffer %buffer, %left)",
             R"(
    %size:32 = buffer_size 0
    %end:32 = umax %size, 16
    %left:32 = iadd %end, -16
    store_at buffer 0, 0, %left)");
}

TEST_CASE("a global pointer keeps its constant part in the offset, unless that is negative") {
  check_pass(lower, R"(
    %address:64 = load_at push_constant 0, 0
    %i:32 = system_value subgroup_id
    %p:64 = ptr_cast global %address
    %field:64 = ptr_offset global %p offset=8
    %element:64 = ptr_element global %field, %i stride=24
    %before:64 = ptr_element global %p, -1 stride=4
    store global %before, %element)",
             R"(
    %address:64 = load_at push_constant 0, 0
    %i:32 = system_value subgroup_id
    %wide:64 = i2i %i
    %bytes:64 = imul %wide, 24
    %base:64 = iadd %address, %bytes
    %element:64 = iadd %base, 8
    %before:64 = iadd %address, -4
    store_at global %before, 0, %element)");
}

TEST_CASE("aliased shared blocks overlap, and other variables follow them, arrays first") {
  check_pass(lower, R"(
    variable @count shared size=4
    variable @tile shared size=256
    variable @words shared size=32 aliased
    variable @bytes shared size=64 aliased
    %a:64 = variable_ptr @count; store shared %a, 1
    %b:64 = variable_ptr @tile;  store shared %b, 2
    %c:64 = variable_ptr @words; store shared %c, 3
    %d:64 = variable_ptr @bytes; store shared %d, 4)",
             R"(
    shader shared_size=324
    store_at shared 0, 320, 1
    store_at shared 0, 64, 2
    store_at shared 0, 0, 3
    store_at shared 0, 0, 4)");
}

TEST_CASE("a private index is clamped to its array, and any other private or push-constant offset to its space") {
  check_pass(lower, R"(
    variable @array private size=40
    variable @constants push_constant size=16
    %i:32 = system_value subgroup_id
    %array:64 = variable_ptr @array
    %bounded:64 = ptr_element private %array, %i stride=4 length=10
    %constants:64 = variable_ptr @constants
    %constant:64 = ptr_element push_constant %constants, %i stride=8 length=2
    %data:64 = load push_constant %constant
    %wild:64 = ptr_cast private %data
    store private %bounded, 1
    store private %wild, 2, 3)",
             R"(
    shader private_size=40
    %i:32 = system_value subgroup_id
    %clamped:32 = umin %i, 9
    %bounded:32 = ishl %clamped, 2
    %constant:32 = ishl %i, 3
    %inside:32 = umin %constant, 248
    %data:64 = load_at push_constant 0, %inside
    %wild:32 = unpack_low %data
    store_at private 0, %bounded, 1
    %tamed:32 = umin %wild, 32
    store_at private 0, %tamed, 2, 3)");
}

TEST_CASE("a pointer that is used as data is packed, and is not null even at offset 0 of the first descriptor") {
  check_pass(lower, R"(
    %choice:1 = elect
    %first:64 = buffer_ptr 0
    %other:64 = buffer_ptr 1 set=1 binding=2
    %field:64 = ptr_offset buffer %other offset=4
    %chosen:64 = select %choice, %first, %field
    store buffer %chosen, 5)",
             R"(
    %choice:1 = elect
    %chosen:64 = select %choice, 0x100000000, 0x1000003100000004
    %high:32 = unpack_high %chosen
    %handle:32 = iand %high, -2
    %offset:32 = unpack_low %chosen
    store_at buffer %handle, %offset, 5)");
}

TEST_CASE("a boolean takes a word of memory") {
  check_pass(lower, R"(
    variable @flags shared size=8
    %p:64 = variable_ptr @flags
    %one:1 = load shared %p
    %both:1x2 = load shared %p
    %second:1 = extract %both component=1
    store shared %p, %second, %one)",
             R"(
    shader shared_size=8
    %word:32 = load_at shared 0, 0
    %one:1 = ine %word, 0
    %words:32x2 = load_at shared 0, 0
    %second_word:32 = extract %words component=1
    %second:1 = ine %second_word, 0
    %a:32 = select %second, 1, 0
    %b:32 = select %one, 1, 0
    store_at shared 0, 0, %a, %b)");
}

TEST_CASE("a binding that the layout lacks is an error only if it is used") {
  CHECK_THROWS_WITH(lower_text("%p:64 = buffer_ptr 0 set=1; store buffer %p, 1"),
                    doctest::Contains("set 1, binding 0, but the pipeline layout has no such descriptor"));
  CHECK_THROWS_WITH(lower_text("%p:64 = buffer_ptr 0 binding=1; store buffer %p, 1"),
                    doctest::Contains("set 0, binding 1"));
  check_pass(lower, "%p:64 = buffer_ptr 0 set=5", "");
}

TEST_CASE("memory past the limits is refused") {
  CHECK_NOTHROW(lower_text("variable @a shared size=65536"));
  CHECK_THROWS_WITH(lower_text("variable @a shared size=65536; variable @b shared size=4"),
                    "the shader needs 65540 bytes of shared memory; the limit is 65536");
  CHECK_THROWS_WITH(lower_text("variable @a private size=0x80000000; variable @b private size=0x80000000"),
                    doctest::Contains("4294967296 bytes of private memory"));
}

TEST_CASE("lower_pointers leaves lowered accesses alone") {
  check_unchanged(lower, "shader shared_size=8\n%v:32x2 = load_at shared 0, 0; %y:32 = extract %v component=1");
}

}  // namespace
}  // namespace scoria::ir

// The interpreter, against results worked out from the definitions.
#include "ir/interpreter/interpreter.h"

#include <bit>
#include <sstream>

#include "support/error.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

using Words = std::vector<uint32_t>;

constexpr uint32_t unwritten = 999;

std::span<std::byte> bytes_of(Words& words) { return std::as_writable_bytes(std::span(words)); }

void check_words(const Words& actual, const Words& expected) {
  std::ostringstream listed;
  for (const uint32_t word : actual) listed << ' ' << word;
  INFO("actual:", listed.str());
  CHECK(actual == expected);
}

// Runs `body` in one workgroup with an invocation for each expected word. %i is the index, and %out its own word.
void check_results(const std::string& declarations, const std::string& body, const Words& expected,
                   Dispatch dispatch = {}) {
  const auto shader = parse_valid("shader workgroup_size=" + std::to_string(expected.size()) + "\n" + declarations + R"(
    %i = system_value local_invocation_index
    %results = buffer_ptr 0 set=7
    %out = ptr_element buffer %results, %i stride=4
  )" + body);
  Words results(expected.size(), unwritten);
  dispatch.buffers.push_back({.set = 7, .bytes = bytes_of(results)});
  interpret(*shader, dispatch);
  check_words(results, expected);
}

// Runs `body` in 10 invocations, as subgroups of 8 and 2, but not in invocations 0 and 5. It defines %r.
void check_subgroup_operation(const std::string& body, const Words& expected) {
  check_results("", "%m = umod %i, 5; %skip = ieq %m, 0; if %skip { return }\n" + body + "\nstore buffer %out, %r",
                expected);
}

TEST_CASE("header phis swap, and each lane leaves a loop with its own values") {
  check_results("", R"(
    %r = loop ^l (%n = 0, %a = 10, %b = 20) {
      %done = ieq %n, %i
      if %done { exit ^l %a }
      %next = iadd %n, 1
      repeat %next, %b, %a
    }
    store buffer %out, %r)",
                {10, 20, 10, 20});
}

TEST_CASE("lanes reconverge after the construct that they exit, and no sooner") {
  check_results("", R"(
    %inside = loop ^l (%n = 0) {
      %half = ushr %i, 1
      %done = ieq %n, %half
      if %done { %together = reduce iadd 1; exit ^l %together }
      %next = iadd %n, 1
      repeat %next
    }
    %after = reduce iadd 100
    %r = iadd %inside, %after
    store buffer %out, %r)",
                {502, 502, 502, 502, 501});
}

TEST_CASE("a return leaves only its own function") {
  check_results(R"(
    variable @x private size=4
    function @f(%p:64, %v) {
      %small = ult %v, 2
      if %small { store private %p, 7; return }
      store private %p, %v
    })",
                "%x = variable_ptr @x; call @f %x, %i; %v = load private %x; %r = inclusive_scan iadd %v\n"
                "store buffer %out, %r",
                {7, 14, 16, 19});
}

TEST_CASE("barriers in a loop order shared memory between subgroups") {
  check_results("variable @ring shared size=40", R"(
    %ring = variable_ptr @ring
    %mine = ptr_element shared %ring, %i stride=4
    %j = iadd %i, 1; %k = umod %j, 10
    %theirs = ptr_element shared %ring, %k stride=4
    loop ^l (%n = 0, %v = %i) {
      %done = ieq %n, 3
      if %done { store buffer %out, %v; exit ^l }
      store shared %mine, %v
      barrier
      %w = load shared %theirs
      barrier
      %next = iadd %n, 1
      repeat %next, %w
    })",
                {3, 4, 5, 6, 7, 8, 9, 0, 1, 2});
}

TEST_CASE("subgroup operations see the active lanes of their own subgroup") {
  constexpr uint32_t x = unwritten;
  check_subgroup_operation("%e = elect; %r = select %e, 1, 0", {x, 1, 0, 0, 0, x, 0, 0, 1, 0});
  check_subgroup_operation("%b = ballot true; %r = unpack_low %b", {x, 222, 222, 222, 222, x, 222, 222, 3, 3});
  check_subgroup_operation("%c = ult %i, 2; %v = vote_any %c; %r = select %v, 1, 0", {x, 1, 1, 1, 1, x, 1, 1, 0, 0});
  check_subgroup_operation("%c = ult %i, 9; %v = vote_all %c; %r = select %v, 1, 0", {x, 1, 1, 1, 1, x, 1, 1, 0, 0});
  check_subgroup_operation("%r = read_first %i", {x, 1, 1, 1, 1, x, 1, 1, 8, 8});
  check_subgroup_operation("%r = read_lane %i, 1", {x, 1, 1, 1, 1, x, 1, 1, 9, 9});
  constexpr uint32_t p = 0xcdcdcdcd;
  check_subgroup_operation("%l = ixor %i, 1; %s = iand %l, 7; %r = shuffle %i, %s", {x, p, 3, 2, p, x, 7, 6, 9, 8});
  check_subgroup_operation("%r = reduce iadd %i cluster=4", {x, 6, 6, 6, 17, x, 17, 17, 17, 17});
  check_subgroup_operation("%r = exclusive_scan imul %i", {x, 1, 1, 2, 6, x, 24, 144, 1, 8});
}

TEST_CASE("each component of a buffer access is checked by itself, at an offset that wraps") {
  Words data = {1, 2, 3};
  check_results("", R"(
    %data = buffer_ptr 0
    %before = isub %i, 1
    %p = ptr_element buffer %data, %before stride=4
    %v:32x2 = load buffer %p
    %a = extract %v; %b = extract %v component=1
    %tens = imul %a, 10; %r = iadd %tens, %b
    store buffer %out, %r
    %last = ptr_offset buffer %data offset=8
    store buffer %last, 8, 9)",
                {1, 12, 23, 30, 0}, {.buffers = {{.bytes = bytes_of(data)}}});
  check_words(data, {1, 2, 8});
}

TEST_CASE("descriptor indices are clamped, and handles name the same buffers") {
  Words first = {1};
  Words third = {3, 4};
  const Dispatch dispatch = {.buffers = {{1, 2, 0, bytes_of(first)}, {1, 2, 2, bytes_of(third)}},
                             .layouts = {{.set = 1, .binding = 2, .table = 1, .offset = 32, .stride = 16, .count = 3}}};
  check_results("", "%p = buffer_ptr %i set=1 binding=2; %r = bytes_left %p; store buffer %out, %r", {4, 0, 8, 8},
                dispatch);
  check_results("", "%o = imul %i, 16; %h = iadd %o, 0x10000020; %r = load_at buffer %h, 0; store buffer %out, %r",
                {1, 0, 3}, dispatch);
}

TEST_CASE("pointers survive selection and memory, and private indices are clamped") {
  check_results("variable @array private size=8; variable @holder private size=8", R"(
    %array = variable_ptr @array; %holder = variable_ptr @holder
    store private %array, 5, 6
    %before = isub %i, 1
    %element = ptr_element private %array, %before stride=4 length=2
    %is_last = ieq %i, 3
    %chosen = select %is_last, %array, %element
    store private %holder, %chosen
    %raw:64 = load private %holder
    %p = ptr_cast private %raw
    %r = load private %p
    store buffer %out, %r)",
                {6, 5, 6, 5});
}

TEST_CASE("device addresses, push constants, atomics and lowered memory work together") {
  Words counter = {0, 40};
  const auto address = reinterpret_cast<uint64_t>(counter.data());
  check_results("shader private_size=4 shared_size=4", R"(
    %address:64 = load_at push_constant 0, 0
    %ticket = atomic_at global add %address, 4, 2
    store_at private 0, 0, %ticket
    store_at shared 0, 0, 42
    atomic_at shared compare_exchange 0, 0, 100, %ticket
    %a = load_at private 0, 0; %b = load_at shared 0, 0; %r = iadd %a, %b
    store buffer %out, %r)",
                {140, 142, 144},
                {.global_memory = {bytes_of(counter)}, .push_constants = std::as_bytes(std::span(&address, 1))});
  check_words(counter, {0, 46});
}

TEST_CASE("inexact operations are rounded from doubles") {
  check_results("", "%f = u2f %i; %r = fexp2 %f; store buffer %out, %r",
                {std::bit_cast<uint32_t>(1.0F), std::bit_cast<uint32_t>(2.0F)});
}

TEST_CASE("built-ins count from the dispatch base, and each invocation has its own inputs and outputs") {
  const auto shader = parse_valid(R"(
    shader workgroup_size=1,2
    variable @id input size=12 system_value=global_invocation_id
    variable @in input size=4
    variable @out output size=4
    %id = variable_ptr @id; %in = variable_ptr @in; %out = variable_ptr @out
    %v:32x3 = load input %id; %y = extract %v component=1
    %a = load input %in; %r = iadd %a, %y
    store output %out, %r)");
  Words inputs = {100, 200, 300, 400};
  Words outputs(4);
  interpret(*shader, {.num_workgroups = {1, 2, 1},
                      .base_workgroup = {0, 5, 0},
                      .io = {{"in", bytes_of(inputs)}, {"out", bytes_of(outputs)}}});
  check_words(outputs, {110, 211, 312, 413});
}

TEST_CASE("the interpreter refuses what has no meaning") {
  const std::pair<const char*, const char*> cases[] = {
      {"loop { repeat }", "more than 1000 instructions"},
      {"function @main { call @main }", "a function recurses"},
      {"store_at private 0, 0, 1", "outside 0 bytes of private memory"},
      {"store global 64, 1", "in no allocation"},
      {"store_at buffer 16, 0, 1", "names no descriptor"},
      {"emit_vertex", "cannot run emit_vertex"},
      {"shader workgroup_size=16; %s = system_value subgroup_id; %c = ieq %s, 0; if %c { barrier } else { barrier }",
       "different barriers"},
  };
  for (const auto& entry : cases) {
    CHECK_THROWS_WITH_AS(interpret(*parse_valid(entry.first), {.step_limit = 1000}), doctest::Contains(entry.second),
                         Error);
  }
}

}  // namespace
}  // namespace scoria::ir

// Built-in variables become system values, and those that a target lacks are derived.
#include <fmt/core.h>

#include "ir/edit.h"
#include "ir/passes/lower/passes.h"
#include "ir/passes/optimize/passes.h"
#include "ir/walk.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

auto lower(SystemValueOptions options = {}) {
  return [options](Shader& shader, Impl& impl) { return lower_system_values(shader, impl, options); };
}

TEST_CASE("a load of a built-in vector becomes the system values of its used components") {
  check_pass(lower(), R"(
    variable @groups input size=12 system_value=num_workgroups
    %p:64 = variable_ptr @groups
    %v:32x3 = load input %p
    %x:32 = extract %v
    %z:32 = extract %v component=2
    store_at buffer 0, 0, %x, %z)",
             R"(
    %x:32 = system_value num_workgroups
    %z:32 = system_value num_workgroups component=2
    store_at buffer 0, 0, %x, %z)");
}

TEST_CASE("a dynamic index into a built-in selects among its components") {
  check_pass(lower(), R"(
    shader workgroup_size=2,3,4
    variable @size input size=12 system_value=workgroup_size
    %i:32 = load_at buffer 0, 0
    %p:64 = variable_ptr @size
    %q:64 = ptr_element input %p, %i stride=4 length=3
    %v:32 = load input %q
    store_at buffer 0, 0, %v)",
             R"(
    shader workgroup_size=2,3,4
    %i:32 = load_at buffer 0, 0
    %offset:32 = ishl %i, 2
    %is_y:1 = ieq %offset, 4
    %y_or_z:32 = select %is_y, 3, 4
    %is_x:1 = ieq %offset, 0
    %v:32 = select %is_x, 2, %y_or_z
    store_at buffer 0, 0, %v)");
}

TEST_CASE("a pointer to a built-in is followed through a variable and a phi") {
  const auto shader = parse_valid(R"(
    variable @groups input size=12 system_value=num_workgroups
    variable @saved private size=8
    %slot:64 = variable_ptr @saved
    %passed:64 = scope ^a {
      %p:64 = variable_ptr @groups
      %y:64 = ptr_offset input %p offset=4
      exit ^a %y
    }
    store private %slot, %passed
    %loaded:64 = load private %slot
    %q:64 = ptr_cast input %loaded
    %z:64 = ptr_offset input %q offset=4
    %v:32 = load input %z
    store_at buffer 0, 0, %v)");
  CHECK(lower_system_values(*shader, get_entrypoint(*shader), {}));
  PassRunner runner;
  optimize(*shader, get_entrypoint(*shader), runner);
  remove_dead_variables(*shader);
  check_shader(*shader, R"(
    %z:32 = system_value num_workgroups component=2
    store_at buffer 0, 0, %z)");
}

TEST_CASE("sizes are constants, and an id along a dimension of size 1 is 0") {
  check_pass(lower(), R"(
    shader workgroup_size=20,1,2 subgroup_size=16
    %a:32 = system_value workgroup_size
    %b:32 = system_value subgroup_size
    %c:32 = system_value num_subgroups
    %d:32 = system_value local_invocation_id component=1
    store_at buffer 0, 0, %a, %b, %c, %d)",
             R"(
    shader workgroup_size=20,1,2 subgroup_size=16
    store_at buffer 0, 0, 20, 16, 3, 0)");
}

TEST_CASE("the global id comes from the workgroup id, with the dispatch base") {
  check_pass(lower({.workgroup_id_has_base = false}), R"(
    shader workgroup_size=1,6,1
    %y:32 = system_value global_invocation_id component=1
    store_at buffer 0, 0, %y)",
             R"(
    shader workgroup_size=1,6,1
    %from_zero:32 = system_value workgroup_id_zero_based component=1
    %base:32 = system_value base_workgroup component=1
    %group:32 = iadd %from_zero, %base
    %first:32 = imul %group, 6
    %local:32 = system_value local_invocation_id component=1
    %y:32 = iadd %first, %local
    store_at buffer 0, 0, %y)");
}

TEST_CASE("the vertex and instance indices come from their bases") {
  check_pass(lower({.vertex_index_has_base = false, .instance_index_has_base = false}), R"(
    %vertex:32 = system_value vertex_index
    %instance:32 = system_value instance_index
    store_at buffer 0, 0, %vertex, %instance)",
             R"(
    %a:32 = system_value vertex_index_zero_based
    %b:32 = system_value base_vertex
    %vertex:32 = iadd %a, %b
    %c:32 = system_value instance_index_zero_based
    %d:32 = system_value base_instance
    %instance:32 = iadd %c, %d
    store_at buffer 0, 0, %vertex, %instance)");
}

// Lowers one system value, and folds it with the components of `native` set to `numbers`.
uint64_t derived(std::string_view settings, std::string_view name, unsigned component, SystemValueOptions options,
                 SystemValue native, std::array<uint32_t, 3> numbers) {
  const auto shader = parse_valid(fmt::format(
      "shader {}\n%v:32 = system_value {} component={}\nstore_at buffer 0, 0, %v", settings, name, component));
  Impl& impl = get_entrypoint(*shader);
  lower_system_values(*shader, impl, options);
  for_each_instr(impl.body, [&](Instr& instr) {
    if (instr.op != Op::system_value) return;
    REQUIRE(instr.system_value() == native);
    replace(instr, shader->constant(32, numbers[instr.get(Imm::component)]));
  });
  simplify(*shader, impl);
  const Instr* result = impl.body.last->prev->operand(2);
  REQUIRE(result->is_constant());
  return result->literal();
}

TEST_CASE("the local id and the local index come from each other") {
  for (uint32_t index = 0; index < 3 * 4 * 5; index += 7) {
    const std::array id = {index % 3, index / 3 % 4, index / 12};
    CHECK(derived("workgroup_size=3,4,5", "local_invocation_index", 0, {.has_local_invocation_index = false},
                  SystemValue::local_invocation_id, id) == index);
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
      CHECK(derived("workgroup_size=3,4,5", "local_invocation_id", dimension, {.has_local_invocation_id = false},
                    SystemValue::local_invocation_index, {index}) == id[dimension]);
    }
  }
}

TEST_CASE("the subgroup masks come from the lane, and stop at the subgroup's size") {
  for (const auto& [size, lane] : {std::pair(8U, 0U), {8, 7}, {32, 31}, {64, 5}, {64, 31}, {64, 32}, {64, 63}}) {
    const uint64_t all = bit_mask(size);
    const std::pair<std::string_view, uint64_t> masks[] = {{"subgroup_eq_mask", uint64_t{1} << lane},
                                                           {"subgroup_lt_mask", bit_mask(lane)},
                                                           {"subgroup_le_mask", bit_mask(lane + 1)},
                                                           {"subgroup_ge_mask", all & ~bit_mask(lane)},
                                                           {"subgroup_gt_mask", all & ~bit_mask(lane + 1)}};
    for (const auto& [name, mask] : masks) {
      for (unsigned word = 0; word < 3; ++word) {
        CHECK(derived(fmt::format("subgroup_size={}", size), name, word, {}, SystemValue::subgroup_invocation,
                      {lane}) == (word < 2 ? static_cast<uint32_t>(mask >> 32 * word) : 0));
      }
    }
  }
}

TEST_CASE("native system values and other inputs stay") {
  check_unchanged(lower({.has_global_invocation_id = true, .has_subgroup_masks = true}), R"(
    shader workgroup_size=8,1,1
    variable @color input size=4
    %p:64 = variable_ptr @color
    %a:32 = load input %p
    %b:32 = system_value global_invocation_id
    %c:32 = system_value subgroup_id
    %d:32 = system_value subgroup_lt_mask
    store_at buffer 0, 0, %a, %b, %c, %d)");
}

}  // namespace
}  // namespace scoria::ir

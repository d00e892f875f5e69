// Loads through descriptors that may be invalid lose their licence to move.
#include "ir/passes/lower/passes.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

bool pin_binding_1(Shader& shader, Impl& impl) {
  const BindingLayout bindings[] = {{.binding = 0, .count = 1}, {.binding = 1, .count = 1, .partially_bound = true}};
  return pin_partially_bound_loads(shader, impl, bindings);
}

TEST_CASE("a load through a partially bound descriptor, or through an unknown one, becomes plain") {
  check_pass(pin_binding_1, R"(
    %p = buffer_ptr 0 binding=1
    %q = ptr_offset buffer %p offset=8
    %x:32 = load buffer read_only %q
    %r = ptr_cast buffer 5:64
    %y:32 = load buffer read_only %r)",
             R"(
    %p = buffer_ptr 0 binding=1
    %q = ptr_offset buffer %p offset=8
    %x:32 = load buffer %q
    %r = ptr_cast buffer 5:64
    %y:32 = load buffer %r)");
}

TEST_CASE("a load through a fully bound descriptor stays read-only") {
  check_unchanged(pin_binding_1, "%p = buffer_ptr 0 binding=0; %x:32 = load buffer read_only %p");
}

}  // namespace
}  // namespace scoria::ir

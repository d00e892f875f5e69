// propagate_invariant, lower_io_to_temporaries and lower_io_to_slots.
#include <string>

#include "ir/passes/io/passes.h"
#include "support/error.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

// `code` holds the result: the pass must put back each `exact`, and add no other.
void check_marks(const std::string& code) {
  const std::string after = R"(
    shader stage=vertex
    variable @position output size=16 invariant
    variable @colour output size=16
    variable @a private size=8
    variable @b private size=8
    %position = variable_ptr @position; %colour = variable_ptr @colour; %a = variable_ptr @a; %b = variable_ptr @b
    %x = load global 0
  )" + code;
  const std::string mark = " exact";
  std::string before = after;
  for (size_t at = before.find(mark); at != std::string::npos; at = before.find(mark)) before.erase(at, mark.size());
  check_pass(propagate_invariant, before, after);
  check_unchanged(propagate_invariant, after);
}

TEST_CASE("invariance spreads through values and addresses, but not to other outputs") {
  check_marks(R"(
    %product = fmul exact %x, %x
    %bits = iand %product, -2
    %sum = fadd exact %bits, 1.0
    %other = fadd %product, 2.0
    %index = f2u exact %x
    %element = ptr_element output %position, %index stride=4 length=4
    store output %element, %sum
    store output %colour, %other)");
}

TEST_CASE("invariance spreads through the variables that are read, outputs too") {
  check_marks(R"(
    %1 = fadd exact %x, 1.0; store private %a, %1
    %2 = fadd %x, 2.0;       store private %b, %2
    %3 = fadd exact %x, 3.0; store output %colour, %3
    %from_a = load private %a; %from_colour = load output %colour
    store output %position, %from_a, %from_colour)");
}

TEST_CASE("invariance takes a pointer of unknown origin to reach any variable") {
  check_marks(R"(
    %c = flt exact %x, 0.0; %p = select %c, %a, %b
    %1 = fadd exact %x, 1.0; store private %p, %1
    %2 = fadd %x, 2.0;       store private %b, %2
    %v = load private %a; store output %position, %v)");
  check_marks(R"(
    %c = flt exact %x, 0.0; %p = select %c, %a, %b
    %2 = fadd exact %x, 2.0; store private %b, %2
    %v = load private %p; store output %position, %v)");
}

TEST_CASE("invariance spreads to the conditions that choose a value or skip a store") {
  check_marks(R"(
    %returns = flt exact %x, 0.0; if %returns { return }
    %chooses = flt exact %x, 1.0
    %v, %unrelated = if %chooses { %other = fadd %x, 1.0; exit 1.0, %other } else { exit 2.0, 0 }
    %colours = flt %x, 2.0; if %colours { store output %colour, %unrelated }
    scope ^skip {
      %skips = flt exact %x, 3.0; if %skips { exit ^skip }
      store output %position, %v
    })");
}

TEST_CASE("invariance spreads round a loop and to its exit tests") {
  check_marks(R"(
    %start = fneg exact %x; %other = fabs %x
    %v = loop ^l (%sum = %start, %count = 0.0, %unrelated = %other) {
      %done = fge exact %count, 4.0; if %done { exit ^l %sum }
      %1 = fmul exact %sum, 2.0; %2 = fadd exact %count, 1.0; %3 = fadd %unrelated, 1.0
      repeat %1, %2, %3
    }
    store output %position, %v)");
}

TEST_CASE("a shader with no invariant output keeps its float rules") {
  check_unchanged(propagate_invariant,
                  "variable @o output size=4; %o = variable_ptr @o; %v = fadd 1.0, 2.0; store output %o, %v");
}

bool lower_outputs(Shader& shader, Impl& impl) { return lower_io_to_temporaries(shader, impl, {.outputs = true}); }
bool lower_inputs(Shader& shader, Impl& impl) { return lower_io_to_temporaries(shader, impl, {.inputs = true}); }

TEST_CASE("outputs are written once before each return, and only where the code wrote them") {
  const std::string variables = R"(
    shader stage=fragment
    variable @in input size=4
    variable @colour output size=16
    variable @depth output size=4
  )";
  check_pass(lower_outputs, variables + R"(
    %in = variable_ptr @in; %colour = variable_ptr @colour; %depth = variable_ptr @depth
    %green = ptr_offset output %colour offset=4
    store output %green, 1, 2
    %c:1 = load input %in
    if %c { return }
    %z = load output %depth
    store output %green, %z)",
             variables + R"(
    variable @colour.temporary private size=16
    variable @depth.temporary private size=4
    %in = variable_ptr @in; %colour = variable_ptr @colour.temporary; %depth = variable_ptr @depth.temporary
    %green = ptr_offset private %colour offset=4
    store private %green, 1, 2
    %c:1 = load input %in
    if %c {
      %0 = variable_ptr @colour.temporary; %1 = ptr_offset private %0 offset=4
      %2:32x2 = load private %1; %3 = extract %2; %4 = extract %2 component=1
      %5 = variable_ptr @colour; %6 = ptr_offset output %5 offset=4
      store output %6, %3, %4
      return
    }
    %z = load private %depth
    store private %green, %z
    %10 = variable_ptr @colour.temporary; %11 = ptr_offset private %10 offset=4
    %12:32x2 = load private %11; %13 = extract %12; %14 = extract %12 component=1
    %15 = variable_ptr @colour; %16 = ptr_offset output %15 offset=4
    store output %16, %13, %14)");
}

TEST_CASE("a geometry shader's outputs are copied before each emit instead") {
  const std::string variables = "shader stage=geometry; variable @o output size=2 scalar_bits=16;";
  check_pass(lower_outputs, variables + "%o = variable_ptr @o; store output %o, 1:16; emit_vertex; emit_vertex",
             variables + R"(
    variable @o.temporary private size=2
    %o = variable_ptr @o.temporary; store private %o, 1:16
    %from = variable_ptr @o.temporary; %1:16 = load private %from; %to = variable_ptr @o; store output %to, %1
    emit_vertex
    %2:16 = load private %from; store output %to, %2
    emit_vertex)");
}

TEST_CASE("a store at an unknown place copies all of the output") {
  const auto check_whole_copy = [](const std::string& before, const std::string& after) {
    const std::string variables = "variable @o output size=20;";
    check_pass(lower_outputs, variables + "%i = load global 0; %o = variable_ptr @o;" + before + "; store output %p, 1",
               variables +
                   "variable @o.temporary private size=20; %i = load global 0; %o = variable_ptr @o.temporary;" +
                   after + R"(
      store private %p, 1
      %from = variable_ptr @o.temporary; %v:32x4 = load private %from
      %0 = extract %v; %1 = extract %v component=1; %2 = extract %v component=2; %3 = extract %v component=3
      %to = variable_ptr @o; store output %to, %0, %1, %2, %3
      %from_last = ptr_offset private %from offset=16; %4 = load private %from_last
      %to_last = ptr_offset output %to offset=16; store output %to_last, %4)");
  };
  check_whole_copy("%p = ptr_element output %o, %i stride=4", "%p = ptr_element private %o, %i stride=4");
  check_whole_copy("%p:64 = scope { exit %o }", "%p:64 = scope { exit %o }");
}

TEST_CASE("inputs are copied at entry, but interpolation goes to the real one") {
  const std::string variables = "shader stage=fragment; variable @in input size=8; variable @unused input size=4;";
  check_pass(lower_inputs, variables + R"(
    %in = variable_ptr @in; %y = ptr_offset input %in offset=4
    %a = load input read_only %y
    %b = interpolate_at %y, 0, 0)",
             variables + R"(
    variable @in.temporary private size=8
    %from = variable_ptr @in; %v:32x2 = load input read_only %from; %0 = extract %v; %1 = extract %v component=1
    %to = variable_ptr @in.temporary; store private %to, %0, %1
    %in = variable_ptr @in.temporary; %y = ptr_offset private %in offset=4
    %a = load private %y
    %real = variable_ptr @in; %real_y = ptr_offset input %real offset=4
    %b = interpolate_at %real_y, 0, 0)");

  const auto shader =
      parse_valid(variables + "%in = variable_ptr @in; %p:64 = scope { exit %in }; interpolate_at %p, 0, 0");
  CHECK_THROWS_AS(lower_inputs(*shader, get_entrypoint(*shader)), Error);
}

TEST_CASE("tessellation control shaders, unused outputs and the spaces not chosen get no temporaries") {
  const std::string stores = "variable @o output size=4; %o = variable_ptr @o; store output %o, 1";
  check_unchanged(lower_outputs, "shader stage=tessellation_control;" + stores);
  check_unchanged(lower_inputs, stores);
  check_unchanged(lower_outputs, "variable @o output size=4; variable @i input size=4; %i = variable_ptr @i");
}

TEST_CASE("a row runs on into the next slot, and of two stores to a word the later stands") {
  check_pass(lower_io_to_slots, R"(shader stage=vertex
    variable @in input size=24 location=2
    variable @a output size=4 location=1 component=3
    variable @b output size=4 location=1 component=3 scalar_type=signed
    %in = variable_ptr @in; %p = ptr_offset input %in offset=12
    %v:32x3 = load input %p; %x = extract %v; %z = extract %v component=2
    %a = variable_ptr @a; store output %a, %x
    %b = variable_ptr @b; store output %b, %z)",
             R"(shader stage=vertex
    %x = load_input slot=2 component=3; %z = load_input slot=3 component=1
    store_output %z slot=1 component=3 flags=integer)");
}

TEST_CASE("lower_io_to_slots refuses outputs that have no temporaries") {
  const auto shader =
      parse_valid("shader stage=vertex; variable @o output size=4; %p = variable_ptr @o; load output %p");
  CHECK_THROWS_WITH_AS(lower_io_to_slots(*shader, get_entrypoint(*shader)), doctest::Contains("reads an output"),
                       Error);
}

}  // namespace
}  // namespace scoria::ir

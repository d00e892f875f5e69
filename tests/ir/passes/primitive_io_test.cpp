// The inputs and outputs of tessellation and geometry shaders, and captured ones: into slots, and linked.
#include <string>

#include "ir/passes/io/passes.h"
#include "ir/passes/io/slot_passes.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "ir/validate.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

std::string control(const std::string& code) { return "shader stage=tessellation_control\n" + code; }
std::string evaluation(const std::string& code) { return "shader stage=tessellation_evaluation\n" + code; }

TEST_CASE("the modes of these stages and their captures round-trip, and are validated") {
  const std::string text =
      "shader stage=geometry invocations=2 input_corners=6 output_corners=1 output_vertices=200 domain=quads "
      "spacing=fractional_odd winding=clockwise point_mode\n"
      "variable @in input size=48 location=position vertex_size=16\n"
      "capture slot=layer component=1 buffer=2 offset=8 stride=16 stream=3\n"
      "end_primitive index=3\n";
  CHECK(print_shader(*parse_valid(text)) == text);
  CHECK_THROWS_WITH(validate(*parse_shader("emit_vertex index=4")), doctest::Contains("its stream does not exist"));
  CHECK_THROWS_WITH(validate(*parse_shader("capture offset=16 stride=16")), doctest::Contains("a capture is outside"));
}

TEST_CASE("an index among vertices stays a value, and one inside a vertex selects") {
  check_pass(lower_io_to_slots, evaluation(R"(
    variable @in input size=24 location=2 row_scalars=1 vertex_size=8
    %i = load global 0; %in = variable_ptr @in
    %third = ptr_offset input %in offset=20; %a = load input %third
    %vertex = ptr_element input %in, %i stride=8 length=3
    %element = ptr_element input %vertex, %i stride=4 length=2; %b = load input %element
    store global 0, %a, %b)"),
             evaluation(R"(
    %i = load global 0; %a = load_vertex_input 2 slot=3
    %last = load_vertex_input %i slot=3; %first = load_vertex_input %i slot=2
    %is_first = ieq %i, 0; %b = select %is_first, %first, %last
    store global 0, %a, %b)"));
}

TEST_CASE("a control shader stores only the element that an index names, and marks what it reads back") {
  check_pass(lower_io_to_slots, control(R"(
    variable @own output size=8
    variable @each output size=12 vertex_size=4
    %i = load global 0; %own = variable_ptr @own; %each = variable_ptr @each
    %mine = ptr_element output %each, %i stride=4 length=3
    store output %mine, 1; %x = load output %each; store output %mine, 2
    %element = ptr_element output %own, %i stride=4 length=2; store output %element, %x)"),
             control(R"(
    %i = load global 0
    store_vertex_output 1, %i slot=0 flags=read_back
    %x = load_vertex_output 0 slot=0
    store_vertex_output 2, %i slot=0 flags=read_back
    %is_first = ieq %i, 0; if %is_first { store_output %x slot=0 }
    %is_second = ieq %i, 1; if %is_second { store_output %x slot=0 component=1 })"));
}

TEST_CASE("a patch's own slots are linked apart from those of its vertices") {
  const std::string read = "store_vertex_output 1, 0 slot=0; store_output 2 slot=1;";
  const std::string written = control(read + R"(
    store_output 3 slot=0; store_vertex_output 4, 0 slot=position
    store_output 5 slot=tessellation_inner; store_vertex_output 6, 0 slot=2 flags=read_back)");
  const std::string reads = "%a = load_vertex_input 1 slot=0; %b = load_input slot=1;";
  const auto consumer = parse_valid(evaluation(reads));
  const std::string trimmed = control(read + R"(
    store_output 5 slot=tessellation_inner flags=not_varying
    store_vertex_output 6, 0 slot=2 flags=not_varying,read_back)");
  check_pass([&](Shader& shader, Impl& impl) { return remove_unread_outputs(shader, impl, consumer.get()); }, written,
             trimmed);

  const auto producer = parse_valid(trimmed);
  check_pass([&](Shader& shader, Impl& impl) { return fold_outputs_into_inputs(shader, impl, *producer); },
             evaluation(reads + "%c = load_input slot=0; store global 0, %a, %b, %c"),
             evaluation(reads + "store global 0, %a, %b, 0"));
  const PassedSlots passed = find_passed_slots(producer.get(), consumer.get());
  CHECK(passed.vertex == 0b101);
  CHECK(passed.patch == (0b10 | slot_bit(Slot::tessellation_inner)));
}

TEST_CASE("only the stores of captured words are marked") {
  const std::string start = "shader stage=vertex; capture slot=1 component=2 stride=4; store_output 1 slot=1;";
  const std::string marked = start + "store_output 2 slot=1 component=2 flags=captured";
  check_pass(mark_captured_outputs, start + "store_output 2 slot=1 component=2", marked);
  check_unchanged(mark_captured_outputs, marked);
}

}  // namespace
}  // namespace scoria::ir

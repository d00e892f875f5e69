// The printer and the parser.
#include <string>

#include "ir/limits.h"
#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "support/error.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

std::string reprint(std::string_view text) { return print_shader(*parse_valid(text)); }

void check_round_trip(const std::string& text) { CHECK(reprint(text) == text); }

TEST_CASE("declarations, functions, names and locations round-trip") {
  check_round_trip(R"(shader stage=vertex workgroup_size=8,4,1 subgroup_size=32 uses_barrier source_name="a \22b\22"
file "dir\5cshader.vert"
variable @position output size=16 alignment=16 location=2 invariant
variable @index input size=4 system_value=vertex_index
variable @"two words" private size=8
variable @index#1 shared size=4 aliased
variable @"" private size=4
entry function @start() {
  %0:64 = variable_ptr @"two words"
  %1:64 = variable_ptr @index#1
  call @helper %0, 7:16 at 0:12:3
}
function @helper(%0:64, %1:16) {
  %2:16 = fmul exact %1, 0.5 at 0:4:1
  store private %0, %2, 3
  return at 0:5:1
}
)");
}

TEST_CASE("control flow round-trips") {
  check_round_trip(R"(%0:32 = system_value local_invocation_id component=1
%1:32, %2:64 = loop ^a (%3:32 = 0, %4:64 = -1) {
  %5:1 = uge %3, %0
  if %5 {
    exit ^a %3, 5
  }
  scope ^b {
    %6:32 = if true ^c {
      exit ^b
    } else {
      exit ^c 9
    }
    if false {
    } else {
      return
    }
  }
  repeat ^a 1, %4
}
)");
}

TEST_CASE("immediates and literals round-trip") {
  check_round_trip(R"(%0:64 = buffer_ptr 0 set=1 binding=2
%1:64 = ptr_element buffer %0, -3:64 stride=16 length=4
%2:32x4 = load buffer read_only %1
%3:32 = extract %2 component=3
%4:32 = atomic buffer compare_exchange %1, %3, 0x80000000
%5:32 = reduce umax %4 cluster=4
%6:32 = ffma 1e-45, -0.0, 0x7fc00001
%7:64 = fadd 0.1, -inf
%8:1 = flt 65504.0:16, 6.1035156e-05
%9:32 = fmul 7.038531e-26, 1e+30
store_at global volatile 4096, 0, 1:8, -2
)");
}

TEST_CASE("inputs, outputs and image operations round-trip") {
  check_round_trip(R"(shader stage=fragment early_fragment_tests clip_distances=2 inputs_read=0,31,clip_distance_0
variable @uv input size=16 location=3 component=2 row_scalars=2 interpolation=linear sample_place=centroid
variable @mask output size=4 location=sample_mask scalar_type=signed
%0:32 = load_interpolated linear 0.5, 0.5 slot=3 component=2
%1:32 = load_input slot=0
%2:32 = derivative fine_y %0
%3:32 = descriptor %1 set=1 binding=2
%4:32x4 = image_read sample_level arrayed compares has_offset %3, %3, %0, %2, 1.0, 0.25, 0.0, -1, 1
%5:32x4 = image_read gather dimension=cube gathered_component=2 texel_type=signed narrow_texels %3, %3, %0, %0, %0
%6:32 = image_atomic atomic dimension=buffer texel_type=unsigned compare_exchange %3, 0, 7, 1, 2
image_write store multisampled %3, 0, 1, 2, 3, %0, %0, %0, %0
store_output %6 slot=sample_mask flags=integer,not_varying
)");
}

TEST_CASE("a hand-written text may name values, and leave out widths, labels and terminators") {
  const std::string text =
      "\xef\xbb\xbf// A comment.\r\n\r\n"
      "shader workgroup_size=64  \r\n"
      "%id = system_value local_invocation_index; %wide:64 = u2u %id\r\n"
      "%sum = iadd 1, %wide // Another.\r\n"
      "%small = ult %sum, 0x10\r\n"
      "%pick = if %small { exit 1.0 }\r\n else { exit %id }\r\n";
  CHECK(reprint(text) == R"(shader workgroup_size=64,1,1
%0:32 = system_value local_invocation_index
%1:64 = u2u %0
%2:64 = iadd 1, %1
%3:1 = ult %2, 16
%4:32 = if %3 ^a {
  exit ^a 0x3f800000
} else {
  exit ^a %0
}
)");
}

TEST_CASE("bare instructions after functions are the entry point") {
  CHECK(reprint("function @f {}\ncall @f") == "function @f() {\n}\nentry function @main() {\n  call @f\n}\n");
  CHECK(reprint("").empty());
}

TEST_CASE("a parse error gives the line and the cause") {
  const std::pair<const char*, const char*> cases[] = {
      {"\n\n%a = frobnicate 1", "line 3: expected an operation, but found 'frobnicate'"},
      {"%a = iadd %b, 1", "line 1: %b is not defined"},
      {"%a = ineg 1\n%a = ineg 2", "line 2: %a is defined twice"},
      {"%a = iadd 1", "line 1: iadd takes 2 operands, not 1"},
      {"%a:8 = ineg 256", "line 1: 256 does not fit in 8 bits"},
      {"%a:8 = ineg 1.5", "line 1: '1.5' is not a 8-bit float"},
      {"%a:7 = ineg 1", "line 1: '7' is not a width: use 1, 8, 16, 32 or 64, and at most x4"},
      {"%a = fneg 1", "line 1: fneg reads floats: write 1.0, or the bits in hexadecimal"},
      {"%a = load 0", "line 1: expected the space of load, but found the end of the text"},
      {"%a = barrier", "line 1: barrier does not give 1 values"},
      {"%a = phi", "line 1: a phi is not written as an instruction"},
      {"scope { exit ^out }", "line 1: the jump is not inside a construct ^out"},
      {"loop {\n}", "line 2: a loop's body must end in repeat, exit or return"},
      {"%a = if true { exit 1 }", "line 1: a block must end in an exit that gives the results"},
      {"scope {\n", "line 2: expected '}', but found the end of the text"},
      {"}", "line 1: expected an instruction, but found '}'"},
      {"file \"a\n", "line 1: a string has no closing quote"},
      {"shader colour=3", "line 1: expected a setting of the shader, but found 'colour'"},
      {"%p = variable_ptr @x", "line 1: @x is not defined"},
      {"function @f {}\nfunction @f {}", "line 2: @f is defined twice"},
  };
  for (const auto& entry : cases) CHECK_THROWS_WITH_AS(parse_shader(entry.first), entry.second, Error);
}

TEST_CASE("the parser refuses nesting past the limit") {
  const auto nested = [](size_t depth) {
    std::string text;
    for (size_t i = 0; i < depth; ++i) text += "scope {";
    return text.append(depth, '}');
  };
  CHECK_NOTHROW(parse_valid(nested(limits::nesting_depth)));
  CHECK_THROWS_WITH(parse_shader(nested(100'000)), "line 1: constructs nest more than 256 deep");
}

}  // namespace
}  // namespace scoria::ir

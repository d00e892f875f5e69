// Uniformity, and the two analyses of integers that back ends use with it.
#include "ir/analysis/uniformity.h"

#include <fmt/core.h>

#include <ostream>

#include "ir/analysis/likely_strides.h"
#include "ir/analysis/upper_bounds.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

// Two registers of eight lanes. The text must define %result.
struct Analysed {
  explicit Analysed(std::string_view text)
      : shader(parse_valid(fmt::format(R"(
          %lane:32 = system_value lane_index
          %uniform:32 = system_value workgroup_id
          %varying:32 = system_value local_invocation_id
          %aligned = ishl %uniform, 4
          %index = iadd %aligned, %lane
          %same:1 = ult %uniform, 5
          %differs:1 = ult %varying, 5
          {}
          store_at shared 0, 0, %result)",
                                       text))) {}

  std::unique_ptr<Shader> shader;
  const Impl& impl = get_entrypoint(*shader);
  const Instr& result = *impl.body.last->prev->operand(2);
  Uniformity uniformity{*shader, impl, {8, 2}};
};

std::string shape_of(std::string_view text) {
  const Analysed analysed(text);
  const Shape shape = analysed.uniformity.shape(analysed.result);
  if (shape.is_uniform() || shape.is_varying()) return shape.is_uniform() ? "uniform" : "varying";
  const auto lane_stride = static_cast<int32_t>(shape.lane_stride);
  if (shape.kind == Shape::Kind::register_affine) return fmt::format("{} by lane, any by register", lane_stride);
  return fmt::format("{} by lane, {} by register", lane_stride, static_cast<int32_t>(shape.register_stride));
}

TEST_CASE("linear arithmetic keeps a value affine") {
  CHECK(shape_of("%result = imul %index, 12") == "12 by lane, 96 by register");
  CHECK(shape_of("%result = isub %uniform, %index") == "-1 by lane, -8 by register");
  CHECK(shape_of("%result = isub %index, %lane") == "uniform");
  CHECK(shape_of("%result = imul %index, %uniform") == "varying");
  CHECK(shape_of("%result = select %same, %index, %lane") == "1 by lane, 8 by register");
  CHECK(shape_of("%result = select %differs, %index, %lane") == "varying");
}

TEST_CASE("the bits of an aligned counter can be taken apart") {
  CHECK(shape_of("%result = iand %index, 7") == "1 by lane, 0 by register");
  CHECK(shape_of("%result = ushr %index, 3") == "0 by lane, 1 by register");
  CHECK(shape_of("%result = ushr %index, 4") == "uniform");
  CHECK(shape_of("%row = ushr %index, 3; %result = imul %row, %uniform") == "0 by lane, any by register");
  CHECK(shape_of("%result = iand %index, 3") == "varying");
  CHECK(shape_of("%unaligned = iadd %index, 1; %result = iand %unaligned, 15") == "varying");
}

TEST_CASE("a phi varies if its lanes can arrive by different ways") {
  CHECK(shape_of("%result = if %same { exit 1 } else { exit 2 }") == "uniform");
  CHECK(shape_of("%result = if %differs { exit 1 } else { exit 2 }") == "varying");
  CHECK(shape_of("%result = scope ^s { if %same { if %differs { exit ^s 1 } }; exit 2 }") == "varying");
}

TEST_CASE("a counter is uniform inside a divergent loop, and varies once it leaves") {
  const auto loop = [](std::string_view limit) {
    return fmt::format(
        "%result = loop ^l (%i = 0) {{ %done = uge %i, {}; if %done {{ exit ^l %i }}; %next = iadd %i, 1; repeat %next "
        "}}",
        limit);
  };
  CHECK(shape_of(loop("%uniform")) == "uniform");
  const Analysed divergent(loop("%varying"));
  CHECK(divergent.uniformity.shape(divergent.result).is_varying());
  CHECK(divergent.uniformity.is_uniform(*static_cast<const Phi&>(divergent.result).construct->header_phis[0]));
}

TEST_CASE("a value that varies only from the second iteration makes the loop divergent") {
  CHECK(shape_of(R"(%result = loop ^l (%late = 0, %early = 0) {
                      %done = ieq %late, 9
                      if %done { exit ^l 1 }
                      repeat %early, %varying
                    })") == "varying");
}

TEST_CASE("a construct that lanes escape from loses lanes, but need not diverge") {
  const Analysed analysed("%result = scope ^outer { scope { if %differs { exit ^outer 1 } }; exit 2 }");
  const Construct& outer = *static_cast<const Phi&>(analysed.result).construct;
  const Construct& inner = *outer.body().first->as_construct();
  CHECK(analysed.uniformity.loses_lanes(inner));
  CHECK_FALSE(analysed.uniformity.is_divergent(inner));
  CHECK_FALSE(analysed.uniformity.loses_lanes(outer));
  CHECK(analysed.uniformity.is_divergent(outer));
}

TEST_CASE("an upper bound follows arithmetic, and is lost where that may wrap") {
  const auto bound = [](std::string_view text) {
    const Analysed analysed(text);
    return UpperBounds(*analysed.shader, analysed.impl, 16)[analysed.result];
  };
  CHECK(bound("%byte = iand %uniform, 255; %word = ishl %byte, 2; %result = iadd %word, %lane") == 1035);
  CHECK(bound("%result = ushr %uniform, 28") == 15);
  CHECK(bound("%result = iadd %varying, 3") == 3);  // The workgroup has one invocation.
  CHECK(bound("%result = ior %lane, 16") == 31);
  CHECK(bound("%result = iadd %lane, -1") == UINT32_MAX);
  CHECK(bound("%result = ishl %lane, 30") == UINT32_MAX);
}

TEST_CASE("clamped and wrapped indices have a likely stride, and scrambled ones have none") {
  const auto stride = [](std::string_view text) {
    const Analysed analysed(text);
    return LikelyStrides(*analysed.shader, analysed.impl, analysed.uniformity)[analysed.result].value_or(-999);
  };
  CHECK(stride("%clamped = umin %index, %uniform; %result = ishl %clamped, 2") == 4);
  CHECK(stride("%row = udiv %index, %uniform; %start = imul %row, %uniform; %result = isub %index, %start") == 1);
  CHECK(stride("%result = imul %index, %index") == -999);
  CHECK(stride("%result = umin %varying, 7") == -999);
}

}  // namespace
}  // namespace scoria::ir

// One sample becomes one for each plane. The driver's tests check the arithmetic.
#include "ir/passes/lower/ycbcr.h"

#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

// The second element of binding 1 has red in its third plane, and no alpha.
bool lower(Shader& shader, Impl& impl) {
  const YcbcrConversion planar = {.sources = {{{2, 0}, {0, 0}, {0, 0}, {0, ChannelSource::one}}}, .plane_stride = 16};
  const BindingLayout bindings[] = {{.binding = 0, .count = 1},
                                    {.binding = 1, .count = 2, .conversions = {{}, planar}}};
  return lower_ycbcr(shader, impl, bindings);
}

TEST_CASE("a converted sample reads each plane through the descriptor that follows") {
  check_pass(lower, R"(
    %h = descriptor 1 binding=1
    %t:32x4 = image_read sample_level %h, %h, 0.5, 0.25, 0.0
    %r = extract %t
    %a = extract %t component=3
    %sum = fadd %r, %a)",
             R"(
    %h = descriptor 1 binding=1
    %third = iadd %h, 32
    %chroma:32x4 = image_read sample_level %third, %third, 0.5, 0.25, 0.0
    %r = extract %chroma
    %luma:32x4 = image_read sample_level %h, %h, 0.5, 0.25, 0.0
    %g = extract %luma
    %sum = fadd %r, 1.0)");
}

TEST_CASE("queries, and samples with no conversion, stay as they are") {
  check_unchanged(lower, R"(
    %converted = descriptor 1 binding=1
    %size:32x4 = image_read query_size %converted, 0, 0
    %element = descriptor 0 binding=1
    %t:32x4 = image_read sample_level %element, %element, 0.5, 0.25, 0.0
    %other = descriptor 0 binding=0
    %u:32x4 = image_read sample_level %other, %other, 0.5, 0.25, 0.0)");
}

}  // namespace
}  // namespace scoria::ir

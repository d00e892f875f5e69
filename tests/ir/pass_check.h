// Tests a pass as text in and text out. Names, spacing and comments in the texts do not matter.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <memory>
#include <string_view>

#include "ir/ir.h"

namespace scoria::ir {

// A pass over the shader, or over its entry point's impl.
class PassUnderTest {
 public:
  template <typename Pass>
  PassUnderTest(Pass pass) {  // NOLINT(performance-unnecessary-value-param): a function must decay to a pointer.
    if constexpr (std::is_invocable_v<Pass, Shader&>) {
      run = pass;
    } else {
      run = [pass](Shader& shader) { return pass(shader, shader.functions[shader.entry_point].impl); };
    }
  }

  std::function<bool(Shader&)> run;
};

std::unique_ptr<Shader> parse_valid(std::string_view text);
// That the shader is valid, and prints as `expected` does.
void check_shader(const Shader& shader, std::string_view expected);

// That the pass turns `before` into `after`, and claims progress.
void check_pass(const PassUnderTest& pass, std::string_view before, std::string_view after);
// That the pass leaves the text alone, and claims no progress.
void check_unchanged(const PassUnderTest& pass, std::string_view text);

}  // namespace scoria::ir

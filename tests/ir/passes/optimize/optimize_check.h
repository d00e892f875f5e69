// Shortens the optimiser's tests: their texts share a few unknown values and a place to store results.
#pragma once

#include <string>

#include "ir/passes/optimize/passes.h"
#include "ir/text/print.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {

// Defines the 32-bit %x, %y and %z, the booleans %p and %q, and the buffer pointer %out before `text`.
inline std::string with_inputs(std::string_view text) {
  return std::string(R"(
    %x = system_value global_invocation_id component=0
    %y = system_value global_invocation_id component=1
    %z = system_value global_invocation_id component=2
    %p = flt %x, %y
    %q = flt %y, %z
    %out = buffer_ptr 0
  )")
      .append(text);
}

inline void check_rewrite(const PassUnderTest& pass, std::string_view before, std::string_view after) {
  check_pass(pass, with_inputs(before), with_inputs(after));
}

inline void check_kept(const PassUnderTest& pass, std::string_view text) { check_unchanged(pass, with_inputs(text)); }

// As check_rewrite, but it ignores the dead code of both texts.
inline void check_live_rewrite(const PassUnderTest& pass, std::string_view before, std::string_view after) {
  const auto shader = parse_valid(with_inputs(before));
  const auto expected = parse_valid(with_inputs(after));
  CHECK(pass.run(*shader));
  remove_dead_code(*shader, get_entrypoint(*shader));
  remove_dead_code(*expected, get_entrypoint(*expected));
  check_shader(*shader, print_shader(*expected));
}

}  // namespace scoria::ir

// lower_returns, inline_functions and remove_dead_variables.
#include <fmt/core.h>

#include <optional>

#include "ir/limits.h"
#include "support/error.h"
#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

std::optional<ErrorKind> refusal_of(const std::string& text) {
  const auto shader = parse_valid(text);
  const uint32_t ids = shader->id_count();
  try {
    inline_functions(*shader);
  } catch (const Error& error) {
    CHECK(shader->id_count() == ids);
    return error.kind();
  }
  return std::nullopt;
}

// Functions @f0 to @fN, each with a body that calls the one before it as @f{0}.
std::string call_chain(uint32_t length, std::string_view body) {
  std::string text = "function @f0 { barrier }\n";
  for (uint32_t i = 0; i < length; ++i) {
    text += fmt::format("function @f{} {{ {} }}\n", i + 1, fmt::format(fmt::runtime(body), i));
  }
  return text + fmt::format("call @f{}", length);
}

TEST_CASE("an early return becomes an exit from a scope round the body") {
  check_pass(lower_returns, "%p = elect; loop ^l { if %p { return }; repeat ^l }; barrier",
             "scope ^s { %p = elect; loop ^l { if %p { exit ^s }; repeat ^l }; barrier }");
  check_unchanged(lower_returns, "%p = elect; if %p { barrier }");
}

TEST_CASE("each call gets its own copy of the callee, with its arguments") {
  check_pass(inline_functions, R"(
    function @count(%to:64, %n:32) {
      %total = loop ^l (%i = 0) {
        %done = uge %i, %n
        if %done { exit ^l %i }
        %next = iadd %i, 1
        repeat ^l %next
      }
      store buffer %to, %total
    }
    function @unused { barrier }
    %out = buffer_ptr 0
    call @count %out, 3
    call @count %out, 5
  )",
             R"(
    %out = buffer_ptr 0
    %a = loop ^l (%i = 0) { %d = uge %i, 3; if %d { exit ^l %i }; %n = iadd %i, 1; repeat ^l %n }
    store buffer %out, %a
    %b = loop ^m (%j = 0) { %e = uge %j, 5; if %e { exit ^m %j }; %o = iadd %j, 1; repeat ^m %o }
    store buffer %out, %b
  )");
  check_unchanged(inline_functions, "barrier");
}

TEST_CASE("calls inside callees are inlined, and keep their float rules") {
  check_pass(inline_functions, R"(
    function @inner(%a:32) { %b = fsin exact %a }
    function @outer(%a:32) { %p = elect; if %p { call @inner %a } }
    call @outer 1
    call @inner 2
    call @outer 3
  )",
             R"(
    %p = elect; if %p { %a = fsin exact 0x1 }
    %b = fsin exact 0x2
    %q = elect; if %q { %c = fsin exact 0x3 }
  )");
}

TEST_CASE("a long chain of calls needs no deep stack") {
  check_pass(inline_functions, call_chain(5000, "call @f{0}"), "barrier");
}

TEST_CASE("inlining refuses before it starts") {
  CHECK(refusal_of(call_chain(80, "call @f{0}; call @f{0}")) == ErrorKind::over_limit);
  CHECK(refusal_of(call_chain(limits::nesting_depth + 1, "scope {{ call @f{0} }}")) == ErrorKind::over_limit);
  CHECK(refusal_of(call_chain(limits::nesting_depth, "scope {{ call @f{0} }}")) == std::nullopt);
  CHECK(refusal_of("function @f { call @f }\ncall @f") == ErrorKind::invalid_input);
}

TEST_CASE("variables that nothing names are removed, but for outputs") {
  const std::string kept = "variable @used shared size=4\nvariable @result output size=4\n%p = variable_ptr @used";
  check_pass(remove_dead_variables, "variable @unused private size=4\n" + kept, kept);
  check_unchanged(remove_dead_variables, kept);
}

}  // namespace
}  // namespace scoria::ir

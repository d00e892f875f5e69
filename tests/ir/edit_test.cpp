// Finding the entry point, and redirecting uses.
#include "ir/edit.h"

#include <string>
#include <utility>

#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

// The one instruction that has the constant `tag` as an operand.
Instr& tagged(Shader& shader, uint64_t tag) { return *shader.constant(32, tag)->first_use->user(); }

// In `text`, each %use is %old before `rewrite` and %new after it.
template <typename Rewrite>
void check_rewrite(const std::string& text, Rewrite rewrite) {
  const auto with = [&](const std::string& name) {
    std::string result = text;
    for (size_t at = result.find("%use"); at != std::string::npos; at = result.find("%use"))
      result.replace(at, 4, name);
    return result;
  };
  const auto shader = parse_valid(with("%old"));
  rewrite(*shader);
  check_shader(*shader, with("%new"));
}

void rewrite_after_replacement(Shader& shader) {
  Instr& replacement = tagged(shader, 100);
  rewrite_uses_after(*replacement.operand(0), &replacement);
}

TEST_CASE("get_entrypoint gives the impl of the one function that is left") {
  const auto shader = parse_valid("function @helper {}; entry function @start { barrier }");
  shader->functions[0].removed = true;
  CHECK(&get_entrypoint(*shader) == &shader->functions[1].impl);
  CHECK(get_entrypoint(std::as_const(*shader)).body.first->op == Op::barrier);
}

TEST_CASE("rewrite_uses_after keeps the uses up to the replacement, so that it may be computed from the old value") {
  check_rewrite(R"(
    %old = load global 0
    %before = ineg %old
    if true { store global 0, %old }
    %new = iadd %old, 100
    %after = iadd %use, %use
    if true { store global 0, %use } else { scope { store global 8, %use } })",
                rewrite_after_replacement);
}

TEST_CASE("rewrite_uses_after redirects branch conditions and exits") {
  check_rewrite(R"(
    %r:1 = scope {
      %old:1 = load global 0
      if %old { barrier }
      %new = shuffle %old, 100
      if %use { barrier }
      exit %use
    })",
                rewrite_after_replacement);
}

TEST_CASE("rewrite_uses_after redirects a back edge, even from a header phi to itself") {
  check_rewrite("loop (%i = 0) { %old = ineg %i; %new = iadd %old, 100; repeat %use }", rewrite_after_replacement);
  check_rewrite("loop (%old = 0) { %a = ineg %old; %new = iadd %old, 100; repeat %use }", rewrite_after_replacement);
}

TEST_CASE("rewrite_uses_after takes a construct's phi as the old value or as the replacement") {
  check_rewrite("%old = scope { exit 1 }; %a = ineg %old; %new = iadd %old, 100; %b = ineg %use",
                rewrite_after_replacement);
  check_rewrite("%old = ineg 100; %new = scope { exit %old }; %a = ineg %use", [](Shader& shader) {
    Instr& old = tagged(shader, 100);
    rewrite_uses_after(old, old.next->as_construct()->phis[0]);
  });
}

TEST_CASE("rewrite_uses_after_instr keeps the uses up to and in the marker") {
  const auto rewrite = [](Shader& shader) {
    rewrite_uses_after_instr(tagged(shader, 1), &tagged(shader, 2), tagged(shader, 3));
  };
  check_rewrite("%new = ineg 2; %old = ineg 1; %a = ineg %old; %marker = iadd %old, 3; %b = ineg %use", rewrite);
  check_rewrite("%new = ineg 2; %old = ineg 1; loop (%i = 3) { %a = ineg %old; exit }; %b = ineg %use", rewrite);
}

TEST_CASE("removing a construct releases the uses and exits in it") {
  const auto shader = parse_valid("%a = ineg 1; scope ^s { loop (%i = 2) { store global 0, %a; exit ^s } }");
  remove(tagged(*shader, 2));
  CHECK_FALSE(tagged(*shader, 1).is_used());
  check_shader(*shader, "%a = ineg 1; scope {}");
}

}  // namespace
}  // namespace scoria::ir

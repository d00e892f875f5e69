#include "tests/ir/pass_check.h"

#include <ostream>

#include "ir/text/parse.h"
#include "ir/text/print.h"
#include "ir/validate.h"

namespace scoria::ir {

std::unique_ptr<Shader> parse_valid(std::string_view text) {
  std::unique_ptr<Shader> shader = parse_shader(text);
  validate(*shader);
  return shader;
}

void check_shader(const Shader& shader, std::string_view expected) {
  const std::string wanted = print_shader(*parse_valid(expected));
  const std::string actual = print_shader(shader);
  INFO("actual:\n", actual, "\nexpected:\n", wanted);
  CHECK_NOTHROW(validate(shader));
  const bool prints_as_expected = actual == wanted;
  CHECK(prints_as_expected);
}

void check_pass(const PassUnderTest& pass, std::string_view before, std::string_view after) {
  const std::unique_ptr<Shader> shader = parse_valid(before);
  const bool claims_progress = pass.run(*shader);
  check_shader(*shader, after);
  CHECK(claims_progress);
}

void check_unchanged(const PassUnderTest& pass, std::string_view text) {
  const std::unique_ptr<Shader> shader = parse_valid(text);
  const bool claims_progress = pass.run(*shader);
  check_shader(*shader, text);
  CHECK_FALSE(claims_progress);
}

}  // namespace scoria::ir

// Each rule of the validator, broken once.
#include "ir/validate.h"

#include "ir/builder.h"
#include "ir/limits.h"
#include "ir/text/parse.h"
#include "support/error.h"
#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

void check_refused(const Shader& shader, const char* rule) {
  CHECK_THROWS_WITH_AS(validate(shader), doctest::Contains(rule), Error);
}

TEST_CASE("the validator names the instruction and the rule") {
  check_refused(*parse_shader("%a:16 = ineg 1\n%b:32 = iadd %a, 1"),
                "invalid IR at `%1:32 = iadd %0, 1`: operand 0 may not have 16 bits");
}

TEST_CASE("the validator refuses text that breaks a rule") {
  const std::pair<const char*, const char*> cases[] = {
      {"scope { %a = ineg 1 }; %b = ineg %a", "operand 0 is not in scope"},
      {"if true { %a = ineg 1 } else { %b = ineg %a }", "operand 0 is not in scope"},
      {"%r = scope { exit %r }", "operand 0 is not in scope"},
      {"loop (%i = 0) { exit }; %b = ineg %i", "operand 0 is not in scope"},
      {"return; barrier", "a block ends in a terminator"},
      {"loop ^a { if true { repeat ^a }; exit }", "a repeat ends only its own loop's body"},
      {"scope { repeat }", "a repeat ends only its own loop's body"},
      {"%r = scope { exit }", "it has 0 operands, but takes 1"},
      {"loop (%i = 0) { repeat 1, 2 }", "it has 2 operands, but takes 1"},
      {"%r:64 = scope { exit 1:32 }", "operand 0 may not have 32 bits"},
      {"if 1:32 {}", "operand 0 may not have 32 bits"},
      {"%a:64 = ishl 1, 1:64", "operand 1 may not have 64 bits"},
      {"%a = ilt 1:16, 1:32", "operand 1 may not have 32 bits"},
      {"%a:1 = iadd true, true", "its result may not have 1 bits"},
      {"%a:64 = fsin 1.0", "its result may not have 64 bits"},
      {"%a:32x2 = ineg 1", "its result may not have 2 components"},
      {"%v:32x2 = load global 0; %a = ineg %v", "only extract may use several components"},
      {"%v:32x2 = load global 0; %a = extract %v component=2", "its component does not exist"},
      {"store global 0", "it has 1 operands, but takes 2"},
      {"store global 0, 1, 2, 3, 4, 5", "it has 6 operands, but takes 5"},
      {"store_at shared 0, 0, 1, 2, 3, 4:16", "operand 5 may not have 16 bits"},
      {"%a = load_at buffer 0:64, 0", "operand 0 may not have 64 bits"},
      {"atomic global compare_exchange 0, 1", "it has 2 operands, but takes 3"},
      {"store push_constant 0, 1", "it writes to a space that is read-only"},
      {"%p = buffer_ptr 0; %a = load shared %p", "its space is not its pointer's"},
      {"%t:32x4 = image_read sample 0, 0, 0.5", "it has 3 operands, but takes 4"},
      {"image_write load 0, 0, 1, 2", "its action belongs to image_read"},
      {"%t:32x4 = image_read sample multisampled 0, 0, 0.5, 0.5, 0", "such an image cannot be sampled"},
      {"%a = reduce isub 1", "isub does not reduce 32-bit values"},
      {"%a = reduce iadd 1 cluster=3", "its cluster is no power of two"},
      {"function @f(%a:64) {}; call @f 1", "operand 0 may not have 32 bits"},
      {"function @main(%a) {}", "the entry point is not a function without parameters"},
  };
  for (const auto& [text, rule] : cases) check_refused(*parse_shader(text), rule);
}

TEST_CASE("the validator allows an output to be read") {
  CHECK_NOTHROW(parse_valid("variable @out output size=4; %p = variable_ptr @out; %a = load output %p"));
}

TEST_CASE("the validator finds damage that no text can express") {
  const auto shader = parse_valid(R"(
    variable @x private size=4
    %p = variable_ptr @x
    %r = scope { exit 1 }
    store private %p, %r)");
  Block& body = get_entrypoint(*shader).body;
  Instr& pointer = *body.first;
  Construct& scope = *pointer.next->as_construct();
  const char* rule = nullptr;

  SUBCASE("a removed def") { remove(pointer), rule = "operand 0 is not in scope"; }
  SUBCASE("a removed variable") { shader->variables[0].removed = true, rule = "its variable does not exist"; }
  SUBCASE("a moved variable") { shader->variables[0].space = Space::shared, rule = "not its variable's"; }
  SUBCASE("a null operand") { scope.next->operands[1].set(nullptr), rule = "an operand is not set"; }
  SUBCASE("a lost use") { pointer.first_use = nullptr, rule = "its list of uses does not match"; }
  SUBCASE("a user in no block") { shader->create(Op::ineg, 32, 1, scope.phis), rule = "that is in no block"; }
  SUBCASE("a broken list") { scope.prev = nullptr, rule = "scope is not linked into its block"; }
  SUBCASE("no terminator") { remove(*body.last), rule = "a block ends in a terminator"; }
  SUBCASE("an empty block") { remove(*scope.body().last), rule = "one of its blocks is empty"; }
  SUBCASE("an unlisted exit") { scope.exits.clear(), rule = "not in its target's list of exits"; }
  SUBCASE("a stray exit") { shader->create_jump(Op::exit, scope, {}), rule = "one that is not inside it"; }
  SUBCASE("a misnumbered phi") { scope.phis[0]->set(Imm::index, 1), rule = "phi 0 does not know its place"; }
  SUBCASE("an exit outside its target") {
    Builder b(*shader, Cursor::at_start(body));
    b.begin_scope();
    b.exit(scope, {{b.u32(2)}});
    rule = "it is not inside its target";
  }
  SUBCASE("deep nesting") {
    Builder b(*shader, Cursor::at_start(body));
    for (unsigned i = 0; i <= limits::nesting_depth; ++i) b.begin_scope();
    rule = "constructs nest more than 256 deep";
  }
  check_refused(*shader, rule);
}

}  // namespace
}  // namespace scoria::ir

// What the builder folds and reuses, and what it must not.
#include "ir/builder.h"

#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

struct Fixture {
  std::unique_ptr<Shader> shader = parse_valid("%x = load global 0; %y = load global 8");
  Block& body = get_entrypoint(*shader).body;
  Builder b{*shader, Cursor::before(*body.last)};
  Value x = body.first;
  Value y = x->next;
};

TEST_CASE_FIXTURE(Fixture, "the builder folds constants at their width, but no inexact operation") {
  CHECK(b.iadd(b.constant(8, 200), b.constant(8, 100)) == b.constant(8, 44));
  CHECK(b.flt(b.float_constant(16, -1), b.float_constant(16, 1)) == b.boolean(true));
  CHECK(b.convert(Op::i2i, 64, b.u32(-2)) == b.constant(64, -2));
  CHECK(b.constant(8, 1) != b.constant(16, 1));
  b.fsin(b.float_constant(32, 1));
  check_shader(*shader, "%x = load global 0; %y = load global 8; %s = fsin 1.0");
}

TEST_CASE_FIXTURE(Fixture, "the builder applies the bit-exact rewrites alone") {
  CHECK(b.iadd(x, b.u32(0)) == x);
  CHECK(b.fneg(b.fneg(x)) == x);
  CHECK(b.fadd(x, b.float_constant(32, 0)) != x);
  CHECK_FALSE(b.fmul(x, b.float_constant(32, 0))->is_constant());
}

TEST_CASE_FIXTURE(Fixture, "the builder reuses an equal value, whichever way round commuting operands stand") {
  CHECK(b.iadd(x, y) == b.iadd(y, x));
  CHECK(b.ixor(b.u32(5), x)->operand(0) == x);
  CHECK(b.isub(x, y) != b.isub(y, x));
  CHECK(b.convert(Op::u2u, 8, x) != b.convert(Op::u2u, 16, x));
  CHECK(b.system_value(SystemValue::workgroup_id, 0) != b.system_value(SystemValue::workgroup_id, 1));
}

TEST_CASE_FIXTURE(Fixture, "the builder reuses only read-only loads, and no subgroup operation") {
  const auto load = [&](Access access) { return b.load(Space::global, b.constant(64, 16), 32, 1, access); };
  CHECK(load(Access::read_only) == load(Access::read_only));
  CHECK(load(Access::plain) != load(Access::plain));
  CHECK(b.emit(Op::read_first, 32, {x}) != b.emit(Op::read_first, 32, {x}));
}

TEST_CASE_FIXTURE(Fixture, "the builder reuses a value only where it is in scope") {
  Value outer = b.imul(x, y);
  Construct& branch = b.begin_if(b.ult(x, y));
  CHECK(b.imul(x, y) == outer);
  Value in_then = b.ior(x, y);
  b.exit(branch);
  b.begin_else(branch);
  Value in_else = b.ior(x, y);
  CHECK(in_else != in_then);
  b.exit(branch);
  b.end(branch);
  CHECK(b.ior(x, y) != in_else);
  b.move_to(Cursor::before(*outer));
  CHECK(b.imul(x, y) != outer);
}

TEST_CASE_FIXTURE(Fixture, "the builder does not reuse a value that was removed or changed") {
  Value removed = b.imul(x, y);
  remove(*removed);
  CHECK(b.imul(x, y) != removed);
  Value changed = b.isub(x, y);
  changed->operands[1].set(x);
  CHECK(b.isub(x, y) != changed);
}

TEST_CASE_FIXTURE(Fixture, "a merged value keeps the stricter float rules") {
  Value product = b.fmul(x, y);
  CHECK_FALSE(product->exact);
  for (const bool exact : {true, false}) {
    b.exact = exact;
    CHECK(b.fmul(x, y) == product);
    CHECK(product->exact);
  }
}

TEST_CASE_FIXTURE(Fixture, "the builder gives constructs the phis that their jumps need") {
  Construct& loop = b.begin_loop({{x}});
  Value i = loop.header_phis[0];
  b.exit_if(b.uge(i, y), loop, {{i, b.boolean(true)}});
  b.repeat(loop, {{b.iadd(i, b.u32(1))}});
  check_shader(*shader, R"(
    %x = load global 0; %y = load global 8
    %r, %t:1 = loop ^l (%i = %x) { %done = uge %i, %y; if %done { exit ^l %i, true }; %next = iadd %i, 1; repeat %next })");
}

}  // namespace
}  // namespace scoria::ir

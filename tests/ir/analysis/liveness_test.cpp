// Dominance, and the live ranges that are built on its numbering.
#include "ir/analysis/liveness.h"

#include <ostream>

#include "tests/ir/pass_check.h"

namespace scoria::ir {
namespace {

// The instruction whose last operand is the constant `tag`.
Instr& tagged(Shader& shader, uint64_t tag) { return *shader.constant(32, tag)->first_use->user(); }

unsigned one_each(const Instr& /*value*/) { return 1; }

TEST_CASE("a value dominates what follows it in its block, and nothing outside") {
  const auto shader = parse_valid(R"(
    %a = ineg 1
    %phi = if true { %b = ineg 2; exit %b } else { %c = ineg 3; exit %c }
    loop (%header = 4) { %d = ineg 5; exit }
    %e = ineg 6)");
  const Dominance dominance(*shader, get_entrypoint(*shader));
  const Construct& branch = *tagged(*shader, 1).next->as_construct();
  const Construct& loop = *tagged(*shader, 4).as_construct();
  const Instr* places[] = {&tagged(*shader, 1), &branch, &tagged(*shader, 2), &tagged(*shader, 3),
                           branch.phis[0],      &loop,   loop.header_phis[0], &tagged(*shader, 5),
                           &tagged(*shader, 6)};
  const char* dominated[] = {"111111111", "011111111", "001000000", "000100000", "000011111",
                             "000001111", "000000110", "000000010", "000000001"};
  for (size_t a = 0; a < std::size(places); ++a) {
    std::string row;
    for (const Instr* b : places) row += dominance.dominates(*places[a], *b) ? '1' : '0';
    CHECK(row == dominated[a]);
    CHECK(dominance.dominates(*shader->constant(32, 1), *places[a]));
  }
}

TEST_CASE("a live range runs to the end of the outermost loop that its use is in and its def is not") {
  const auto shader = parse_valid(R"(
    %outside = ineg 1
    %initial = ineg 2
    loop ^outer (%i = %initial) {
      %middle = iadd %i, 3
      loop ^inner {
        %sum = iadd %outside, %middle
        %done = ieq %sum, 4
        if %done { exit ^inner }
        %in_inner = ineg 5
        repeat
      }
      if true { exit ^outer }
      %in_outer = ineg 6
      repeat %in_outer
    }
    %after = ineg 7)");
  const Liveness liveness(*shader, get_entrypoint(*shader));
  const auto live_after = [&](uint64_t value) {
    std::string tags;
    for (uint64_t tag = 1; tag <= 7; ++tag) {
      if (liveness.is_live_after(tagged(*shader, value), tagged(*shader, tag))) tags += std::to_string(tag);
    }
    return tags;
  };
  CHECK(live_after(1) == "123456");
  CHECK(live_after(2) == "2");
  CHECK(live_after(3) == "345");
  CHECK(live_after(5).empty());
  CHECK(liveness.peak_pressure_by_loop_depth(one_each) == std::vector<unsigned>{2, 2, 3});
}

TEST_CASE("pressure sums the weights of the live values, and a result may take its operand's place") {
  const auto shader = parse_valid(R"(
    %a:64 = load global 0
    %b:32 = load global 8
    %unused:64 = load global 16
    %c, %d:16 = scope { %e = ineg %b; exit %e, 1 }
    store global %a, %c
    store global 0, %d)");
  const Liveness liveness(*shader, get_entrypoint(*shader));
  CHECK(liveness.peak_pressure(one_each) == 3);
  CHECK(liveness.peak_pressure([](const Instr& value) { return value.bits; }) == 64 + 32 + 16);
}

}  // namespace
}  // namespace scoria::ir

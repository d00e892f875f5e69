// The allocator for tuples, on traces that are small enough to judge by eye.
#include "codegen/tuples/tuple_allocator.h"

#include <doctest/doctest.h>

#include <initializer_list>

namespace scoria::codegen {
namespace {

struct Trace : RegisterTrace {
  Trace() : RegisterTrace(2) {}

  void step(std::initializer_list<uint32_t> writes, std::initializer_list<uint32_t> reads = {}) {
    for (const uint32_t reg : reads) read(reg);
    for (const uint32_t reg : writes) write(reg);
    next();
  }
  void copy(uint32_t to, uint32_t from) {
    read(from);
    write(to, from);
    next();
  }
  // Each place, with a spill as -1.
  std::vector<int> places(const std::vector<Tuple>& tuples, uint32_t size = 8) const {
    std::vector<int> numbers;
    for (const TuplePlace place : allocate_tuples(*this, tuples, {size}).places) {
      numbers.push_back(place.spilled ? -1 : static_cast<int>(place.number));
    }
    return numbers;
  }
};

TEST_CASE("a value is made in its place in a tuple, and a part that has died is used again") {
  Trace trace;
  trace.step({0});
  trace.step({1});
  trace.copy(2, 1);
  trace.copy(3, 0);
  trace.step({4}, {2, 3});
  trace.step({}, {4, 2});
  CHECK(trace.places({{0}, {1}, {2, 2}, {4}}) == std::vector{1, 0, 0, 1, 1});
}

TEST_CASE("a copy shares its source's register only if neither changes while the other is needed") {
  for (const bool changes : {false, true}) {
    Trace trace;
    trace.step({0});
    trace.copy(1, 0);
    if (changes) trace.step({0}, {0});
    trace.step({}, {0, 1});
    CHECK(trace.places({{0}, {1}}) == std::vector<int>{0, changes});
  }
}

TEST_CASE("a value lives round a loop, but not through the arm that does not read it") {
  Trace loop;
  loop.step({0});
  loop.label(0);
  loop.step({1}, {0});
  loop.step({}, {1});
  loop.branch(0);
  CHECK(loop.places({{0}, {1}}) == std::vector{0, 1});

  Trace arms;
  arms.step({0});
  arms.branch(0);
  arms.step({1});
  arms.step({}, {1});
  arms.jump(1);
  arms.label(0);
  arms.step({}, {0});
  arms.label(1);
  CHECK(arms.places({{0}, {1}}) == std::vector{0, 0});
  // The lanes of the other arm would lose their value.
  CHECK(arms.places({{0}, {.first = 1, .lanes = Lanes::all}}) == std::vector{1, 0});
}

TEST_CASE("tuples keep their alignment and fixed places") {
  Trace trace;
  trace.step({0, 1, 2, 3});
  trace.step({}, {0, 1, 2, 3});
  CHECK(trace.places({{.first = 0, .fixed_place = 1}, {1, 2, 2}, {3}}) == std::vector{1, 2, 3, 0});
}

TEST_CASE("spilled values share a slot only if their lives are apart") {
  Trace trace;
  trace.step({0, 1});
  trace.step({2}, {0});
  trace.step({}, {1, 2});
  const TupleAllocation allocation = allocate_tuples(trace, std::vector<Tuple>{{0}, {1}, {2}}, {0});
  CHECK(allocation.slots == 2);
  CHECK(allocation.places[2].number == allocation.places[0].number);
}

TEST_CASE("what is used least is spilled") {
  Trace trace;
  trace.step({0, 1, 2});
  trace.label(0);
  trace.step({}, {0, 2});
  trace.branch(0);
  trace.step({}, {0, 1, 2});
  CHECK(trace.places({{0}, {1}, {2}}, 2) == std::vector{0, -1, 1});
  CHECK_THROWS_WITH(trace.places({{.first = 0, .count = 3, .spillable = false}}, 2),
                    "the shader needs more than 2 registers at once, even with spills");
}

}  // namespace
}  // namespace scoria::codegen

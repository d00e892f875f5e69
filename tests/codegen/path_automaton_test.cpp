#include "codegen/path_automaton.h"

#include <doctest/doctest.h>

namespace scoria::codegen {
namespace {

// An edge adds its number to the state, below a limit.
struct Counter {
  using Automaton = PathAutomaton<unsigned, unsigned>;

  void take(unsigned edge) {
    path = &automaton.follow(*path, edge, spare, [&] {
      ++advances;
      return (path->state + edge) % limit;
    });
  }

  unsigned limit = 0;
  Automaton automaton{1};
  Automaton::Path spare;
  const Automaton::Path* path = &automaton.start();
  unsigned advances = 0;
};

}  // namespace

TEST_CASE("an automaton works out each edge of each state once") {
  Counter counter{3};
  for (unsigned i = 0; i < 100; ++i) counter.take(1 + i / 50);
  CHECK(counter.path->state == 150 % 3);
  // The start is apart from the state that equals it.
  CHECK(counter.advances == 1 + 2 * 3);
}

TEST_CASE("past its limit, an automaton still gives the right states, and returns to those that it kept") {
  Counter counter{5000};
  for (unsigned i = 0; i < 4999; ++i) counter.take(1);
  CHECK(counter.path == &counter.spare);
  CHECK(counter.path->state == 4999);
  counter.take(2);
  CHECK(counter.path != &counter.spare);
  counter.take(1);
  CHECK(counter.path->state == 2);
  CHECK(counter.advances == 5000);
}

}  // namespace scoria::codegen

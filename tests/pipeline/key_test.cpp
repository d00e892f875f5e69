// Requests for the same code get equal keys, and invalid ones a clear error.
#include "pipeline/key.h"

#include <doctest/doctest.h>

#include "pipeline/build_id.h"
#include "pipeline/registry.h"

namespace scoria::pipeline {
namespace {

const codegen::TargetInfo target = {
    .name = "test", .default_subgroup_size = 16, .min_subgroup_size = 8, .max_subgroup_size = 32};

Key key_of(const Key& state, uint32_t word = 1) { return make_key(state, std::span(&word, 1), target); }

TEST_CASE("a key does not depend on order, spelling or whether a default is stated") {
  const Key key = key_of({.specialization = {{1, 10}, {2, 5}},
                          .bindings = {{.set = 0, .binding = 3}, {.set = 1, .binding = 0}},
                          .subgroup_size = 16,
                          .options = "no_contraction,no_unroll"});
  CHECK(key == key_of({.specialization = {{2, 5}, {1, 10}},
                       .bindings = {{.set = 1, .binding = 0}, {.set = 0, .binding = 3}},
                       .options = " no_unroll, no_contraction,no_unroll,"}));
  CHECK(key.bindings[0].set == 0);
  CHECK(key.target == "test");
}

TEST_CASE("a key holds the hashes of the SPIR-V and of the compiler") {
  CHECK(key_of({}, 1).spirv != key_of({}, 2).spirv);
  CHECK(key_of({}).build == build_id());
  CHECK(build_id() != Hash128{});
}

TEST_CASE("invalid state is refused by name") {
  CHECK_THROWS_WITH(key_of({.specialization = {{4, 1}, {4, 2}}}), "specialization constant 4 is given twice");
  for (const uint32_t size : {4, 24, 64}) {
    CHECK_THROWS_WITH(key_of({.subgroup_size = size}), doctest::Contains("is not a power of two from 8 to 32"));
  }
  CHECK_THROWS_WITH(key_of({.options = "no_unroll,fast"}),
                    doctest::Contains("SCORIA_OPTIONS has no option 'fast'; the options are: no_contraction,"));
  CHECK_THROWS_WITH(find_backend("gpu"), doctest::Contains("there is no device 'gpu'"));
}

}  // namespace
}  // namespace scoria::pipeline

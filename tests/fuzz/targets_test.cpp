// Keeps the fuzz targets and their seeds working. scripts/fuzz is what fuzzes.
#include <doctest/doctest.h>

#include "tests/fuzz/mutators.h"
#include "tests/fuzz/seeds.h"

namespace scoria::fuzz {
namespace {

TEST_CASE("each fuzz target accepts most of its seeds, takes half a seed, and refuses junk") {
  const std::vector<std::byte> junk(64, std::byte{0xff});
  for (const Target& target : seeded_targets(16)) {
    INFO(std::string(target.name));
    size_t accepted = 0;
    for (const std::string& seed : target.seeds) {
      const Input input = std::as_bytes(std::span(seed));
      accepted += target.run(input);
      target.run(input.first(input.size() / 2));
    }
    CHECK(accepted > target.seeds.size() / 2);
    CHECK_FALSE(target.run(junk));
  }
}

TEST_CASE("the mutators give some inputs that are accepted, and some that are refused") {
  constexpr uint32_t mutations = 400;
  for (const Target& target : seeded_targets(16)) {
    if (target.run != ir_text && target.run != spirv_module) continue;
    INFO(std::string(target.name));
    const auto mutate = target.run == ir_text ? mutate_ir_text : mutate_spirv_module;
    uint32_t accepted = 0;
    for (uint32_t seed = 0; seed < mutations; ++seed) {
      accepted += target.run(mutate(std::as_bytes(std::span(target.seeds[seed % target.seeds.size()])), seed));
    }
    CHECK(accepted > 0);
    CHECK(accepted < mutations);
  }
}

}  // namespace
}  // namespace scoria::fuzz

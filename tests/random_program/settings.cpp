#include "tests/random_program/settings.h"

#include <cstdlib>

namespace scoria::random_program {

Settings::Settings(const Options& of_target, uint64_t usual_first, uint64_t usual_count)
    : first(usual_first), last(usual_first + usual_count - 1), options(of_target) {
  if (const char* chosen = std::getenv("RANDOM_SEEDS")) {
    const std::string seeds = chosen;
    is_usual = false;
    first = std::stoull(seeds);
    last = std::stoull(seeds.substr(seeds.find('-') + 1));
  }
  if (const char* size = std::getenv("RANDOM_SIZE")) options.size = std::stoul(size);
  if (const char* names = std::getenv("RANDOM_WITHOUT")) without = names;
  for (size_t i = 0; i < options.without.size(); ++i) {
    options.without[i] = without.find(feature_names[i]) != std::string::npos;
  }
}

}  // namespace scoria::random_program

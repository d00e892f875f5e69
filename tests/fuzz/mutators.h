// Mutations that know a format's units. Few of libFuzzer's own, which change bytes, get past these parsers' first
// checks.
#pragma once

#include "tests/fuzz/targets.h"

namespace scoria::fuzz {

std::vector<std::byte> mutate_ir_text(Input input, uint32_t seed);
std::vector<std::byte> mutate_spirv_module(Input input, uint32_t seed);

}  // namespace scoria::fuzz

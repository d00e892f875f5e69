// Walks a module's instructions without understanding them. Any words are safe to give it.
#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp11>

#include "pipeline/key.h"

namespace scoria::pipeline::cache {

inline constexpr size_t spirv_header_words = 5;

// Calls `visit(opcode, operands)` until it returns false. Returns false if the words up to there are no module.
template <typename Visit>
bool for_each_instruction(Words spirv, const Visit& visit) {
  if (spirv.size() < spirv_header_words || spirv[0] != spv::MagicNumber) return false;
  for (size_t at = spirv_header_words; at < spirv.size();) {
    const size_t length = spirv[at] >> spv::WordCountShift;
    if (length == 0 || length > spirv.size() - at) return false;
    if (!visit(static_cast<spv::Op>(spirv[at] & spv::OpCodeMask), spirv.subspan(at + 1, length - 1))) break;
    at += length;
  }
  return true;
}

}  // namespace scoria::pipeline::cache

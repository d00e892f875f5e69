// Any dwords can be disassembled, and an instruction that decodes is encoded as itself.
#include "backend_amd/isa/encoding.h"
#include "backend_amd/isa/printer.h"
#include "tests/fuzz/targets.h"

namespace scoria::fuzz {
namespace {

bool check_first(std::span<const uint32_t> code, unsigned wave_size) {
  const std::optional<amd::Decoded> decoded = amd::decode(code, wave_size);
  if (!decoded) return false;
  require(decoded->dwords >= 1 && decoded->dwords <= code.size(), "an instruction lies inside the code");
  std::vector<uint32_t> encoded;
  amd::encode(decoded->instruction, wave_size, encoded);
  require(encoded.size() == decoded->dwords, "an instruction keeps its size");
  // An export has fields for the components that are off.
  const bool has_unused_bits = decoded->instruction.opcode == amd::Opcode::exp;
  require(has_unused_bits || std::ranges::equal(encoded, code.first(encoded.size())), "an instruction keeps its bits");
  const std::optional<amd::Decoded> again = amd::decode(encoded, wave_size);
  require(again && again->instruction == decoded->instruction, "an instruction decodes as it was encoded");
  return true;
}

}  // namespace

bool amd_decoder(Input input) {
  const std::vector<uint32_t> code = words_of<uint32_t>(input);
  bool decodes = false;
  for (const unsigned wave_size : {32, 64}) {
    for (size_t at = 0; at < code.size(); ++at) decodes |= check_first(std::span(code).subspan(at), wave_size);
    require(amd::disassemble(code, wave_size, wave_size == 64).empty() == code.empty(), "all code has text");
  }
  return decodes;
}

}  // namespace scoria::fuzz

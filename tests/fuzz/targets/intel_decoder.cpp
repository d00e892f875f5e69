// Any words can be disassembled, and an instruction that decodes can be checked and encoded, and then is the same.
#include "backend_intel/isa/encoding.h"
#include "backend_intel/isa/printer.h"
#include "tests/fuzz/targets.h"

namespace scoria::fuzz {
namespace {

// The bits may differ, since the decoder ignores those without a meaning.
bool check_first(std::span<const uint64_t> code) {
  std::optional<intel::Instruction> instruction = intel::decode(code);
  if (!instruction) return false;
  require(instruction->bytes() <= code.size_bytes(), "an instruction lies inside the code");
  intel::broken_constraint(*instruction);

  instruction->compacted = false;
  std::vector<uint64_t> full;
  intel::encode(*instruction, full);
  require(intel::decode(full) == instruction, "an instruction decodes as it was encoded");

  std::vector<uint64_t> shortest;
  intel::encode_shortest(*instruction, shortest);
  instruction->compacted = shortest.size() == 1;
  require(intel::decode(shortest) == instruction, "compaction loses nothing");
  return true;
}

}  // namespace

bool intel_decoder(Input input) {
  const std::vector<uint64_t> code = words_of<uint64_t>(input);
  bool decodes = false;
  for (size_t at = 0; at < code.size(); ++at) decodes |= check_first(std::span(code).subspan(at));
  require(intel::disassemble(code).empty() == code.empty(), "all code has text");
  return decodes;
}

}  // namespace scoria::fuzz

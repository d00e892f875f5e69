#include "spirv_to_ir/module/binary.h"

#include "ir/limits.h"
#include "support/bits.h"

namespace scoria::spirv {
namespace {

struct OpcodeName {
  uint16_t opcode;
  char name[78];  // Not a pointer, which the loader would have to relocate.
};

constexpr OpcodeName opcode_names[] = {
#include "opcode_names.inc"
};

spv::Op opcode_of(uint32_t word) { return static_cast<spv::Op>(word & spv::OpCodeMask); }

}  // namespace

uint64_t Instruction::literal(size_t index, unsigned bits) const {
  const uint64_t high = bits == 64 ? (*this)[index + 1] : 0;
  return ((*this)[index] | high << 32) & bit_mask(bits);
}

std::string_view Instruction::string(size_t index) const {
  const std::span rest = skip(index).operands;
  const std::string_view bytes(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
  const size_t length = bytes.find('\0');
  if (length == std::string_view::npos) invalid("a string has no terminating zero");
  return bytes.substr(0, length);
}

uint32_t Binary::read_header() {
  check_limit(words_.size_bytes(), ir::limits::module_bytes, "the module's size in bytes");
  if (size() < header_words) invalid("the module has {} words, too few for a header", size());
  if (words_[0] != spv::MagicNumber) invalid("the magic number is {:#010x}, not {:#010x}", words_[0], spv::MagicNumber);
  blame(1);
  const uint32_t major = words_[1] >> 16;
  const uint32_t minor = words_[1] >> 8 & 0xff;
  if (major != 1 || minor > 6) unsupported("version {}.{} is not supported, only 1.0 to 1.6", major, minor);
  blame(3);
  check_limit(words_[3], limits::id_bound, "the bound on ids");
  return words_[3];
}

Instruction Binary::read(uint32_t offset) {
  if (offset >= size()) invalid("the module ends inside a function");
  blame(offset);
  const uint32_t count = words_[offset] >> spv::WordCountShift;
  if (count == 0) invalid("the word count is 0");
  if (count > size() - offset) invalid("its {} words run past the end of the module", count);
  return {opcode_of(words_[offset]), offset, offset + count, words_.subspan(offset + 1, count - 1)};
}

std::string Binary::describe_blamed() const {
  const std::string_view name = blamed_ < header_words ? "header" : opcode_name(opcode_of(words_[blamed_]));
  return fmt::format("SPIR-V word {} ({})", blamed_, name.empty() ? "unknown opcode" : name);
}

std::string_view opcode_name(spv::Op opcode) {
  for (const OpcodeName& entry : opcode_names) {
    if (entry.opcode == static_cast<uint16_t>(opcode)) return entry.name;
  }
  return {};
}

void refuse_opcode(spv::Op opcode, std::string_view place) {
  const std::string_view name = opcode_name(opcode);
  if (name.empty()) unsupported("opcode {} is unknown", static_cast<uint32_t>(opcode));
  unsupported("{} is not supported {}", name, place);
}

}  // namespace scoria::spirv

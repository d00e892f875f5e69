// The words of a module, read as instructions with every access checked.
#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <string_view>
#include <vector>

#include "spirv_to_ir/errors.h"

namespace scoria::spirv {

using Id = uint32_t;

struct Instruction {
  spv::Op opcode = spv::Op::OpNop;
  uint32_t offset = 0;  // Of its first word, and
  uint32_t end = 0;     // of the next instruction's.
  std::span<const uint32_t> operands;

  size_t size() const { return operands.size(); }
  uint32_t operator[](size_t index) const {
    if (index >= size()) invalid("an operand is missing");
    return operands[index];
  }
  // A literal number of `bits` bits, which takes two words if it has 64.
  uint64_t literal(size_t index, unsigned bits) const;
  std::string_view string(size_t index) const;
  // The same instruction without its first `count` operands.
  Instruction skip(size_t count) const {
    if (count > size()) invalid("an operand is missing");
    return {opcode, offset, end, operands.subspan(count)};
  }
};

class Binary {
 public:
  static constexpr uint32_t header_words = 5;

  explicit Binary(std::span<const uint32_t> words) : words_(words) {}

  // Returns the bound on ids. It must be called before any instruction is read.
  uint32_t read_header();
  uint32_t size() const { return words_.size(); }
  Instruction read(uint32_t offset);

  // An error is blamed on the instruction that was read last, or on the one that this names.
  void blame(uint32_t offset) { blamed_ = offset; }
  std::string describe_blamed() const;
  // Those that were read so far. They tell the user which feature an unsupported instruction belongs to.
  std::vector<std::string_view> extensions;

 private:
  std::span<const uint32_t> words_;
  uint32_t blamed_ = 0;
};

// Empty for an opcode that SPIRV-Headers does not list.
std::string_view opcode_name(spv::Op opcode);
[[noreturn]] void refuse_opcode(spv::Op opcode, std::string_view place);

}  // namespace scoria::spirv

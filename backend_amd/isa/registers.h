// Which registers an instruction reads and writes.
#pragma once

#include <array>

#include "backend_amd/isa/instruction.h"

namespace scoria::amd {

// How many registers the operand has, or 0 if this instruction takes none there. They look at the opcode, at the flags
// (glc, idxen, offen, dmask, dim) and at which optional operands are given, so a compiler may ask before allocation.
unsigned dst_size(const Instruction& instruction, unsigned wave_size);
unsigned src_size(const Instruction& instruction, unsigned slot, unsigned wave_size);
unsigned image_address_count(const Instruction& instruction);
// The register that holds the image address of that index.
Operand image_address(const Instruction& instruction, unsigned index);

// What may stand in a place. `scalar` is a scalar register, and `uniform` is that or a constant.
enum class OperandClass : uint8_t { vgpr, scalar, uniform, any };
OperandClass dst_class(const Instruction& instruction);
OperandClass src_class(const Instruction& instruction, unsigned slot);

// Consecutive registers, numbered as Operand::code does.
struct RegisterRange {
  uint16_t first = 0;
  uint16_t count = 0;

  bool is_vgpr() const { return first >= Operand::first_vgpr; }
  bool overlaps(RegisterRange other) const { return first < other.first + other.count && other.first < first + count; }
  auto operator<=>(const RegisterRange&) const = default;
};

class RegisterList {
 public:
  // Ignores constants and null.
  void add(Operand operand, unsigned count);
  bool overlaps(RegisterRange range) const;
  const RegisterRange* begin() const { return ranges_.data(); }
  const RegisterRange* end() const { return ranges_.data() + size_; }

 private:
  std::array<RegisterRange, 10> ranges_;
  uint8_t size_ = 0;
};

// These include what the traits imply, but not scc, nor exec as the mask of a vector instruction.
RegisterList registers_read(const Instruction& instruction, unsigned wave_size);
RegisterList registers_written(const Instruction& instruction, unsigned wave_size);

}  // namespace scoria::amd

// Where each IR value is, in virtual registers.
//
// A value that is not varying may be in scalars, in vectors or in both. A missing form is made on demand just after
// the value's definition, so it is shared by all uses and stays out of the loops that they are in.
#pragma once

#include <span>
#include <vector>

#include "backend_cpu/x86/assembler.h"
#include "ir/analysis/uniformity.h"

namespace scoria::cpu {

// Eight lanes. Narrow values are zero-extended to 32 bits, and a boolean is all ones or all zeros, in scalars too.
// A 64-bit value has lanes 0, 1, 4 and 5 in `low`, and the others in `high`: the order that AVX2's in-lane shuffles
// make from 32-bit lanes.
struct Slice {
  Operand low;
  Operand high;
  // For a boolean that was computed as a complement: of what. Using that instead may leave the complement dead.
  Operand inverse;
};

// An item for each slice, or one that serves them all.
template <typename T>
struct PerSlice : std::span<T> {
  T& operator[](size_t slice) const { return this->data()[this->size() == 1 ? 0 : slice]; }
};
using Lanes = PerSlice<Slice>;

inline unsigned scalar_bytes(const ir::Instr& value) { return value.bits == 64 ? 8 : 4; }

class Values {
 public:
  Values(Assembler& assembler, const ir::Shader& shader, const ir::Uniformity& uniformity, uint32_t slices)
      : a_(assembler), uniformity_(uniformity), slices_(slices), forms_(shader.id_count()) {}

  // The value in the slice's first lane. It must not be varying.
  Scalar scalar(const ir::Instr& value, uint32_t slice = 0);
  Reg scalar_reg(const ir::Instr& value, uint32_t slice = 0) {
    return a_.scalar_reg(scalar(value, slice), scalar_bytes(value));
  }
  Lanes lanes(const ir::Instr& value);
  bool has_scalar(const ir::Instr& value) const { return value.is_constant() || !forms_[value.id].scalars.empty(); }
  bool has_lanes(const ir::Instr& value) const { return !forms_[value.id].lanes.empty(); }
  // Whether the slice's lanes are known while compiling.
  bool is_constant(const ir::Instr& value, uint32_t slice) const;

  // The scalars that it was defined in. Empty if it was defined in vectors.
  PerSlice<Scalar> own_scalars(const ir::Instr& value) const {
    return forms_[value.id].scalars_are_derived ? PerSlice<Scalar>() : forms_[value.id].scalars;
  }

  // Room for the caller to fill, in the current block: as many items as the value's shape needs.
  PerSlice<Scalar> define_scalars(const ir::Instr& value);
  Lanes define_lanes(const ir::Instr& value);
  // For a phi, whose registers are made earlier: from here on it holds its value.
  void settle(const ir::Instr& value) { forms_[value.id].block = a_.block(); }

  Lanes new_lanes(size_t count) { return {arena_.make_array<Slice>(count)}; }

 private:
  struct Forms {
    PerSlice<Scalar> scalars;
    Lanes lanes;
    BlockId block = 0;
    bool scalars_are_derived = false;
  };

  void spread(const ir::Instr& value, Lanes lanes);

  Assembler& a_;
  const ir::Uniformity& uniformity_;
  uint32_t slices_;
  Arena arena_;
  std::vector<Forms> forms_;
};

// A hint that a uniform value is best kept in a vector.
bool is_read_as_float(const ir::Instr& value);

Reg broadcast(Assembler& a, Reg scalar, unsigned bytes);

}  // namespace scoria::cpu

// The decorations of one id or one member of a structure, in constant space so that groups are cheap to apply.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "spirv_to_ir/module/binary.h"

namespace scoria::spirv {

class Decorations {
 public:
  bool has(spv::Decoration kind) const { return (present_ & bit(kind)) != 0; }

  // The operand of one of the decorations in `with_operand`.
  std::optional<uint32_t> get(spv::Decoration kind) const {
    return has(kind) ? std::optional(operands_[slot(kind)]) : std::nullopt;
  }

  // `operands` are the decoration and what follows it.
  void add(const Instruction& operands) {
    const auto kind = static_cast<spv::Decoration>(operands[0]);
    present_ |= bit(kind);
    if (slot(kind) < with_operand.size()) operands_[slot(kind)] = operands[1];
  }

  void add(const Decorations& other) {
    present_ |= other.present_;
    for (size_t i = 0; i < with_operand.size(); ++i) {
      if (other.has(with_operand[i])) operands_[i] = other.operands_[i];
    }
  }

 private:
  static constexpr std::array with_operand = {
      spv::Decoration::SpecId,    spv::Decoration::ArrayStride,    spv::Decoration::MatrixStride,
      spv::Decoration::BuiltIn,   spv::Decoration::Binding,        spv::Decoration::DescriptorSet,
      spv::Decoration::Offset,    spv::Decoration::FPRoundingMode, spv::Decoration::Location,
      spv::Decoration::Component, spv::Decoration::Index,          spv::Decoration::Stream,
      spv::Decoration::XfbBuffer, spv::Decoration::XfbStride,
  };

  // Those numbered 64 and above are hints, such as NonUniform, that the compiler does without.
  static uint64_t bit(spv::Decoration kind) {
    const auto number = static_cast<uint32_t>(kind);
    return number < 64 ? uint64_t{1} << number : 0;
  }
  static size_t slot(spv::Decoration kind) { return std::ranges::find(with_operand, kind) - with_operand.begin(); }

  uint64_t present_ = 0;
  std::array<uint32_t, with_operand.size()> operands_ = {};
};

// One OpMemberDecorate, in a list that waits for its structure to be declared.
struct MemberDecorations {
  uint32_t member = 0;
  Decorations decorations;
  const MemberDecorations* next = nullptr;
};

}  // namespace scoria::spirv

// Debug information takes ids, and brings scalar types and constants of its own. So ids are numbered in the order in
// which they are first used, and a scalar type or constant counts by its content, where it is used.
//
// Entries of different builds are compared by this hash, so a change to it hides which of them hold the same shader.
#include "pipeline/cache/spirv/stripped_hash.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "pipeline/cache/spirv/instructions.h"

namespace scoria::pipeline::cache {
namespace {

using enum spv::Op;

struct OperandKinds {
  uint32_t opcode;
  std::string_view first;
  std::string_view repeated;
};

constexpr OperandKinds operand_table[] = {
#include "operand_kinds.inc"
};

const OperandKinds& operand_kinds(spv::Op opcode) {
  static constexpr OperandKinds unknown = {0, "", "l"};
  const auto number = static_cast<uint32_t>(opcode);
  const auto* row = std::ranges::lower_bound(operand_table, number, {}, &OperandKinds::opcode);
  return row != std::end(operand_table) && row->opcode == number ? *row : unknown;
}

bool starts_with(Words string, std::string_view prefix) {
  return std::string_view(reinterpret_cast<const char*>(string.data()), string.size_bytes()).starts_with(prefix);
}

// The operand that holds the result, if this declares a scalar type or constant.
std::optional<size_t> scalar_result(spv::Op opcode) {
  switch (opcode) {
    case OpTypeVoid:
    case OpTypeBool:
    case OpTypeInt:
    case OpTypeFloat: return 0;
    case OpConstant:
    case OpConstantTrue:
    case OpConstantFalse: return 1;
    default: return std::nullopt;
  }
}

class Stripper {
 public:
  // A module has fewer results than words. An id past that, in a sparse module, stands for itself.
  explicit Stripper(Words spirv) : values_(spirv.size()) { stream_.reserve(spirv.size()); }

  // Returns whether more may follow.
  bool note_scalar(spv::Op opcode, Words operands) {
    const std::optional<size_t> result = scalar_result(opcode);
    if (result && *result < operands.size() && operands[*result] < values_.size()) {
      std::vector<uint64_t> content = {static_cast<uint64_t>(opcode), *result == 0 ? 0 : value_of(operands[0])};
      content.insert(content.end(), operands.begin() + *result + 1, operands.end());
      values_[operands[*result]] = hash_bytes(std::as_bytes(std::span(content))).low;
    }
    return opcode != OpFunction;
  }

  void add(spv::Op opcode, Words operands) {
    if (take_debug_information(opcode, operands) || scalar_result(opcode)) return;
    stream_.push_back(operands.size() << spv::WordCountShift | static_cast<uint32_t>(opcode));
    const OperandKinds& kinds = operand_kinds(opcode);
    size_t index = 0;
    for (const uint32_t word : operands) {
      const size_t fixed = kinds.first.size();
      const char kind = index < fixed ? kinds.first[index] : kinds.repeated[(index - fixed) % kinds.repeated.size()];
      stream_.push_back(kind == 'i' ? value_of(word) : word);
      // A string ends with the word whose last byte is zero.
      if (kind != 's' || word >> 24 == 0) ++index;
    }
  }

  Hash128 hash() const { return hash_bytes(std::as_bytes(std::span(stream_))); }

 private:
  uint64_t value_of(uint32_t id) {
    if (id >= values_.size()) return ~uint64_t{id};
    if (values_[id] == 0) values_[id] = ++used_ids_;
    return values_[id];
  }

  bool take_debug_information(spv::Op opcode, Words operands) {
    switch (opcode) {
      case OpSource:
      case OpSourceContinued:
      case OpSourceExtension:
      case OpString:
      case OpName:
      case OpMemberName:
      case OpModuleProcessed:
      case OpLine:
      case OpNoLine: return true;
      case OpExtension: return starts_with(operands, "SPV_KHR_non_semantic_info");
      case OpExtInstImport:
        if (operands.empty() || !starts_with(operands.subspan(1), "NonSemantic.")) return false;
        non_semantic_sets_.push_back(operands[0]);
        return true;
      case OpExtInst: return operands.size() > 2 && std::ranges::count(non_semantic_sets_, operands[2]) != 0;
      default: return false;
    }
  }

  std::vector<uint64_t> values_;  // By id: what stands for it, or 0.
  uint64_t used_ids_ = 0;
  std::vector<uint32_t> non_semantic_sets_;
  std::vector<uint64_t> stream_;
};

}  // namespace

Hash128 stripped_hash(std::span<const uint32_t> spirv) {
  Stripper stripper(spirv);
  for_each_instruction(spirv, [&](spv::Op opcode, Words operands) { return stripper.note_scalar(opcode, operands); });
  const bool sound = for_each_instruction(spirv, [&](spv::Op opcode, Words operands) {
    stripper.add(opcode, operands);
    return true;
  });
  return sound ? stripper.hash() : hash_bytes(std::as_bytes(spirv));
}

}  // namespace scoria::pipeline::cache

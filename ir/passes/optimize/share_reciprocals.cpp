// Dividing a vector by a scalar takes one division, not one for each component. x * (1 / y) errs by under 2 ULP, and
// Vulkan allows a division 2.5.
#include <algorithm>
#include <utility>

#include "ir/passes/optimize/passes.h"
#include "ir/passes/optimize/quotients.h"
#include "ir/passes/rewrite.h"

namespace scoria::ir {
namespace {

// With fewer, the longer latency eats the gain.
constexpr ptrdiff_t min_divisions = 3;

bool may_use_reciprocal(const Instr& instr) {
  return instr.op == Op::fdiv && instr.bits == 32 && !instr.exact && !instr.operand(1)->is_constant() &&
         !is_rounded_quotient(instr);
}

// Equal for the divisions by one value in one block.
std::pair<uint32_t, uint32_t> group_of(const Instr* division) {
  return {division->operand(1)->id, division->block->last->id};
}

}  // namespace

bool share_reciprocals(Shader& shader, Impl& impl) {
  // The reciprocal of a denormal may be infinite.
  if (shader.info.preserve_special_floats & 32) return false;
  std::vector<Instr*> divisions;
  for_each_instr(impl.body, [&](Instr& instr) {
    if (may_use_reciprocal(instr)) divisions.push_back(&instr);
  });
  std::vector<std::pair<uint32_t, uint32_t>> groups(divisions.size());
  std::ranges::transform(divisions, groups.begin(), group_of);
  std::ranges::sort(groups);
  std::erase_if(divisions, [&](const Instr* division) {
    const auto [first, end] = std::equal_range(groups.begin(), groups.end(), group_of(division));
    return end - first < min_divisions;
  });

  Builder b(shader, Cursor::at_start(impl.body));
  for (Instr* division : divisions) {
    b.advance_to_replace(*division);
    replace(*division, b.fmul(division->operand(0), b.fdiv(b.float_constant(32, 1), division->operand(1))));
  }
  return !divisions.empty();
}

}  // namespace scoria::ir

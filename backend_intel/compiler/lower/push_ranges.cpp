// A constant that comes in the payload costs no instruction, but holds its register to the thread's end.
#include <algorithm>
#include <bit>
#include <map>

#include "backend_intel/compiler/lower/passes.h"
#include "backend_intel/isa/instruction.h"
#include "ir/passes/rewrite.h"

namespace scoria::intel {
namespace {

using namespace ir;

constexpr uint32_t most_registers = 32;
constexpr uint32_t most_with_attributes = 56;  // Those of a pixel shader are held as long.
constexpr uint32_t widest_gap = 1;

bool can_be_pushed(const Instr& instr) {
  return instr.op == Op::load_at && instr.space() == Space::buffer && instr.access() == ir::Access::read_only &&
         instr.bits == 32 && instr.operand(0)->is_constant() && !instr.operand(0)->is_constant(root_handle) &&
         instr.operand(1)->is_constant() && instr.operand(1)->literal() <= INT32_MAX;
}

PushedRange range_of(const Instr& load) {
  const uint32_t offset = load.operand(1)->literal();
  const uint32_t first = offset / register_bytes;
  return {static_cast<uint32_t>(load.operand(0)->literal()), first,
          divide_up(offset + 4 * load.components, register_bytes) - first};
}

// The runs of registers that are read, the most often read first.
std::vector<PushedRange> candidates(const Impl& impl) {
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> reads;
  for_each_instr(impl.body, [&](const Instr& instr) {
    if (!can_be_pushed(instr)) return;
    const PushedRange range = range_of(instr);
    for (uint32_t i = 0; i < range.count; ++i) ++reads[{range.handle, range.first + i}];
  });
  std::vector<std::pair<PushedRange, uint32_t>> runs;
  for (const auto& [place, count] : reads) {
    const auto [handle, number] = place;
    if (runs.empty() || runs.back().first.handle != handle ||
        number > runs.back().first.first + runs.back().first.count + widest_gap) {
      runs.push_back({{handle, number}, 0});
    }
    auto& [range, total] = runs.back();
    range.count = number - range.first + 1;
    total += count;
  }
  std::ranges::stable_sort(runs, std::greater(), &std::pair<PushedRange, uint32_t>::second);
  std::vector<PushedRange> ranges(runs.size());
  std::ranges::transform(runs, ranges.begin(), &std::pair<PushedRange, uint32_t>::first);
  return ranges;
}

}  // namespace

bool push_ranges(Shader& shader, Impl& impl, Parameters& parameters) {
  if (parameters.stage == HardwareStage::compute) return false;
  const uint32_t attributes = parameters.stage == HardwareStage::pixel ? 2 * std::popcount(shader.info.inputs_read) : 0;
  uint32_t room = std::min(most_registers, most_with_attributes - std::min(attributes, most_with_attributes));
  for (PushedRange range : candidates(impl)) {
    if (room == 0 || parameters.ranges.size() == max_pushed_ranges) break;
    range.count = std::min(range.count, room);
    room -= range.count;
    parameters.ranges.push_back(range);
  }
  return !parameters.ranges.empty() && rewrite_each(shader, impl, [&](Builder& b, Instr& instr) {
    if (!can_be_pushed(instr)) return false;
    const PushedRange wanted = range_of(instr);
    uint32_t start = 4 * first_range_argument;
    for (const PushedRange& range : parameters.ranges) {
      if (range.handle == wanted.handle && range.first <= wanted.first &&
          wanted.first + wanted.count <= range.first + range.count) {
        load_from_arguments(b, instr, start + instr.operand(1)->literal() - range.first * register_bytes);
        return true;
      }
      start += range.count * register_bytes;
    }
    return false;
  });
}

}  // namespace scoria::intel

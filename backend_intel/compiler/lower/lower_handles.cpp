// Names each descriptor through a table while that has room, and otherwise by its place, as abi.h describes.
#include <algorithm>
#include <bit>
#include <optional>

#include "backend_intel/compiler/lower/passes.h"
#include "ir/analysis/upper_bounds.h"
#include "ir/image.h"
#include "ir/passes/rewrite.h"

namespace scoria::intel {
namespace {

using namespace ir;

class HandleLowering {
 public:
  HandleLowering(Shader& shader, const Impl& impl, Parameters& parameters) : parameters_(parameters) {
    bool is_indexed = false;
    for_each_instr(impl.body, [&](const Instr& instr) {
      for (unsigned i = 0; i < handle_count(instr); ++i) is_indexed |= !instr.operand(i)->is_constant();
    });
    if (is_indexed) bounds_.emplace(shader, impl, shader.info.subgroup_size);
  }

  bool lower(Builder& b, Instr& instr) {
    if (handle_count(instr) == 0) return false;
    const std::vector<Value> before = operands_of(instr);
    instr.operands[0].set(name(b, instr.operand(0), parameters_.binding_table, max_binding_table_entries - 1));
    if (is_image(instr.op) && ImageOperation::of(instr).uses_sampler()) {
      instr.operands[1].set(name(b, instr.operand(1), parameters_.samplers, max_sampler_table_entries));
    }
    return operands_of(instr) != before;
  }

 private:
  static Value entry(Builder& b, uint32_t handle, std::vector<uint32_t>& table) {
    const size_t index = std::ranges::find(table, handle) - table.begin();
    if (index == table.size()) table.push_back(handle);
    return b.u32(index);
  }

  // The Root has no place, so one entry is kept for it.
  Value name(Builder& b, Value handle, std::vector<uint32_t>& table, size_t room) {
    if (handle->is_constant()) {
      const uint32_t number = handle->literal();
      if (table.size() < room || number == root_handle || std::ranges::count(table, number) != 0) {
        return entry(b, number, table);
      }
    }
    constexpr uint32_t offset_mask = bit_mask(handle_table_shift);
    const auto [dynamic, constant] = as_sum(handle);
    if (!dynamic || uint64_t{(*bounds_)[*dynamic]} + (constant & offset_mask) <= offset_mask) {
      Value start = argument(b, root_word(offsetof(Root, tables)) + (constant >> handle_table_shift));
      return b.iadd(dynamic ? b.iadd(start, dynamic) : start, b.u32(constant & offset_mask));
    }
    Value field = b.iadd(b.ishl(b.ushr(handle, b.u32(handle_table_shift)), b.u32(2)), b.u32(offsetof(Root, tables)));
    return b.iadd(load_from_root(b, entry(b, root_handle, parameters_.binding_table), field),
                  b.iand(handle, b.u32(offset_mask)));
  }

  Parameters& parameters_;
  std::optional<UpperBounds> bounds_;
};

}  // namespace

bool lower_handles(Shader& shader, Impl& impl, Parameters& parameters) {
  if (parameters.stage == HardwareStage::pixel) {
    const auto colors = static_cast<uint32_t>(shader.info.outputs_written);
    parameters.binding_table.assign(std::bit_width(colors | 1), render_target_handle);
  }
  HandleLowering lowering(shader, impl, parameters);
  return rewrite_each(shader, impl, [&](Builder& b, Instr& instr) { return lowering.lower(b, instr); });
}

}  // namespace scoria::intel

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

constexpr uint32_t surface_address_offset = 32;  // In a RENDER_SURFACE_STATE.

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
    if (instr.op == Op::atomic_at && instr.bits == 64) {
      replace(instr, atomic_by_address(b, instr));
      return true;
    }
    instr.operands[0].set(surface(b, instr.operand(0)));
    if (is_image(instr.op) && ImageOperation::of(instr).uses_sampler()) {
      instr.operands[1].set(name(b, instr.operand(1), parameters_.samplers, max_sampler_table_entries));
    }
    return true;
  }

 private:
  static Value entry(Builder& b, uint32_t handle, std::vector<uint32_t>& table) {
    const size_t index = std::ranges::find(table, handle) - table.begin();
    if (index == table.size()) table.push_back(handle);
    return b.u32(index);
  }

  // Entries are kept for the two buffers that have no place.
  Value surface(Builder& b, Value handle) {
    return name(b, handle, parameters_.binding_table, max_binding_table_entries - 2);
  }

  Value name(Builder& b, Value handle, std::vector<uint32_t>& table, size_t room) {
    if (handle->is_constant()) {
      const uint32_t number = handle->literal();
      if (table.size() < room || number == root_handle || std::ranges::count(table, number) != 0) {
        return entry(b, number, table);
      }
    }
    return place_of(b, handle);
  }

  Value read(Builder& b, uint32_t buffer, Value offset, unsigned bits) {
    return b.emit(Op::load_at, bits, {entry(b, buffer, parameters_.binding_table), offset},
                  immediates(Space::buffer, ir::Access::read_only));
  }

  // Only stateless messages have 64-bit atomics, so the shader finds the buffer's address and checks its bounds.
  Value atomic_by_address(Builder& b, const Instr& atomic) {
    std::vector<Value> operands = operands_of(atomic);
    Value size = b.emit(Op::buffer_size, 32, {surface(b, operands[0])});
    operands[0] = read(b, descriptors_handle, b.iadd(place_of(b, operands[0]), b.u32(surface_address_offset)), 64);
    Construct& branch = b.begin_if(b.ult(operands[1], b.isub(b.umax(size, b.u32(7)), b.u32(7))));
    b.exit(branch, std::array{b.emit(Op::atomic_at, 64, operands, immediates(Space::global, atomic.atomic_op()))});
    b.begin_else(branch);
    b.exit(branch, std::array{b.constant(64, 0)});
    b.end(branch);
    return branch.phis[0];
  }

  Value place_of(Builder& b, Value handle) {
    constexpr uint32_t offset_mask = bit_mask(handle_table_shift);
    const auto [dynamic, constant] = as_sum(handle);
    if (!dynamic || uint64_t{(*bounds_)[*dynamic]} + (constant & offset_mask) <= offset_mask) {
      Value start = argument(b, root_word(offsetof(Root, tables)) + (constant >> handle_table_shift));
      return b.iadd(dynamic ? b.iadd(start, dynamic) : start, b.u32(constant & offset_mask));
    }
    Value field = b.iadd(b.ishl(b.ushr(handle, b.u32(handle_table_shift)), b.u32(2)), b.u32(offsetof(Root, tables)));
    return b.iadd(read(b, root_handle, field, 32), b.iand(handle, b.u32(offset_mask)));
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

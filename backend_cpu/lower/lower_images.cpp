// Turns image instructions into reads of the view's header, or calls of the function that it names. See
// codegen/texture_descriptor.h.
#include <bit>
#include <optional>
#include <vector>

#include "backend_cpu/lower/host_state.h"
#include "backend_cpu/lower/passes.h"
#include "codegen/texture_descriptor.h"
#include "ir/passes/lower/passes.h"
#include "ir/walk.h"

namespace scoria::cpu {
namespace {

using namespace ir;
using codegen::TextureDescriptor;
using codegen::TextureHeader;
using Results = std::array<Value, max_components>;

Results zeros(Builder& b) { return {b.u32(0), b.u32(0), b.u32(0), b.u32(0)}; }

Value load_pointer(Builder& b, Value handle, uint32_t field) {
  const DescriptorPlace place = find_descriptor(b, handle);
  return load_read_only(b, place.table, b.iadd(place.offset, b.u32(field)), 64);
}

Results query(Builder& b, const Instr& instr) {
  const ImageOperation operation = ImageOperation::of(instr);
  Value view = load_pointer(b, instr.operand(0), offsetof(TextureDescriptor, view));
  Value size = b.select(b.ieq(view, b.constant(64, 0)), b.u32(0), b.u32(sizeof(TextureHeader)));
  // These loads stay where they are, since a descriptor that the shader does not get to may be stale.
  const auto read = [&](size_t offset) {
    return b.emit(Op::load_bounded, 32, {view, size, b.u32(offset)}, immediates(Space::buffer, Access::plain));
  };
  const auto extent = [&](size_t axis) { return read(offsetof(TextureHeader, extent) + 4 * axis); };

  Results results = zeros(b);
  if (operation.action == ImageAction::query_counts) {
    results[0] = read(offsetof(TextureHeader, level_count));
    results[1] = read(offsetof(TextureHeader, samples));
    return results;
  }
  const bool is_cube = operation.dimension == ImageDimension::cube;
  const bool is_flat = is_cube || operation.dimension == ImageDimension::two;
  const size_t axes = operation.dimension == ImageDimension::three ? 3 : is_flat ? 2 : 1;
  Value level = instr.extra_operands()[ImageOperands(operation).level.first].def();
  for (size_t axis = 0; axis < axes; ++axis) {
    Value whole = extent(axis);
    Value reduced = b.ushr(whole, level);
    results[axis] = reduced == whole ? whole : b.umin(b.umax(reduced, b.u32(1)), whole);
  }
  if (operation.arrayed) results[axes] = is_cube ? build_udiv(b, extent(2), 6) : extent(2);
  return results;
}

uint8_t used_components(const Instr& instr) {
  if (instr.op != Op::image_read) return instr.is_used();
  uint8_t used = 0;
  for (const Use& use : instr.uses()) used |= 1U << use.user()->get(Imm::component);
  return used;
}

Results results_of(const Construct& construct) {
  Results results = {};
  std::ranges::copy(construct.phis, results.begin());
  return results;
}

// The handles are uniform.
Results call(Builder& b, const Instr& instr, Value image_handle, Value sampler_handle, uint32_t lanes) {
  const codegen::TextureRequest request = {.operation = ImageOperation::of(instr),
                                           .lanes = static_cast<uint8_t>(lanes),
                                           .components = used_components(instr),
                                           .atomic_op = instr.op == Op::image_atomic ? instr.atomic_op() : AtomicOp()};
  Value null = b.constant(64, 0);
  Value view = load_pointer(b, image_handle, offsetof(TextureDescriptor, view));
  Value sampler =
      request.operation.uses_sampler() ? load_pointer(b, sampler_handle, offsetof(TextureDescriptor, sampler)) : null;

  Construct& branch = b.begin_if(b.ine(view, null));
  Value function =
      b.emit(Op::load_at, 64, {view, b.u32(offsetof(TextureHeader, access))}, immediates(Space::global, Access::plain));
  std::vector<Value> operands = {function, view, sampler, b.constant(64, std::bit_cast<uint64_t>(request))};
  for (const Use& word : instr.extra_operands()) operands.push_back(word.def());
  Value rows = b.emit(Op::call_host, 32, operands, {}, max_components);
  Results results = zeros(b);
  for (unsigned i = 0; i < max_components; ++i) {
    if (request.components >> i & 1) results[i] = b.extract(rows, i);
  }
  b.exit(branch, results);
  b.begin_else(branch);
  b.exit(branch, zeros(b));
  b.end(branch);
  return results_of(branch);
}

// Each turn serves the lanes that have the first one's handles. The other lanes' operands are passed too, so a quad
// keeps its derivatives.
Results call_for_each_handle(Builder& b, const Instr& instr, uint32_t lanes) {
  Construct& loop = b.begin_loop();
  const auto first = [&](Value handle) {
    return handle->is_constant() ? handle : b.emit(Op::read_first, 32, {handle});
  };
  Value image = first(instr.operand(0));
  Value sampler = instr.operand(1) == instr.operand(0) ? image : first(instr.operand(1));
  Value has_image = b.ieq(instr.operand(0), image);
  Construct& served = b.begin_if(b.iand(has_image, b.ieq(instr.operand(1), sampler)));
  b.exit(loop, call(b, instr, image, sampler, lanes));
  b.begin_else(served);
  b.exit(served);
  b.end(served);
  b.repeat(loop);
  b.end(loop);
  return results_of(loop);
}

void replace_by(Instr& instr, const Results& results) {
  if (instr.op == Op::image_atomic) rewrite_uses(instr, results[0]);
  while (instr.is_used()) {
    Instr& extract = *instr.first_use->user();
    replace(extract, results[extract.get(Imm::component)]);
  }
  remove(instr);
}

}  // namespace

bool lower_images(Shader& shader, Impl& impl, const BatchPlan& plan) {
  struct Work {
    Instr* instr;
    bool handles_vary;
  };
  std::vector<Work> work;
  std::optional<Uniformity> uniformity;
  const auto varies = [&](Value handle) {
    if (handle->is_constant()) return false;
    if (!uniformity) uniformity.emplace(shader, impl, plan.lane_group());
    return !uniformity->is_uniform(*handle);
  };
  for_each_instr(impl.body, [&](Instr& instr) {
    if (instr.op == Op::image_read || instr.op == Op::image_write || instr.op == Op::image_atomic)
      work.push_back({&instr, varies(instr.operand(0)) || varies(instr.operand(1))});
  });

  Builder b(shader, Cursor::at_start(impl.body));
  for (const auto& [instr, handles_vary] : work) {
    b.advance_to_replace(*instr);
    const bool is_query = ImageOperation::of(*instr).action >= ImageAction::query_size;
    replace_by(*instr, is_query       ? query(b, *instr)
                       : handles_vary ? call_for_each_handle(b, *instr, plan.lanes())
                                      : call(b, *instr, instr->operand(0), instr->operand(1), plan.lanes()));
  }
  return !work.empty();
}

}  // namespace scoria::cpu

#include "ir/image.h"

#include <utility>

namespace scoria::ir {

ImageOperands::ImageOperands(ImageOperation operation) {
  using enum ImageAction;
  const ImageAction action = operation.action;
  const bool is_cube = operation.dimension == ImageDimension::cube;
  const bool is_buffer = operation.dimension == ImageDimension::buffer;
  const uint32_t axes = is_cube ? 3 : is_buffer ? 1 : static_cast<uint32_t>(operation.dimension) + 1;
  const bool has_place = action < query_size;
  const auto take = [&](bool present, uint32_t length = 1) {
    return Group{std::exchange(count, count + present * length), present * length};
  };

  coordinates = take(has_place, axes);
  layer = take(has_place && operation.arrayed && action != query_level && (operation.uses_sampler() || !is_cube));
  reference = take(operation.compares);
  level = take(action == sample_bias || action == sample_level || action == query_size ||
               (action == fetch && !operation.multisampled && !is_buffer));
  gradient_x = take(action == sample_gradient, axes);
  gradient_y = take(action == sample_gradient, axes);
  min_level = take(operation.has_min_level);
  offset = take(operation.has_offset, axes);
  this->sample = take(has_place && operation.multisampled);
  texel = take(action == store || action == atomic, action == store ? 4 : 1);
}

size_t image_operand_count(const Instr& instr) {
  const bool has_comparand = instr.op == Op::image_atomic && instr.atomic_op() == AtomicOp::compare_exchange;
  return info(instr.op).operands + ImageOperands(ImageOperation::of(instr)).count + has_comparand;
}

}  // namespace scoria::ir

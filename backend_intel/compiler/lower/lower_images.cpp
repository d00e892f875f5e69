// The sampler wants a cube's direction on the cube, adds no offset to a fetch, and has a limit on its message.
#include <algorithm>

#include "backend_intel/compiler/lower/passes.h"
#include "ir/image.h"
#include "ir/passes/rewrite.h"

namespace scoria::intel {
namespace {

using namespace ir;
using Group = ImageOperands::Group;

class ImageLowering {
 public:
  ImageLowering(Builder& builder, Instr& instr)
      : b(builder), instr_(instr), operation_(ImageOperation::of(instr)), at_(operation_) {}

  bool run() {
    const std::vector<Value> before = operands_of(instr_);
    if (operation_.uses_sampler() && is_cube()) normalize();
    for (uint32_t i = 0; !operation_.uses_sampler() && i < at_.offset.count; ++i) {
      group(at_.coordinates)[i].set(b.iadd(operand(at_.coordinates, i), operand(at_.offset, i)));
    }
    if (has_too_many_gradients()) make_level_explicit();
    return operands_of(instr_) != before;
  }

 private:
  bool is_cube() const { return operation_.dimension == ImageDimension::cube; }
  std::span<Use> group(Group which) const { return instr_.extra_operands().subspan(which.first, which.count); }
  Value operand(Group which, uint32_t index = 0) const { return group(which)[index].def(); }
  Value size_along(uint32_t axis) { return b.fabs(operand(at_.coordinates, axis)); }

  void normalize() {
    Value scale = b.fdiv(b.float_constant(32, 1), b.fmax(b.fmax(size_along(0), size_along(1)), size_along(2)));
    for (const Group vector : {at_.coordinates, at_.gradient_x, at_.gradient_y}) {
      for (Use& part : group(vector)) part.set(b.fmul(part.def(), scale));
    }
  }

  // Three coordinates and their gradients leave room for only two of the rest.
  bool has_too_many_gradients() const {
    if (operation_.action != ImageAction::sample_gradient) return false;
    const bool has_header = operation_.has_offset || !instr_.operand(1)->is_constant();
    const unsigned tail = operation_.has_min_level ? 2 : is_cube() && operation_.arrayed;
    return tail + operation_.compares + has_header > 2;
  }

  // The part of a gradient that moves towards the face, and so changes nothing on it.
  Value growth(Group gradient) {
    const auto along = [&](uint32_t axis) { return b.fmul(operand(gradient, axis), operand(at_.coordinates, axis)); };
    return b.select(b.flt(size_along(2), b.fmax(size_along(0), size_along(1))),
                    b.select(b.flt(size_along(1), size_along(0)), along(0), along(1)), along(2));
  }

  Value squared_texels(Group gradient, Value size) {
    Value sum = b.float_constant(32, 0);
    for (uint32_t axis = 0; axis < gradient.count; ++axis) {
      Value step = operand(gradient, axis);
      if (is_cube()) {
        step =
            b.fmul(b.fsub(step, b.fmul(operand(at_.coordinates, axis), growth(gradient))), b.float_constant(32, 0.5));
      }
      step = b.fmul(step, b.convert(Op::u2f, 32, b.extract(size, is_cube() ? 0 : axis)));
      sum = b.ffma(step, step, sum);
    }
    return sum;
  }

  void make_level_explicit() {
    const ImageOperation query = {
        .action = ImageAction::query_size, .dimension = operation_.dimension, .arrayed = operation_.arrayed};
    Value size = b.emit(Op::image_read, 32, {instr_.operand(0), b.u32(0), b.u32(0)}, {query.immediate()}, 4);
    Value longest = b.fmax(squared_texels(at_.gradient_x, size), squared_texels(at_.gradient_y, size));
    Value level = b.fmul(b.flog2(longest), b.float_constant(32, 0.5));
    if (operation_.has_min_level) level = b.fmax(level, operand(at_.min_level));

    std::vector<Value> operands = operands_of(instr_);
    const auto extra = operands.begin() + info(instr_.op).operands;
    operands.insert(operands.erase(extra + at_.gradient_x.first, extra + at_.offset.first), level);
    b.shader().set_operands(instr_, operands);
    operation_.action = ImageAction::sample_level;
    operation_.has_min_level = 0;
    instr_.set(Imm::image, operation_.immediate());
  }

  Builder& b;
  Instr& instr_;
  ImageOperation operation_;
  const ImageOperands at_;
};

}  // namespace

bool lower_images(Shader& shader, Impl& impl) {
  return rewrite_each(shader, impl,
                      [](Builder& b, Instr& instr) { return is_image(instr.op) && ImageLowering(b, instr).run(); });
}

}  // namespace scoria::intel

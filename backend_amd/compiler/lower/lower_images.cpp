// Gives image instructions the operands that the hardware takes.
#include <vector>

#include "backend_amd/compiler/lower/passes.h"
#include "ir/image.h"
#include "ir/passes/lower/alu/terms.h"
#include "ir/passes/rewrite.h"

namespace scoria::amd {
namespace {

using namespace ir;
using namespace ir::alu;
using Group = ImageOperands::Group;

class ImageLowering {
 public:
  ImageLowering(Builder& builder, Instr& instr) : b(builder), instr_(instr), operation_(ImageOperation::of(instr)) {}

  bool run() {
    const ImageOperands at(operation_);
    const std::vector<Value> before = operands_of(instr_);
    if (at.layer.count != 0 && operation_.uses_sampler()) round_layer(group(at.layer)[0]);
    if (at.gradient_x.count != 0 && operation_.dimension == ImageDimension::cube) {
      for (const Group gradient : {at.gradient_x, at.gradient_y}) project(group(at.coordinates), group(gradient));
    }
    if (at.offset.count != 0) apply_offset(group(at.coordinates), group(at.offset));
    return operands_of(instr_) != before;
  }

 private:
  std::span<Use> group(Group which) const { return instr_.extra_operands().subspan(which.first, which.count); }

  // A cube's layer is added to its face, so it must not be negative.
  void round_layer(Use& layer) {
    Value whole = b.fround_even(layer.def());
    layer.set(operation_.dimension == ImageDimension::cube ? b.fmax(whole, b.float_constant(32, 0)) : whole);
  }

  // The quotient rule on s = sc / (2 |ma|), as in Vulkan's "Cube Map Derivative Transformation".
  void project(std::span<Use> direction, std::span<Use> gradient) {
    const AluOptions nothing_missing;
    Expander e(b, nothing_missing);
    const auto term = [&](const Use& use) { return Float{{&e, use.def()}}; };
    const auto size = [&](size_t axis) { return unary(Op::fabs, term(direction[axis])); };
    const Bool not_z = size(2) < binary(Op::fmax, size(0), size(1));
    const Bool is_x = size(1) < size(0);
    const auto by_axis = [&](Float x, Float y, Float z) { return select(not_z, select(is_x, x, y), z); };
    const Float major = by_axis(term(direction[0]), term(direction[1]), term(direction[2]));
    const Float sign = select(major < 0.0, literal_like(major, -1), literal_like(major, 1));
    const auto on_face = [&](std::span<Use> vector) {
      const Float x = term(vector[0]);
      const Float minus_y = unary(Op::fneg, term(vector[1]));
      const Float z = term(vector[2]);
      return std::array{by_axis(unary(Op::fneg, z * sign), x, x * sign), by_axis(minus_y, z * sign, minus_y)};
    };
    const Float inverse = literal_like(major, 1) / major;
    const Float growth = by_axis(term(gradient[0]), term(gradient[1]), term(gradient[2])) * inverse;
    const std::array place = on_face(direction);
    const std::array change = on_face(gradient);
    for (size_t i = 0; i < 2; ++i) {
      gradient[i].set(((change[i] - place[i] * growth) * (unary(Op::fabs, inverse) * 0.5)).value);
    }
  }

  // A sampler takes six bits for each axis, a byte apart. Without one, the offset is simply added.
  void apply_offset(std::span<Use> coordinates, std::span<Use> offset) {
    Value packed = b.u32(0);
    for (uint32_t axis = 0; axis < offset.size(); ++axis) {
      if (operation_.uses_sampler()) {
        packed = b.ior(packed, b.ishl(b.iand(offset[axis].def(), b.u32(0x3f)), b.u32(8 * axis)));
      } else {
        coordinates[axis].set(b.iadd(coordinates[axis].def(), offset[axis].def()));
      }
    }
    offset[0].set(packed);
  }

  Builder& b;
  Instr& instr_;
  ImageOperation operation_;
};

}  // namespace

bool lower_images(Shader& shader, Impl& impl) {
  return rewrite_each(shader, impl,
                      [](Builder& b, Instr& instr) { return is_image(instr.op) && ImageLowering(b, instr).run(); });
}

}  // namespace scoria::amd

// Prepares the instructions that read a descriptor, which the hardware takes only from scalar registers.
#include <algorithm>
#include <optional>
#include <vector>

#include "backend_amd/compiler/lower/passes.h"
#include "ir/analysis/uniformity.h"
#include "ir/image.h"
#include "ir/passes/lower/alu/terms.h"
#include "ir/passes/rewrite.h"

namespace scoria::amd {
namespace {

using namespace ir;
using namespace ir::alu;
using Group = ImageOperands::Group;

bool is_image(Op op) { return op == Op::image_read || op == Op::image_write || op == Op::image_atomic; }

std::vector<Value> operands_of(const Instr& instr) {
  std::vector<Value> operands(instr.operands.size());
  std::ranges::transform(instr.operands, operands.begin(), &Use::def);
  return operands;
}

// Its first operands.
unsigned handle_count(const Instr& instr) {
  if (is_image(instr.op)) return 2;
  if (instr.op == Op::load_at || instr.op == Op::store_at || instr.op == Op::atomic_at) {
    return instr.space() == Space::buffer;
  }
  return instr.op == Op::buffer_size;
}

class ImageLowering {
 public:
  ImageLowering(Builder& builder, Instr& instr) : b(builder), instr_(instr), operation_(ImageOperation::of(instr)) {}

  // In the loop over descriptors, a quad's lanes may sample at different times, so the differences are taken first.
  void make_gradients_explicit() {
    if (operation_.action != ImageAction::sample && operation_.action != ImageAction::sample_bias) return;
    const ImageOperands before(operation_);
    operation_.action = ImageAction::sample_gradient;
    std::vector<Value> operands = operands_of(instr_);

    std::vector<Value> gradients;
    for (const Derivative along : {Derivative::coarse_x, Derivative::coarse_y}) {
      for (const Use& coordinate : group(before.coordinates)) {
        Value gradient = b.emit(Op::derivative, 32, {coordinate.def()}, immediates(along));
        gradients.push_back(before.level.count ? b.fmul(gradient, b.fexp2(group(before.level)[0].def())) : gradient);
      }
    }
    const auto level = operands.begin() + info(instr_.op).operands + before.level.first;
    operands.insert(operands.erase(level, level + before.level.count), gradients.begin(), gradients.end());
    b.shader().set_operands(instr_, operands);
    instr_.set(Imm::image, operation_.immediate());
  }

  bool adapt_operands() {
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

// Each turn serves the lanes that have the first lane's descriptors.
void loop_over_descriptors(Builder& b, Instr& instr, const Uniformity& uniformity) {
  std::vector<Value> operands = operands_of(instr);
  Construct& loop = b.begin_loop();
  Value matches = b.boolean(true);
  for (unsigned i = 0; i < handle_count(instr); ++i) {
    if (i == 1 && instr.operand(1) == instr.operand(0)) {
      operands[1] = operands[0];
    } else if (!uniformity.is_uniform(*operands[i])) {
      const Sum handle = as_sum(operands[i]);
      Value first = b.emit(Op::read_first, 32, {handle.dynamic});
      matches = b.iand(matches, b.ieq(handle.dynamic, first));
      operands[i] = b.iadd(first, b.u32(handle.constant));
    }
  }
  Construct& branch = b.begin_if(matches);
  Value served = b.emit(instr.op, instr.bits, operands, instr.immediates, instr.components);
  // Only the components that are used, since they decide what the instruction fetches.
  std::vector<Value> results;
  std::array<size_t, max_components> places = {};
  const auto keep = [&](unsigned component) {
    Value result = b.extract(served, component);
    places[component] = std::ranges::find(results, result) - results.begin();
    if (places[component] == results.size()) results.push_back(result);
  };
  for (const Use& use : instr.uses()) keep(instr.components == 1 ? 0 : use.user()->get(Imm::component));
  b.exit(loop, results);
  b.begin_else(branch);
  b.exit(branch);
  b.end(branch);
  b.repeat(loop);
  b.end(loop);

  if (results.empty()) return remove(instr);
  std::array<Value, max_components> components = {};
  std::ranges::transform(places, components.begin(), [&](size_t place) { return loop.phis[place]; });
  replace_components(instr, components);
}

}  // namespace

bool lower_descriptors(Shader& shader, Impl& impl) {
  std::vector<Instr*> users;
  bool indexes = false;
  for_each_instr(impl.body, [&](Instr& instr) {
    bool is_indexed = false;
    for (unsigned i = 0; i < handle_count(instr); ++i) is_indexed |= !instr.operand(i)->is_constant();
    if (is_indexed || is_image(instr.op)) users.push_back(&instr);
    indexes |= is_indexed;
  });
  std::optional<Uniformity> uniformity;
  if (indexes) uniformity.emplace(shader, impl, LaneGroup{shader.info.subgroup_size, 1});

  // Last first, so that the operands are still those that were analysed.
  bool changed = false;
  Builder b(shader, Cursor::at_start(impl.body));
  for (auto user = users.rbegin(); user != users.rend(); ++user) {
    Instr& instr = **user;
    b.move_to(Cursor::before(instr));
    b.location = instr.location;
    const bool varies = indexes && std::ranges::any_of(instr.operands.first(handle_count(instr)), [&](const Use& use) {
                          return !uniformity->is_uniform(*use.def());
                        });
    if (is_image(instr.op)) {
      ImageLowering image(b, instr);
      if (varies) image.make_gradients_explicit();
      changed |= image.adapt_operands();
    }
    if (varies) loop_over_descriptors(b, instr, *uniformity);
    changed |= varies;
  }
  return changed;
}

}  // namespace scoria::amd

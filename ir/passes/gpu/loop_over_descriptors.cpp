// Serves the lanes of an instruction one descriptor at a time.
#include <algorithm>
#include <vector>

#include "ir/analysis/uniformity.h"
#include "ir/image.h"
#include "ir/passes/gpu/passes.h"
#include "ir/walk.h"

namespace scoria::ir {
namespace {

// In the loop, a quad's lanes may sample at different times, so the differences are taken first.
void make_gradients_explicit(Builder& b, Instr& instr) {
  ImageOperation operation = ImageOperation::of(instr);
  if (operation.action != ImageAction::sample && operation.action != ImageAction::sample_bias) return;
  const ImageOperands before(operation);
  operation.action = ImageAction::sample_gradient;
  std::vector<Value> operands = operands_of(instr);
  const auto level = operands.begin() + info(instr.op).operands + before.level.first;

  std::vector<Value> gradients;
  for (const Derivative along : {Derivative::coarse_x, Derivative::coarse_y}) {
    for (const Use& coordinate : instr.extra_operands().subspan(before.coordinates.first, before.coordinates.count)) {
      Value gradient = b.emit(Op::derivative, 32, {coordinate.def()}, immediates(along));
      gradients.push_back(before.level.count ? b.fmul(gradient, b.fexp2(*level)) : gradient);
    }
  }
  operands.insert(operands.erase(level, level + before.level.count), gradients.begin(), gradients.end());
  b.shader().set_operands(instr, operands);
  instr.set(Imm::image, operation.immediate());
}

// Each turn serves the lanes that have the first lane's descriptors.
void put_in_loop(Builder& b, Instr& instr, const Uniformity& uniformity) {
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

bool loop_over_descriptors(Shader& shader, Impl& impl) {
  const auto has_handle = [](const Instr& instr, auto&& which) {
    return std::ranges::any_of(instr.operands.first(handle_count(instr)), which, &Use::def);
  };
  std::vector<Instr*> indexed;
  for_each_instr(impl.body, [&](Instr& instr) {
    if (has_handle(instr, [](Value handle) { return !handle->is_constant(); })) indexed.push_back(&instr);
  });
  if (indexed.empty()) return false;
  const Uniformity uniformity(shader, impl, {shader.info.subgroup_size, 1});

  // Last first, so that the operands are still those that were analysed.
  bool changed = false;
  Builder b(shader, Cursor::at_start(impl.body));
  for (auto user = indexed.rbegin(); user != indexed.rend(); ++user) {
    Instr& instr = **user;
    if (!has_handle(instr, [&](Value handle) { return !uniformity.is_uniform(*handle); })) continue;
    b.move_to(Cursor::before(instr));
    b.location = instr.location;
    if (is_image(instr.op)) make_gradients_explicit(b, instr);
    put_in_loop(b, instr, uniformity);
    changed = true;
  }
  return changed;
}

}  // namespace scoria::ir

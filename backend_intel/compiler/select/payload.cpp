// Asks for the constants and inputs that the shader reads, and no others.
#include <algorithm>

#include "backend_intel/compiler/lower/passes.h"
#include "backend_intel/compiler/select/selection.h"
#include "ir/walk.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

using ir::SystemValue;

constexpr uint32_t most_pushed_inputs = 40;

void sort_and_merge(std::vector<uint32_t>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

void enable_compute_input(const Instr& instr, Parameters& parameters) {
  if (instr.op != Op::system_value) return;
  if (const std::optional<ComputeInput> input = compute_input_of(instr)) parameters.inputs |= input_bit(*input);
}

void enable_vertex_input(const Instr& instr, Parameters& parameters) {
  if (const std::optional<uint32_t> input = vertex_input_of(instr)) parameters.vertex_inputs.push_back(*input);
}

}  // namespace

std::optional<ComputeInput> compute_input_of(const Instr& instr) {
  switch (instr.system_value()) {
    case SystemValue::subgroup_id: return ComputeInput::subgroup_id;
    case SystemValue::local_invocation_index: return ComputeInput::local_index;
    case SystemValue::local_invocation_id:
      return static_cast<ComputeInput>(static_cast<uint32_t>(ComputeInput::local_id_x) + instr.get(ir::Imm::component));
    default: return std::nullopt;
  }
}

std::optional<uint32_t> vertex_input_of(const Instr& instr) {
  if (instr.op == Op::load_input) return 4 * instr.get(ir::Imm::slot) + instr.get(ir::Imm::component);
  if (instr.op != Op::system_value) return std::nullopt;
  if (instr.system_value() == SystemValue::vertex_index_zero_based) return vertex_input::vertex_id;
  if (instr.system_value() == SystemValue::instance_index_zero_based) return vertex_input::instance_id;
  return std::nullopt;
}

bool lay_out_payload(ir::Shader& shader, Parameters& parameters) {
  std::vector<Instr*> arguments;
  ir::for_each_instr(get_entrypoint(shader).body, [&](Instr& instr) {
    if (instr.op == Op::argument) {
      arguments.push_back(&instr);
      if (instr.get(ir::Imm::index) < first_range_argument) parameters.root_words.push_back(instr.get(ir::Imm::index));
    }
    switch (parameters.stage) {
      case HardwareStage::compute: return enable_compute_input(instr, parameters);
      case HardwareStage::vertex: return enable_vertex_input(instr, parameters);
      case HardwareStage::pixel: return enable_pixel_inputs(shader, instr, parameters);
    }
  });
  for (auto* list : {&parameters.root_words, &parameters.vertex_inputs, &parameters.attributes}) sort_and_merge(*list);
  if (parameters.attributes.size() > max_attributes) {
    fail(ErrorKind::over_limit,
         "the shader reads {} locations, counting PointCoord and PrimitiveId as one each; the Intel device's limit is "
         "{}",
         parameters.attributes.size(), max_attributes);
  }
  parameters.pushed_inputs = std::min<size_t>(parameters.vertex_inputs.size(), most_pushed_inputs);

  const uint32_t first_range = align_up(parameters.root_words.size(), register_dwords);
  bool changed = false;
  for (Instr* instr : arguments) {
    const uint32_t index = instr->get(ir::Imm::index);
    instr->set(ir::Imm::index, index < first_range_argument ? index_in(parameters.root_words, index)
                                                            : index - first_range_argument + first_range);
    changed |= instr->get(ir::Imm::index) != index;
  }
  return changed;
}

}  // namespace scoria::intel

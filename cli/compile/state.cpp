#include "cli/compile/state.h"

#include <algorithm>
#include <charconv>

#include "cli/derived_layout.h"
#include "cli/terminal.h"
#include "ir/evaluate.h"
#include "pipeline/compile.h"
#include "pipeline/registry.h"
#include "pipeline/stages.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::cli {
namespace {

using enum ScalarType::Kind;

template <typename Number, typename... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<uint64_t> parse_bits(std::string_view text, ScalarType type) {
  if (type.kind == boolean) {
    if (text == "true" || text == "1") return 1;
    return text == "false" || text == "0" ? std::optional<uint64_t>(0) : std::nullopt;
  }
  const bool is_raw = text.starts_with("0x");
  if (is_raw || type.kind == unsigned_integer) {
    const std::optional bits = parse_number<uint64_t>(text.substr(is_raw ? 2 : 0), is_raw ? 16 : 10);
    return bits && *bits <= bit_mask(type.bits) ? bits : std::nullopt;
  }
  if (type.kind == floating) {
    const std::optional number = parse_number<double>(text);
    return number ? std::optional(ir::encode_float(type.bits, *number)) : std::nullopt;
  }
  const std::optional number = parse_number<int64_t>(text);
  if (!number || sign_extend(*number, type.bits) != *number) return std::nullopt;
  return *number & bit_mask(type.bits);
}

uint64_t bits_for(const Assignment& assignment, ScalarType type) {
  if (type.bits == 0 || type.bits > 64) {
    fail(ErrorKind::invalid_input, "specialization constant {} has {} bits", assignment.constant, type.bits);
  }
  if (const std::optional bits = parse_bits(assignment.value, type)) return *bits;
  constexpr std::array kinds = {"", "a signed integer", "an unsigned integer", "a float"};
  fail(ErrorKind::invalid_input, "specialization constant {} takes {}, not '{}'", assignment.constant,
       type.kind == boolean ? "true or false" : fmt::format("{} of {} bits", kinds[size_t(type.kind)], type.bits),
       assignment.value);
}

std::vector<pipeline::SpecializationValue> specialize(const StateOptions& state, const ModuleInterface& interface) {
  std::vector<pipeline::SpecializationValue> values;
  for (const Assignment& assignment : state.specialization) {
    const auto is_meant = [&](const SpecializationConstant& constant) { return assignment.is_for(constant); };
    const auto constant = std::ranges::find_if(interface.constants, is_meant);
    if (constant != interface.constants.end()) values.push_back({constant->id, bits_for(assignment, constant->type)});
  }
  return values;
}

// Names that were typed must match, but when linking they need not name every stage.
ChosenStage choose_one(const StateOptions& state, std::span<const ChosenStage> candidates) {
  if (candidates.size() == 1 && (state.link || state.entry_points.empty())) return candidates[0];
  const std::vector<std::string> wanted =
      state.entry_points.empty() ? std::vector<std::string>{"main"} : state.entry_points;
  std::vector<std::string> names;
  for (const ChosenStage& candidate : candidates) {
    if (std::ranges::count(wanted, candidate.entry_point.name) > 0) return candidate;
    names.push_back(candidate.entry_point.name);
  }
  fail(ErrorKind::invalid_input, "there is no entry point '{}'; --entry takes one of: {}", joined(wanted),
       joined(names));
}

std::vector<ChosenStage> entry_points_of(std::span<const Module> modules, VkShaderStageFlags stages) {
  std::vector<ChosenStage> found;
  for (const Module& module : modules) {
    for (const EntryPoint& entry_point : module.interface.entry_points) {
      if (entry_point.stage & stages) found.push_back({&module, entry_point});
    }
  }
  return found;
}

void count_descriptors(DescriptorCounts& counts, const ModuleInterface& interface, const pipeline::StageKey& key) {
  for (const DeclaredBinding& declared : interface.bindings) {
    uint32_t count = declared.count;
    for (const pipeline::SpecializationValue& value : key.specialization) {
      if (value.id == declared.count_constant) count = value.bits;
    }
    // Several variables may alias one binding.
    DescriptorCount& most = counts[{declared.set, declared.binding}];
    most = {std::max(most.count, count), declared.is_texture};
  }
}

}  // namespace

void check_state(const StateOptions& state) {
  check_graphics_options(state.graphics);
  pipeline::make_key({.subgroup_size = state.subgroup_size, .options = state.options}, {pipeline::Words()},
                     pipeline::find_backend(state.device).info());
}

std::vector<ChosenStage> choose_stages(const StateOptions& state, std::span<const Module> modules) {
  std::vector<ChosenStage> stages;
  if (state.link) {
    for (const pipeline::StageKind& kind : pipeline::stage_kinds) {
      const std::vector<ChosenStage> candidates = entry_points_of(modules, kind.bit & VK_SHADER_STAGE_ALL_GRAPHICS);
      if (!candidates.empty()) stages.push_back(choose_one(state, candidates));
    }
    for (const Module& module : modules) {
      if (modules.size() == 1 || std::ranges::count(stages, &module, &ChosenStage::module) > 0) continue;
      fail(ErrorKind::invalid_input, "--link takes graphics shaders, one of each stage");
    }
    if (!stages.empty()) return stages;
  }

  // In a module of several stages, the compute shader is the one meant unless another is named.
  std::vector<ChosenStage> candidates = entry_points_of(modules, VK_SHADER_STAGE_COMPUTE_BIT);
  if (candidates.empty() || !state.entry_points.empty()) {
    const std::vector<ChosenStage> others = entry_points_of(modules, VK_SHADER_STAGE_ALL_GRAPHICS);
    candidates.insert(candidates.end(), others.begin(), others.end());
  }
  if (!candidates.empty()) return {choose_one(state, candidates)};
  if (modules[0].interface.entry_points.empty()) fail(ErrorKind::invalid_input, "the module has no entry point");
  fail(ErrorKind::unsupported, "task, mesh and ray tracing shaders are not supported");
}

pipeline::Modules spirv_of(std::span<const ChosenStage> stages) {
  pipeline::Modules modules;
  for (const ChosenStage& stage : stages) modules.emplace_back(stage.module->spirv);
  return modules;
}

pipeline::Key make_key(const StateOptions& state, std::span<const ChosenStage> stages) {
  const codegen::TargetInfo& target = pipeline::find_backend(state.device).info();
  pipeline::Key key = {
      .stages = {},
      .graphics = {.draws_points = state.graphics.points},
      .subgroup_size = stages[0].entry_point.stage == VK_SHADER_STAGE_COMPUTE_BIT ? state.subgroup_size : 0,
      .options = state.options};
  DescriptorCounts counts;
  for (const auto& [module, entry_point] : stages) {
    key.stages.push_back({.stage = entry_point.stage,
                          .entry_point = entry_point.name,
                          .specialization = specialize(state, module->interface)});
    const pipeline::StageKey& stage = key.stages.back();
    count_descriptors(counts, module->interface, stage);
    const auto translated = [&, &spirv = module->spirv] {
      return pipeline::translate(stage, spirv, target.default_subgroup_size);
    };
    // A control shader that is alone has nothing after it to link with.
    if (stage.stage < VK_SHADER_STAGE_FRAGMENT_BIT) {
      key.graphics.keeps_outputs =
          !state.link || (stages.size() == 1 && stage.stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT);
    }
    if (stage.stage == VK_SHADER_STAGE_VERTEX_BIT) {
      key.graphics.vertex = vertex_state(state.graphics, *translated());
    } else if (stage.stage == VK_SHADER_STAGE_FRAGMENT_BIT) {
      key.graphics.fragment = fragment_state(state.graphics, *translated());
    }
  }
  key.bindings = derive_layout(counts, target);
  return pipeline::make_key(std::move(key), spirv_of(stages), target);
}

}  // namespace scoria::cli

#include "cli/compile/state.h"

#include <algorithm>
#include <charconv>

#include "cli/derived_layout.h"
#include "cli/terminal.h"
#include "ir/evaluate.h"
#include "pipeline/registry.h"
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

std::string choose_entry_point(const std::string& wanted, const ModuleInterface& interface) {
  const std::vector<std::string>& names = interface.compute_entry_points;
  if (names.empty() && interface.has_other_entry_points) {
    fail(ErrorKind::unsupported, "only compute shaders are supported yet");
  }
  if (names.empty()) fail(ErrorKind::invalid_input, "the module has no entry point");
  if (wanted.empty() && names.size() == 1) return names[0];
  std::string name = wanted.empty() ? "main" : wanted;
  if (std::ranges::count(names, name) == 0) {
    fail(ErrorKind::invalid_input, "there is no entry point '{}'; --entry takes one of: {}", name, joined(names));
  }
  return name;
}

DescriptorCounts count_descriptors(const ModuleInterface& interface, const pipeline::Key& key) {
  DescriptorCounts counts;
  for (const DeclaredBinding& declared : interface.bindings) {
    uint32_t count = declared.count;
    for (const pipeline::SpecializationValue& value : key.specialization) {
      if (value.id == declared.count_constant) count = value.bits;
    }
    // Several variables may alias one binding.
    uint32_t& most = counts[{declared.set, declared.binding}];
    most = std::max(most, count);
  }
  return counts;
}

}  // namespace

void check_state(const StateOptions& state) {
  pipeline::make_key({.subgroup_size = state.subgroup_size, .options = state.options}, {},
                     pipeline::find_backend(state.device).info());
}

pipeline::Key make_key(const StateOptions& state, const ModuleInterface& interface, std::span<const uint32_t> spirv) {
  const codegen::TargetInfo& target = pipeline::find_backend(state.device).info();
  pipeline::Key key = {.entry_point = choose_entry_point(state.entry_point, interface),
                       .specialization = specialize(state, interface),
                       .subgroup_size = state.subgroup_size,
                       .options = state.options};
  key.bindings = derive_layout(count_descriptors(interface, key), target);
  return pipeline::make_key(std::move(key), spirv, target);
}

}  // namespace scoria::cli

#include "icd/rendering/vertex_input.h"

#include <algorithm>

#include "engine/raster/vertices/vertex_input.h"
#include "icd/api/structures.h"
#include "icd/commands/command_buffer.h"
#include "icd/device/device.h"
#include "support/error.h"

namespace scoria::icd {
namespace {

using fixed_function::VertexAttribute;

template <typename Attribute, typename Binding>
const Binding& binding_of(const Attribute& attribute, std::span<const Binding> bindings) {
  check_vertex_binding(attribute.binding);
  const auto binding = std::ranges::find(bindings, attribute.binding, &Binding::binding);
  if (binding == bindings.end()) {
    fail(ErrorKind::invalid_input, "the attribute at location {} reads binding {}, which is not described",
         attribute.location, attribute.binding);
  }
  return *binding;
}

template <typename Attribute>
VertexAttribute read_attribute(const Attribute& attribute, VkVertexInputRate rate, uint32_t divisor) {
  return {.location = attribute.location,
          .binding = attribute.binding,
          .format = attribute.format,
          .offset = attribute.offset,
          .per_instance = rate == VK_VERTEX_INPUT_RATE_INSTANCE,
          .divisor = divisor};
}

uint32_t divisor_of(const VkPipelineVertexInputStateCreateInfo& info, uint32_t binding) {
  const auto* given = find_extension<const VkPipelineVertexInputDivisorStateCreateInfoEXT>(
      info, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
  if (!given) return 1;
  const std::span divisors(given->pVertexBindingDivisors, given->vertexBindingDivisorCount);
  const auto found = std::ranges::find(divisors, binding, &VkVertexInputBindingDivisorDescriptionEXT::binding);
  return found == divisors.end() ? 1 : found->divisor;
}

}  // namespace

fixed_function::VertexState read_vertex_input(const VkPipelineVertexInputStateCreateInfo& info,
                                              std::vector<uint32_t>& strides) {
  const std::span bindings(info.pVertexBindingDescriptions, info.vertexBindingDescriptionCount);
  fixed_function::VertexState vertex;
  for (const auto& attribute : std::span(info.pVertexAttributeDescriptions, info.vertexAttributeDescriptionCount)) {
    const VkVertexInputBindingDescription& binding = binding_of(attribute, bindings);
    vertex.attributes.push_back(read_attribute(attribute, binding.inputRate, divisor_of(info, binding.binding)));
    if (strides.size() <= attribute.binding) strides.resize(attribute.binding + 1);
    strides[attribute.binding] = binding.stride;
  }
  return vertex;
}

void check_vertex_binding(uint32_t binding) {
  if (binding >= fixed_function::max_vertex_bindings) {
    fail(ErrorKind::over_limit, "vertex binding {} is past maxVertexInputBindings, {}", binding,
         fixed_function::max_vertex_bindings);
  }
}

void api::cmd_set_vertex_input(CommandBuffer& commands, std::span<const VkVertexInputBindingDescription2EXT> bindings,
                               std::span<const VkVertexInputAttributeDescription2EXT> attributes) {
  uint32_t locations = 0;
  for (const auto& attribute : attributes) {
    if (attribute.location >= ir::max_locations) {
      fail(ErrorKind::over_limit, "location {} is past maxVertexInputAttributes, {}", attribute.location,
           ir::max_locations);
    }
    locations = std::max(locations, attribute.location + 1);
  }
  const std::span by_location = commands.arena().make_array<engine::RoutineAttribute>(locations);
  engine::VertexInput input = {by_location};
  for (const auto& attribute : attributes) {
    const VkVertexInputBindingDescription2EXT& binding = binding_of(attribute, bindings);
    by_location[attribute.location] = {read_attribute(attribute, binding.inputRate, binding.divisor),
                                       commands.device().routines(), fixed_function::step_lanes};
    input.binding_count = std::max(input.binding_count, attribute.binding + 1);
  }
  for (const auto& binding : bindings) commands.draws().vertex_buffer(binding.binding).stride = binding.stride;
  commands.draws().edit_dynamic_state().vertex_input = commands.arena().make<engine::VertexInput>(input);
}

}  // namespace scoria::icd

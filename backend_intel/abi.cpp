#include "backend_intel/abi.h"

#include <algorithm>

#include "backend_intel/isa/instruction.h"
#include "support/bits.h"
#include "support/error.h"

namespace scoria::intel {
namespace {

[[noreturn]] void refuse(std::string_view why) {
  fail(ErrorKind::invalid_input, "the binary is not one of the Intel back end's: {}", why);
}

// A list is its length and then its elements. `word` takes each number, and `size` each list before its elements.
template <typename AnyParameters>
void for_each_word(AnyParameters& parameters, auto word, auto size) {
  auto& [stage, width, shared, scratch, inputs, outputs, pushed, first_varying, interpolator, binding_table, samplers,
         root_words, ranges, vertex_inputs, attributes] = parameters;
  word(stage);
  for (auto* number : {&width, &shared, &scratch, &inputs, &outputs, &pushed, &first_varying, &interpolator}) {
    word(*number);
  }
  for (auto* list : {&binding_table, &samplers, &root_words, &vertex_inputs, &attributes}) {
    size(*list);
    for (auto& number : *list) word(number);
  }
  size(ranges);
  for (auto& range : ranges) {
    for (auto* number : {&range.handle, &range.first, &range.count}) word(*number);
  }
}

void check_limits(const Parameters& p) {
  using enum HardwareStage;
  const auto all_below = [](const std::vector<uint32_t>& list, uint32_t limit, uint32_t ignored = 0) {
    return std::ranges::all_of(list, [&](uint32_t number) { return (number & ~ignored) < limit; });
  };
  const uint32_t widest = p.stage == compute ? 32 : p.stage == pixel ? 16 : 8;
  if (p.stage > pixel || !std::has_single_bit(p.width) || p.width < 8 || p.width > widest) refuse("stage or width");
  if (p.binding_table.size() > max_binding_table_entries || p.samplers.size() > max_sampler_table_entries) {
    refuse("too many table entries");
  }
  if (!all_below(p.root_words, root_word(sizeof(Root))) || !all_below(p.vertex_inputs, vertex_input::count) ||
      !all_below(p.attributes, attribute::count, attribute::flat) || p.attributes.size() > max_attributes ||
      p.pushed_inputs > p.vertex_inputs.size() || p.vertex_inputs.size() > vertex_input::count) {
    refuse("unknown inputs");
  }
  if (p.ranges.size() > (p.stage == compute ? 0 : max_pushed_ranges) ||
      std::ranges::any_of(p.ranges, [](const PushedRange& range) { return range.count > max_constant_registers; }) ||
      p.first_input_register() - p.first_constant_register() > max_constant_registers ||
      p.payload_registers() > register_count) {
    refuse("too large a payload");
  }
  if (p.scratch_bytes > max_scratch_bytes) refuse("too much scratch memory");
}

}  // namespace

uint32_t Parameters::register_of(PixelInput input) const {
  uint32_t number = 2;
  for (uint8_t i = 0; i < static_cast<uint8_t>(input); ++i) {
    const auto earlier = static_cast<PixelInput>(i);
    if (!has(earlier)) continue;
    number += earlier == PixelInput::sample_position ? 1 : width / (earlier < PixelInput::depth ? 4 : 8);
  }
  return number;
}

uint32_t Parameters::first_constant_register() const {
  if (stage == HardwareStage::pixel) return register_of(PixelInput::count);
  return stage == HardwareStage::vertex ? 2 : 1;
}

uint32_t Parameters::range_register(size_t range) const {
  uint32_t number = first_constant_register() + divide_up(root_words.size(), 8);
  for (size_t i = 0; i < range; ++i) number += ranges[i].count;
  return number;
}

uint32_t Parameters::register_of(ComputeInput input) const {
  const uint32_t before = inputs & (input_bit(input) - 1);
  return first_input_register() + (before & 1) + std::popcount(before >> 1) * width / 8;
}

uint32_t Parameters::payload_registers() const {
  if (stage == HardwareStage::compute) return register_of(ComputeInput::count);
  return first_input_register() + (stage == HardwareStage::vertex ? pushed_inputs : 2 * attributes.size());
}

std::vector<uint32_t> to_words(const Parameters& parameters) {
  std::vector<uint32_t> words;
  const auto put = [&](auto number) { words.push_back(static_cast<uint32_t>(number)); };
  for_each_word(parameters, put, [&](const auto& list) { put(list.size()); });
  return words;
}

Parameters read_parameters(std::span<const uint32_t> words) {
  const auto take = [&]<typename Number>(Number& number) {
    if (words.empty()) refuse("too few parameters");
    number = static_cast<Number>(words.front());
    words = words.subspan(1);
  };
  Parameters parameters;
  for_each_word(parameters, take, [&](auto& list) {
    size_t size = 0;
    take(size);
    if (size > words.size()) refuse("too few parameters");
    list.resize(size);
  });
  if (!words.empty()) refuse("too many parameters");
  check_limits(parameters);
  return parameters;
}

}  // namespace scoria::intel

#include "tests/random_program/plan.h"

#include <algorithm>

#include "ir/text/spelling.h"

namespace scoria::random_program {

using ir::Space;

Plan::Plan(Program& planned, uint64_t seed, const Options& asked) : program(planned), options(asked), random(seed) {
  for (size_t i = 0; i < features_.size(); ++i) features_[i] = random.percent(65) && !options.without[i];
  choose_shape();
  uint32_t& subgroup_size = program.shader->info.subgroup_size;
  if (subgroup_size < options.least_subgroup_size) subgroup_size = options.least_subgroup_size << seed % 2;
  subgroup_size = std::min(subgroup_size, options.most_subgroup_size);
  while (subgroup_size * options.most_subgroups < workgroup_invocations()) subgroup_size *= 2;
  program.push_constants = random.bytes(push_constant_data + push_constant_data_size);
  push_constants = add_variable("push", Space::push_constant, program.push_constants.size());
  checksum = add_variable("checksum", Space::private_, 4);
  flag = add_variable("flag", Space::private_, 4);
  pointer_holder = add_variable("pointer", Space::private_, 8);
  add_buffers();
  add_arrays();
}

uint32_t Plan::workgroup_count() const {
  return program.num_workgroups[0] * program.num_workgroups[1] * program.num_workgroups[2];
}

void Plan::choose_shape() {
  using Size = std::array<uint32_t, 3>;
  constexpr Size shapes[] = {{1, 1, 1},  {7, 3, 1},  {8, 8, 1}, {16, 4, 2}, {64, 1, 1}, {100, 1, 1}, {5, 1, 1},
                             {32, 1, 1}, {16, 1, 1}, {4, 4, 1}, {2, 3, 4},  {1, 9, 1},  {12, 2, 1},  {8, 1, 1}};
  constexpr Size large_shapes[] = {{16, 16, 1}, {32, 6, 1}, {256, 1, 1}, {64, 3, 1}, {32, 2, 3}, {1024, 1, 1}};
  constexpr Size grids[] = {{1, 1, 1}, {2, 1, 1}, {3, 1, 1}, {2, 2, 1}, {1, 2, 2}, {5, 1, 1}};
  constexpr uint32_t most_invocations = 130;
  ir::ShaderInfo& info = program.shader->info;
  info.workgroup_size = random.percent(5) ? random.element_of(large_shapes) : random.element_of(shapes);
  info.subgroup_size = random.one_of({8, 8, 8, 16, 32, 64});
  do {
    program.num_workgroups = random.element_of(grids);
  } while (workgroup_count() > 1 && workgroup_count() * workgroup_invocations() > most_invocations);
  if (random.percent(25)) program.base_workgroup = {random.below(100), random.below(3), random.below(3)};
  numbers_by_global_id = random.percent(50);
}

uint32_t Plan::add_variable(std::string_view name, Space space, uint32_t size) {
  std::vector<ir::Variable>& variables = program.shader->variables;
  variables.push_back({.name = std::string(name), .space = space, .size = size, .alignment = size % 8 ? 4U : 8U});
  return variables.size() - 1;
}

uint32_t Plan::built_in_variable(ir::SystemValue which, uint32_t components) {
  std::vector<ir::Variable>& variables = program.shader->variables;
  const auto found = std::ranges::find(variables, which, &ir::Variable::system_value);
  if (found != variables.end()) return found - variables.begin();
  const std::string_view name = ir::text::immediate_words(ir::Imm::system_value)[static_cast<size_t>(which)];
  const uint32_t index = add_variable(name, Space::input, 4 * components);
  variables[index].system_value = which;
  return index;
}

void Plan::add_buffer(Binding where, uint32_t least_size, uint32_t most_size) {
  for (uint32_t index = 0; index < where.count; ++index) {
    const uint32_t size = random.between(least_size, most_size);
    const bool is_null = least_size == 0 && random.percent(10);
    program.buffers.push_back({where.set, where.binding, index, random.bytes(is_null ? 0 : size)});
  }
}

void Plan::add_buffers() {
  const uint32_t result_size = 4 * workgroup_count() * workgroup_invocations();
  const uint32_t slots_size = 8 * slot_count * workgroup_count();
  program.addressed_buffers.push_back(program.buffers.size());
  add_buffer(input_buffer, input_size, input_size + 40);
  add_buffer(input_array, 0, input_size);
  add_buffer(result_buffer, result_size, result_size);
  add_buffer(slot_buffer, slots_size, slots_size);
  add_buffer(counter_buffers, 16, 64);
  program.addressed_buffers.push_back(program.buffers.size());
  for (int i = 0; i < 3; ++i) add_owned_buffer();
}

void Plan::add_owned_buffer() {
  const bool is_first = owned_buffers.empty();
  OwnedBuffer buffer = {.where = {2, 3 * static_cast<uint32_t>(owned_buffers.size())}};
  buffer.element_size = random.one_of({4, 4, 4, 8, 12, 16, 32});
  if (!is_first && has(Feature::narrow) && random.percent(30)) buffer.element_size = random.one_of({1, 2, 6});
  if (!is_first && random.percent(35)) buffer.where.count = 3;
  buffer.step = random.one_of({1, 1, 1, 1, 2, 4, -1, -2});
  buffer.scatter = random.percent(20) ? random.between(1, 7) : 0;
  buffer.row_pitch = align_up(workgroup_count() * workgroup_invocations(), 8U) * std::abs(buffer.step);
  buffer.first = buffer.step < 0 ? static_cast<int32_t>(buffer.row_pitch) - 1 : 0;
  if (!is_first && random.percent(40)) buffer.first -= static_cast<int32_t>(random.between(1, 5));

  const uint32_t row_size = buffer.row_pitch * buffer.element_size;
  const uint32_t size = is_first ? OwnedBuffer::rows * row_size : random.between(1, OwnedBuffer::rows) * row_size;
  add_buffer(buffer.where, is_first ? size : size - row_size / 2, size);
  owned_buffers.push_back(buffer);
}

Array Plan::add_array(std::string_view name, Space space, uint32_t element_size, uint32_t length) {
  return {add_variable(name, space, element_size * length), element_size, length};
}

void Plan::add_arrays() {
  const auto element_size = [&] { return random.one_of<uint32_t>({4, 4, 8, 12, 16}); };
  for (const uint32_t length : {random.between(2, 5), random.between(1, 3), 1U}) {
    private_arrays.push_back(add_array("array", Space::private_, element_size(), length));
  }
  own = add_array("own", Space::shared, element_size(), workgroup_invocations());
  board = add_array("board", Space::shared, element_size(), workgroup_invocations());
  tallies = add_array("tallies", Space::shared, 4, std::min(4U, workgroup_invocations()));
}

}  // namespace scoria::random_program

// Stands for the GPGPU walker.
#include <algorithm>

#include "backend_intel/device/launch.h"

namespace scoria::intel {
namespace {

constexpr uint32_t barrier_id = 5;  // Any will do, since a worker runs one group at a time.

}  // namespace

std::vector<uint32_t> per_thread_constants(const LoadedShader& shader) {
  const Parameters& parameters = shader.parameters;
  std::vector<uint32_t> words;
  if (parameters.stage != HardwareStage::compute) return words;
  const uint32_t row = shader.workgroup_size[0];
  const uint32_t plane = row * shader.workgroup_size[1];
  for (uint32_t thread = 0; thread < shader.group_threads; ++thread) {
    const auto append = [&](ComputeInput input, auto value_of_index) {
      for (uint32_t lane = 0; parameters.has(input) && lane < parameters.width; ++lane) {
        words.push_back(value_of_index(thread * parameters.width + lane));
      }
    };
    if (parameters.has(ComputeInput::subgroup_id)) words.insert(words.end(), register_dwords, thread);
    append(ComputeInput::local_id_x, [&](uint32_t index) { return index % row; });
    append(ComputeInput::local_id_y, [&](uint32_t index) { return index % plane / row; });
    append(ComputeInput::local_id_z, [&](uint32_t index) { return index / plane; });
    append(ComputeInput::local_index, [&](uint32_t index) { return index; });
  }
  return words;
}

void run_workgroups(const LoadedShader& shader, std::span<const uint32_t> per_thread,
                    const codegen::DispatchState& state, const codegen::WorkgroupRow& row, std::byte* scratch) {
  Launch launch(shader, HardwareStage::compute, state, scratch);
  const uint32_t width = shader.parameters.width;
  const auto [x, y, z] = shader.workgroup_size;
  const uint32_t last_lanes = x * y * z - (shader.group_threads - 1) * width;
  const uint32_t first_input = shader.parameters.first_input_register() * register_dwords;
  const size_t input_words = per_thread.size() / shader.group_threads;
  for (uint32_t i = 0; i < row.count; ++i) {
    const std::array id = {row.first[0] + i, row.first[1], row.first[2]};
    ThreadGroup& threads = launch.begin(id == state.base_workgroup);
    for (uint32_t thread = 0; thread < shader.group_threads; ++thread) {
      uint32_t* registers = threads.registers(thread).data();
      for (size_t axis = 0; axis < id.size(); ++axis) registers[workgroup_id_dwords[axis]] = id[axis];
      registers[2] = barrier_id << 24;
      std::ranges::copy(per_thread.subspan(thread * input_words, input_words), registers + first_input);
    }
    threads.set_dispatch_mask(shader.group_threads - 1, bit_mask(last_lanes));
    threads.run();
  }
}

}  // namespace scoria::intel

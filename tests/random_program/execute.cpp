#include "tests/random_program/execute.h"

#include <algorithm>

namespace scoria::random_program {

Options options_for(const codegen::TargetInfo& target) {
  return {.least_subgroup_size = target.min_subgroup_size,
          .most_subgroup_size = target.max_subgroup_size,
          .most_subgroups = std::min(target.max_workgroup_subgroups, Options().most_subgroups),
          .has_float64 = target.has_float64,
          .has_shared_int64_atomics = target.has_shared_int64_atomics};
}

void execute(const codegen::Backend& backend, const codegen::Binary& binary, const ir::Dispatch& dispatch) {
  codegen::DispatchState state = {.num_workgroups = dispatch.num_workgroups, .base_workgroup = dispatch.base_workgroup};
  std::ranges::copy(dispatch.push_constants, state.push_constants.begin());
  // Sets, and the buffers in each, are in order and have no gaps between their descriptors.
  std::array<std::vector<std::byte>, ir::descriptor_table_count> tables;
  const uint32_t descriptor_size = backend.info().buffer_descriptor_size;
  for (const ir::BoundBuffer& buffer : dispatch.buffers) {
    std::vector<std::byte>& table = tables[buffer.set];
    table.resize(table.size() + descriptor_size);
    state.tables[buffer.set] = {table.data(), static_cast<uint32_t>(table.size())};
    if (buffer.bytes.empty()) continue;
    backend.write_buffer_descriptor(&table[table.size() - descriptor_size],
                                    {buffer.bytes.data(), static_cast<uint32_t>(buffer.bytes.size())});
  }

  const std::unique_ptr<codegen::Executable> executable = backend.load(binary, {});
  std::vector<std::byte> memory(executable->scratch_size() + codegen::scratch_alignment, std::byte{0x5a});
  const uintptr_t scratch = align_up(reinterpret_cast<uintptr_t>(memory.data()), codegen::scratch_alignment);
  const auto [x, y, z] = dispatch.base_workgroup;
  for (uint32_t layer = 0; layer < dispatch.num_workgroups[2]; ++layer) {
    for (uint32_t row = 0; row < dispatch.num_workgroups[1]; ++row) {
      executable->run(state, {{x, y + row, z + layer}, dispatch.num_workgroups[0]},
                      reinterpret_cast<std::byte*>(scratch));
    }
  }
}

uint64_t statistic(const codegen::Binary& binary, std::string_view name) {
  const auto found = std::ranges::find(binary.statistics, name, &codegen::Statistic::name);
  return found == binary.statistics.end() ? 0 : found->value;
}

}  // namespace scoria::random_program

#include "tests/random_program/run.h"

#include <fmt/core.h>

#include <cstring>

namespace scoria::random_program {
namespace {

constexpr ptrdiff_t guard_size = 64;
constexpr std::byte guard_byte{0xa5};

}  // namespace

std::vector<ir::BindingLayout> binding_layouts(const Program& program, uint32_t descriptor_size) {
  std::vector<ir::BindingLayout> layouts;
  std::array<uint32_t, ir::max_descriptor_sets> table_sizes = {};
  for (const Buffer& buffer : program.buffers) {
    if (buffer.index == 0) {
      layouts.push_back({buffer.set, buffer.binding, buffer.set, table_sizes[buffer.set], descriptor_size});
    }
    ++layouts.back().count;
    table_sizes[buffer.set] += descriptor_size;
  }
  return layouts;
}

Run::Run(const Program& program, uint32_t descriptor_size) : push_constants_(program.push_constants) {
  dispatch_.num_workgroups = program.num_workgroups;
  dispatch_.base_workgroup = program.base_workgroup;
  dispatch_.layouts = binding_layouts(program, descriptor_size);
  dispatch_.push_constants = push_constants_;
  dispatch_.step_limit = 1'000'000;
  for (const Buffer& buffer : program.buffers) {
    std::vector<std::byte>& bytes = guarded_.emplace_back(2 * guard_size, guard_byte);
    bytes.insert(bytes.begin() + guard_size, buffer.bytes.begin(), buffer.bytes.end());
    bytes.resize(align_up(bytes.size(), 4U), guard_byte);
    dispatch_.buffers.push_back({buffer.set, buffer.binding, buffer.index, {&bytes[guard_size], buffer.bytes.size()}});
  }
  for (size_t i = 0; i < program.addressed_buffers.size(); ++i) {
    const auto address = reinterpret_cast<uint64_t>(dispatch_.buffers[program.addressed_buffers[i]].bytes.data());
    std::memcpy(&push_constants_[i * sizeof address], &address, sizeof address);
  }
}

std::string Run::difference_from(const Run& expected) const {
  for (size_t i = 0; i < guarded_.size(); ++i) {
    if (std::memcmp(guarded_[i].data(), expected.guarded_[i].data(), guarded_[i].size()) == 0) continue;
    for (ptrdiff_t offset = 0;; offset += 4) {
      uint32_t found = 0;
      uint32_t wanted = 0;
      std::memcpy(&found, &guarded_[i][offset], 4);
      std::memcpy(&wanted, &expected.guarded_[i][offset], 4);
      if (found == wanted) continue;
      const ir::BoundBuffer& buffer = dispatch_.buffers[i];
      return fmt::format("set {}, binding {}[{}], of {} bytes, has {:#010x} at offset {} instead of {:#010x}",
                         buffer.set, buffer.binding, buffer.index, buffer.bytes.size(), found, offset - guard_size,
                         wanted);
    }
  }
  return "";
}

}  // namespace scoria::random_program

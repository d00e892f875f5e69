// The reference for what IR means, at every stage of lowering. Passes and back ends are tested against it.
//
// It is strict where that finds faults: unspecified bits read as a fixed pattern rather than as 0, and an access that
// a back end would not check (private, I/O, push-constant or global) is refused if it leaves its object.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ir/ir.h"
#include "ir/layout.h"

namespace scoria::ir {

struct BoundBuffer {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t index = 0;  // In the binding's array of descriptors.
  std::span<std::byte> bytes;
};

struct Dispatch {
  std::array<uint32_t, 3> num_workgroups = {1, 1, 1};
  std::array<uint32_t, 3> base_workgroup = {};
  // A descriptor that is not here is null. A descriptor index is clamped to the last that is here, or in `layouts`.
  std::vector<BoundBuffer> buffers;
  // Needed once pointers are lowered, to tell which buffer a handle names.
  std::vector<BindingLayout> layouts;
  // What device addresses, which are host addresses, may reach besides the buffers.
  std::vector<std::span<std::byte>> global_memory;
  std::span<const std::byte> push_constants;  // The rest are 0.
  // By variable name: an input's or output's bytes for each invocation of the dispatch, one after another.
  std::map<std::string, std::span<std::byte>> io;
  // For a vertex shader, each invocation is the next vertex of one instance.
  uint32_t base_vertex = 0;
  uint32_t base_instance = 0;
  // Instructions that one subgroup may run, so that a wrongly endless loop is an error and not a hang.
  uint64_t step_limit = 100'000'000;
};

// Runs every workgroup, with subgroups of shader.info.subgroup_size in lockstep. Throws Error.
void interpret(const Shader& shader, const Dispatch& dispatch);

}  // namespace scoria::ir

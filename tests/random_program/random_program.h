// Seeded random compute programs in unlowered IR, with their inputs. They end, have no races, and leave no bit of
// their results unspecified, so every correct compiler gives the bytes that the interpreter does.
#pragma once

#include <bitset>
#include <memory>
#include <string_view>
#include <vector>

#include "ir/interpreter/interpreter.h"
#include "ir/ir.h"

namespace scoria::random_program {

// Each program uses a random subset, so that no feature always hides the faults of another.
enum class Feature : uint8_t {
  narrow,  // 8 and 16 bits.
  wide,    // 64 bits.
  floats,
  branches,
  loops,
  calls,
  memory,  // Beyond reading the inputs and writing one result.
  pointers,
  atomics,
  barriers,
  subgroups,
  pressure,
};
inline constexpr std::string_view feature_names[] = {"narrow",  "wide",     "floats",    "branches",
                                                     "loops",   "calls",    "memory",    "pointers",
                                                     "atomics", "barriers", "subgroups", "pressure"};
using Features = std::bitset<std::size(feature_names)>;

struct Options {
  unsigned size = 40;  // The most statements that a program has. Each is a few instructions.
  Features without;
  // What the target has.
  uint32_t least_subgroup_size = 8;
  uint32_t most_subgroup_size = 64;
  uint32_t most_subgroups = 1024;  // In a workgroup.
  bool has_float64 = true;
  bool has_shared_int64_atomics = true;
};

struct Buffer {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t index = 0;
  std::vector<std::byte> bytes;
};

struct Program {
  std::unique_ptr<ir::Shader> shader = std::make_unique<ir::Shader>();
  std::array<uint32_t, 3> num_workgroups = {1, 1, 1};
  std::array<uint32_t, 3> base_workgroup = {};
  std::vector<Buffer> buffers;  // Sorted by set, binding and index.
  std::vector<std::byte> push_constants;
  // For each of these buffers in turn, 8 bytes at the start of the push constants are to hold its address.
  std::vector<size_t> addressed_buffers;
};

// Seeds from 0 up to this are tested in every run, and cover what a generator is meant to.
inline constexpr uint64_t usual_seed_count = 400;

Program generate(uint64_t seed, const Options& options = {});

}  // namespace scoria::random_program

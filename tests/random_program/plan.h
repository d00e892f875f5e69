// What is settled about a program before its code is written: its shape, its features and its memory.
#pragma once

#include "tests/random_program/random.h"
#include "tests/random_program/random_program.h"

namespace scoria::random_program {

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;
};

// Never written. They hold whole elements of any size up to input_size, and then a few more bytes.
inline constexpr Binding input_buffer = {0, 0};
inline constexpr Binding input_array = {0, 1, 3};
inline constexpr uint32_t input_size = 512;
// One word for each invocation: the checksum of what it computed.
inline constexpr Binding result_buffer = {0, 2};
// Slots of 8 bytes for each workgroup. Each slot belongs to one instruction.
inline constexpr Binding slot_buffer = {1, 0};
inline constexpr uint32_t slot_count = 16;
// An array for each commutative atomic operation and width, whose old values no one looks at.
inline constexpr Binding counter_buffers = {1, 1, 16};

// The device addresses of input_buffer and of the first OwnedBuffer, and then data.
inline constexpr uint32_t push_constant_data = 16;
inline constexpr uint32_t push_constant_data_size = 64;

// Invocation i owns the elements `first + i * step + row * row_pitch`, in each buffer of the binding. With
// `scatter`, i is first xor-ed with it. Some may be out of bounds, on either side.
struct OwnedBuffer {
  static constexpr uint32_t rows = 4;

  Binding where;
  uint32_t element_size = 4;
  int32_t first = 0;
  int32_t step = 1;
  uint32_t scatter = 0;
  uint32_t row_pitch = 0;
};

struct Array {
  uint32_t variable = 0;
  uint32_t element_size = 4;
  uint32_t length = 1;
};

class Plan {
 public:
  Plan(Program& planned, uint64_t seed, const Options& asked);

  bool has(Feature feature) const { return features_[static_cast<size_t>(feature)]; }
  uint32_t workgroup_invocations() const { return program.shader->info.workgroup_invocations(); }
  uint32_t workgroup_count() const;
  uint32_t add_variable(std::string_view name, ir::Space space, uint32_t size);
  uint32_t built_in_variable(ir::SystemValue which, uint32_t components);

  Program& program;
  Options options;
  Random random;

  uint32_t push_constants = 0;  // These four are variables.
  uint32_t checksum = 0;
  uint32_t flag = 0;            // A private boolean.
  uint32_t pointer_holder = 0;  // Private.
  bool numbers_by_global_id = false;
  std::vector<OwnedBuffer> owned_buffers;  // The first holds whole words, and stays in bounds.
  std::vector<Array> private_arrays;       // The first holds whole words.
  // In shared memory. Each invocation keeps an element of `own` to itself, and writes its element of `board` between
  // barriers, for all to read. `tallies` are added to atomically, and read between barriers.
  Array own;
  Array board;
  Array tallies;
  uint32_t slots_used = 0;

 private:
  void choose_shape();
  void add_buffers();
  void add_buffer(Binding where, uint32_t least_size, uint32_t most_size);
  void add_owned_buffer();
  void add_arrays();
  Array add_array(std::string_view name, ir::Space space, uint32_t element_size, uint32_t length);

  Features features_;
};

}  // namespace scoria::random_program

// The memory for one run of a random program, whatever runs it.
#pragma once

#include <string>

#include "tests/random_program/random_program.h"

namespace scoria::random_program {

// One table for each set.
std::vector<ir::BindingLayout> binding_layouts(const Program& program, uint32_t descriptor_size);

// A copy of the program's buffers, each between guard bytes that show a stray access.
class Run {
 public:
  Run(const Program& program, uint32_t descriptor_size);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const ir::Dispatch& dispatch() const { return dispatch_; }
  // The first word in which the two differ, described; or an empty string.
  std::string difference_from(const Run& expected) const;

 private:
  std::vector<std::vector<std::byte>> guarded_;
  std::vector<std::byte> push_constants_;
  ir::Dispatch dispatch_;
};

}  // namespace scoria::random_program

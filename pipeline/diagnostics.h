// Watches the passes of one compilation: checks their work in a checked build, and prints what SCORIA_DEBUG asks for.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/backend.h"
#include "ir/passes/pass_runner.h"

namespace scoria::pipeline {

class Diagnostics final : public ir::PassRunner {
 public:
  // `observer` is told of each pass too. Its clock does not see the checks.
  explicit Diagnostics(ir::PassRunner& observer) : observer_(observer) {}

  void before(std::string_view name, const ir::Shader& shader) override;
  // In a checked build, throws Error if the IR is invalid or `changed` is untrue.
  void after(std::string_view name, const ir::Shader& shader, bool changed) override;

  // Prints the final IR, the disassembly and the times of the passes on this stage.
  void report(const ir::Shader& shader, const codegen::Backend& backend, const codegen::Binary& binary) const;

 private:
  using Clock = std::chrono::steady_clock;

  struct PassTime {
    ir::Stage stage;
    std::string name;
    Clock::duration time;
  };

  std::string time_table(ir::Stage stage) const;

  ir::PassRunner& observer_;
  std::string text_before_;
  Clock::time_point pass_start_;
  std::vector<PassTime> times_;
};

}  // namespace scoria::pipeline

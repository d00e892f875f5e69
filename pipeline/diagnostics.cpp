#include "pipeline/diagnostics.h"

#include <cstdio>

#include "ir/text/print.h"
#include "ir/validate.h"
#include "support/debug.h"
#include "support/error.h"

namespace scoria::pipeline {
namespace {

// In one write, so that threads that compile side by side do not mix their lines.
void print_section(std::string_view title, const ir::Shader& shader, std::string_view text) {
  const std::string_view name = shader.source_name.empty() ? std::string_view("shader") : shader.source_name;
  std::fputs(fmt::format("scoria: {}: {}\n{}\n", name, title, text).c_str(), stderr);
}

std::string time_line(std::string_view name, std::chrono::duration<double, std::micro> time) {
  return fmt::format("  {:<28}{:>10.1f} us\n", name, time.count());
}

void check_pass(std::string_view name, const ir::Shader& shader, const std::string& text_before, bool changed) {
  try {
    ir::validate(shader);
  } catch (const Error& error) {
    fail(ErrorKind::internal, "{} left invalid IR: {}", name, error.what());
  }
  // These make changes that the text may not show: an empty main prints as no shader does, packing works on two shaders
  // at once, and lower_int64 builds anew even what is in its form already.
  const bool may_not_show = name == "spirv_to_ir" || name == "pack_varyings" || name == "lower_int64";
  if (!(changed && may_not_show) && changed != (ir::print_shader(shader) != text_before)) {
    fail(ErrorKind::internal, "{} claims that it changed {}, which is untrue", name, changed ? "the IR" : "nothing");
  }
}

}  // namespace

void Diagnostics::before(std::string_view name, const ir::Shader& shader) {
  if (checked_build) text_before_ = ir::print_shader(shader);
  observer_.before(name, shader);
  if (debug_enabled(DebugFlag::time)) pass_start_ = Clock::now();
}

void Diagnostics::after(std::string_view name, const ir::Shader& shader, bool changed) {
  if (debug_enabled(DebugFlag::time)) {
    const Clock::duration time = Clock::now() - pass_start_;
    times_.push_back({shader.info.stage, std::string(name), time});
  }
  observer_.after(name, shader, changed);
  if (changed && debug_enabled(DebugFlag::passes)) {
    print_section(fmt::format("after {}", name), shader, ir::print_shader(shader));
  }
  if (checked_build) check_pass(name, shader, text_before_, changed);
}

std::string Diagnostics::time_table(ir::Stage stage) const {
  std::string table;
  Clock::duration total = {};
  for (const PassTime& pass : times_) {
    if (pass.stage != stage) continue;
    table += time_line(pass.name, pass.time);
    total += pass.time;
  }
  return table + time_line("total", total);
}

void Diagnostics::report(const ir::Shader& shader, const codegen::Backend& backend,
                         const codegen::Binary& binary) const {
  if (debug_enabled(DebugFlag::time)) print_section("time", shader, time_table(shader.info.stage));
  if (debug_enabled(DebugFlag::ir)) print_section("final IR", shader, ir::print_shader(shader));
  if (debug_enabled(DebugFlag::assembly)) {
    std::string text;
    for (const codegen::DisassembledInstruction& instruction : backend.disassemble(binary)) {
      text += fmt::format("{:6x}  {}\n", instruction.offset, instruction.text);
    }
    print_section("disassembly", shader, text);
  }
}

}  // namespace scoria::pipeline

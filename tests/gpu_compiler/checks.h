// What the tests of the GPU compilers share: shaders to compile, and the comparison with the interpreter.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/backend.h"
#include "ir/image.h"
#include "ir/passes/pass_runner.h"
#include "tests/random_program/random_program.h"

namespace scoria::gpu_compiler {

// A back end's compiler, with the test's own settings.
using Compile = std::function<codegen::Binary(ir::Shader&, ir::PassRunner&)>;

// Runs a program in the interpreter and on the emulator, and compares the bytes.
codegen::Binary check_program(const codegen::Backend& backend, const random_program::Program& program,
                              const Compile& compile);

// It has one buffer of 64 words, which start as their own indices.
random_program::Program program_of(const std::string& text);

// For IR that is already lowered.
codegen::Binary compile_lowered(const codegen::Backend& backend, ir::Shader& shader, uint32_t subgroup_size);

// The front end's compute examples, at each subgroup size in turn. Those that need a feature which the target lacks
// are left out.
std::vector<codegen::Binary> compile_examples(const codegen::Backend& backend);

// The target's code in the cache that the environment variable names, or else in `usual`.
std::vector<codegen::Binary> read_binaries(const codegen::Backend& backend, const char* variable, const char* usual);

// Every operation that SPIR-V allows.
std::vector<ir::ImageOperation> image_operations();
// A lowered fragment shader that does it, with a descriptor that is constant or varies between lanes.
std::unique_ptr<ir::Shader> image_shader(const codegen::Backend& backend, ir::ImageOperation operation, bool varies);

// That the text has these, in this order.
void check_has(const std::string& text, std::initializer_list<std::string_view> parts);

}  // namespace scoria::gpu_compiler

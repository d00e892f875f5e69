// Small shaders with known results. Each reads words from binding 0, and appends words to binding 1 with `put`.
// Where a workgroup has several invocations, each `put` appends one word for each of them.
#pragma once

#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "ir/layout.h"
#include "shader_source/shader_source.h"
#include "spirv_to_ir/spirv_to_ir.h"

namespace scoria::spirv {

using shader_source::Spirv;
using Words = std::vector<uint32_t>;

// Lets a list of words hold numbers of any 32-bit type.
struct Word {
  Word(uint32_t number) : bits(number) {}
  Word(int32_t number) : bits(number) {}
  Word(float number) : bits(std::bit_cast<uint32_t>(number)) {}
  operator uint32_t() const { return bits; }

  uint32_t bits;
};

// What follows a prelude that enables extensions and defines `put`, `id`, and u(n), s(n) and f(n) for input word n.
Spirv glsl(std::string_view source, uint32_t invocations = 1, const shader_source::GlslOptions& options = {});

// Parts of a module whose prelude defines the common types, the constants %0u to %9u, the function %put of a %uint,
// and the buffer %input. `main` goes on from its first label; it may use %u0 to %u3 for the first input words.
struct Assembly {
  std::string_view modes;
  std::string_view decorations;
  std::string_view declarations;
  std::string_view interface;  // The variables among the declarations.
  std::string_view variables;
  std::string main = "OpReturn";
  std::string functions;
};
Spirv assembly(const Assembly& parts);

struct Example {
  std::string_view behaviour;
  Spirv spirv;
  std::vector<Word> input;
  std::vector<Word> output;
  Options options;
};

std::vector<Example> arithmetic_examples();
std::vector<Example> control_flow_examples();
std::vector<Example> declaration_examples();
std::vector<Example> memory_examples();
std::vector<Example> parallel_examples();
std::vector<Example> all_examples();

// What follows a prelude that enables extensions.
Spirv stage_glsl(shader_source::GlslStage stage, std::string_view source);

// A vertex or fragment shader. Its descriptors are in example_bindings.
struct StageExample {
  std::string_view behaviour;
  Spirv spirv;
  std::string_view lowered;
};

std::vector<StageExample> stage_examples();

// A tessellation control, a tessellation evaluation and a geometry shader, which fit together.
std::vector<Spirv> primitive_stage_examples();

// Binding 2 is an array of the input and the output, and binding 3 the reverse.
// The push constants hold the input's address, and then 42.
std::vector<ir::BindingLayout> example_bindings();
// Interprets one workgroup. The output ends at the last word that was written.
Words run(const ir::Shader& shader, const std::vector<Word>& input);
// Also checks that the SPIR-V and the IR are valid.
Words run(const Spirv& spirv, const std::vector<Word>& input, const Options& options = {});
// For a comparison that shows both sides when it fails.
std::string in_hex(const Words& words);

}  // namespace scoria::spirv

// Reads the instructions of one function.
#pragma once

#include <string_view>
#include <unordered_map>

#include "ir/ir.h"
#include "ir/text/tokens.h"

namespace scoria::ir::text {

// From each @symbol as written to its index in the shader.
struct Symbols {
  std::unordered_map<std::string_view, uint32_t> variables;
  std::unordered_map<std::string_view, uint32_t> functions;
};

// `(parameters) { instructions }`
void parse_function_body(Tokens& tokens, const Symbols& symbols, Shader& shader, Impl& impl);
// Instructions up to the end of the text.
void parse_bare_body(Tokens& tokens, const Symbols& symbols, Shader& shader, Impl& impl);

}  // namespace scoria::ir::text

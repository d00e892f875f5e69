// The interface of a test's GLSL. Each variable is declared as `layout(location = N) [qualifiers] in|out TYPE NAME;`,
// on a line of its own, where TYPE is a 32-bit scalar or vector.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace scoria::anv_test {

struct Variable {
  uint32_t location = 0;
  bool is_second_source = false;  // It has `index = 1`.
  std::string qualifiers;
  std::string type;
  std::string name;

  bool has(std::string_view qualifier) const { return qualifiers.find(qualifier) != std::string::npos; }
  bool is_float() const { return type == "float" || type.starts_with("vec"); }
  uint32_t components() const { return type.ends_with('t') ? 1 : type.back() - '0'; }
};

struct Shader {
  explicit Shader(std::string_view glsl);
  bool mentions(std::string_view word) const { return body.find(word) != std::string::npos; }

  std::string source;
  std::string body;  // Without the declarations of its variables.
  std::vector<Variable> inputs;
  std::vector<Variable> outputs;
};

}  // namespace scoria::anv_test

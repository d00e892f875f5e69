#include "tests/anv/shader.h"

#include <sstream>

namespace scoria::anv_test {

Shader::Shader(std::string_view glsl) : source(glsl) {
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    constexpr std::string_view start = "layout(location = ";
    const size_t at = line.find(start);
    if (at == std::string::npos) {
      body += line + '\n';
      continue;
    }
    Variable variable{static_cast<uint32_t>(std::stoi(line.substr(at + start.size()))),
                      line.find("index = 1") != std::string::npos};
    std::istringstream words(line.substr(line.find(')') + 1));
    std::string word;
    while (words >> word && word != "in" && word != "out") variable.qualifiers += word + ' ';
    words >> variable.type >> variable.name;
    variable.name.pop_back();
    (word == "in" ? inputs : outputs).push_back(variable);
  }
}

}  // namespace scoria::anv_test

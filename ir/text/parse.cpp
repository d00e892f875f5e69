// The top level of the text form: settings, files, variables and functions.
#include "ir/text/parse.h"

#include "ir/text/body_parser.h"
#include "ir/text/field_reader.h"

namespace scoria::ir {
namespace {

using text::FieldReader;
using text::TokenKind;
using text::Tokens;

class ShaderParser {
 public:
  ShaderParser(Shader& shader, std::string_view source) : shader_(shader), tokens_(source) {}

  void parse() {
    declare_functions();
    for (tokens_.skip_line_ends(); !tokens_.at(TokenKind::end); tokens_.skip_line_ends()) {
      if (tokens_.accept("shader")) {
        parse_settings();
      } else if (tokens_.accept("file")) {
        shader_.files.push_back(parse_string());
      } else if (tokens_.accept("variable")) {
        parse_variable();
      } else if (tokens_.accept("capture")) {
        parse_capture();
      } else if (tokens_.at("entry") || tokens_.at("function")) {
        parse_function();
      } else {
        parse_bare_main();
      }
    }
    if (shader_.functions.empty()) parse_bare_main();
  }

 private:
  // Ahead of the bodies, which may call a function that stands later.
  void declare_functions() {
    const std::vector<text::Token>& all = tokens_.all();
    for (size_t i = 0; i + 1 < all.size(); ++i) {
      if (all[i].text != "function" || all[i + 1].kind != TokenKind::symbol) continue;
      const std::string_view symbol = all[i + 1].text;
      if (symbol == "@main") shader_.entry_point = shader_.functions.size();
      if (!symbols_.functions.emplace(symbol, shader_.functions.size()).second) {
        fail(ErrorKind::invalid_input, "line {}: {} is defined twice", all[i].line, symbol);
      }
      shader_.functions.push_back({.name = text::unquote(symbol)});
    }
  }

  std::string parse_string() { return text::unquote(tokens_.expect(TokenKind::string, "a string")); }

  void parse_settings() {
    while (tokens_.at(TokenKind::word)) {
      FieldReader reader{tokens_};
      text::for_each_setting(shader_.info, reader);
      if (reader.accept_with_value("source_name")) shader_.source_name = parse_string();
      if (!reader.found) tokens_.expected("a setting of the shader");
    }
  }

  void parse_variable() {
    const std::string_view symbol = tokens_.expect(TokenKind::symbol, "the variable's @name");
    if (!symbols_.variables.emplace(symbol, shader_.variables.size()).second) {
      tokens_.refuse(fmt::format("{} is defined twice", symbol));
    }
    Variable& variable = shader_.variables.emplace_back();
    variable.name = text::unquote(symbol);
    variable.space = static_cast<Space>(tokens_.expect_word(text::immediate_words(Imm::space), "a space"));
    while (tokens_.at(TokenKind::word)) {
      FieldReader reader{tokens_};
      text::for_each_property(variable, reader);
      if (!reader.found) tokens_.expected("a property of the variable");
    }
  }

  void parse_capture() {
    Capture& capture = shader_.captures.emplace_back();
    while (tokens_.at(TokenKind::word)) {
      FieldReader reader{tokens_};
      text::for_each_capture_field(capture, reader);
      if (!reader.found) tokens_.expected("a field of the capture");
    }
  }

  void parse_function() {
    const bool is_entry = tokens_.accept("entry");
    tokens_.expect("function");
    const uint32_t index = symbols_.functions.at(tokens_.expect(TokenKind::symbol, "the function's @name"));
    if (is_entry) shader_.entry_point = index;
    text::parse_function_body(tokens_, symbols_, shader_, shader_.functions[index].impl);
  }

  void parse_bare_main() {
    if (symbols_.functions.contains("@main")) tokens_.expected("a declaration");
    shader_.entry_point = shader_.functions.size();
    shader_.functions.push_back({.name = "main"});
    text::parse_bare_body(tokens_, symbols_, shader_, shader_.functions.back().impl);
  }

  Shader& shader_;
  Tokens tokens_;
  text::Symbols symbols_;
};

}  // namespace

std::unique_ptr<Shader> parse_shader(std::string_view source) {
  auto shader = std::make_unique<Shader>();
  ShaderParser(*shader, source).parse();
  return shader;
}

}  // namespace scoria::ir

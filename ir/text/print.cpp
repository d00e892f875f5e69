// The printer also serves error messages, so it survives operands and jumps that the validator would refuse.
#include "ir/text/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/evaluate.h"
#include "ir/text/spelling.h"

namespace scoria::ir {
namespace {

using text::Words;

std::string in_quotes(std::string_view raw) {
  std::string out = "\"";
  for (const char c : raw) {
    const bool escaped = c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ';
    out += escaped ? fmt::format("\\{:02x}", static_cast<unsigned char>(c)) : std::string(1, c);
  }
  return out + '"';
}

std::string word(Words words, size_t index) {
  return index < words.size() ? std::string(words[index]) : std::to_string(index);
}

// `@name` for each variable or function. Those that share a name are told apart by `#1`, `#2` and so on.
template <typename List>
std::vector<std::string> symbols_of(const List& list) {
  std::vector<std::string> symbols;
  std::unordered_map<std::string_view, unsigned> seen;
  for (const auto& item : list) {
    if (item.removed) {
      symbols.emplace_back("@<removed>");
      continue;
    }
    const bool plain = !item.name.empty() && std::ranges::all_of(item.name, text::is_word_character);
    symbols.push_back('@' + (plain ? item.name : in_quotes(item.name)));
    if (const unsigned earlier = seen[item.name]++) symbols.back() += fmt::format("#{}", earlier);
  }
  return symbols;
}

std::string float_literal(const Instr& constant) {
  const double number = decode_float(constant.bits, constant.literal());
  const std::string digits =
      constant.bits == 64 ? fmt::format("{}", number) : fmt::format("{}", static_cast<float>(number));
  if (std::isnan(number)) return fmt::format("{:#x}", constant.literal());
  return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

std::string integer_literal(const Instr& constant) {
  constexpr int64_t decimal_limit = 100'000;
  const int64_t number = constant.signed_literal();
  if (number > -decimal_limit && number < decimal_limit) return std::to_string(number);
  return fmt::format("{:#x}", constant.literal());
}

bool reads_float(const Instr& instr, size_t index) {
  if (instr.op == Op::image_read) {
    const ImageOperation operation = ImageOperation::of(instr);
    return operation.uses_sampler() && index >= 2 && index - 2 < ImageOperands(operation).offset.first;
  }
  return is_float_arithmetic(instr.op) || instr.op == Op::load_interpolated || instr.op == Op::derivative ||
         (instr.op == Op::interpolate_at && index > 0);
}

// Collects ` name=value` for each field of a line.
struct FieldList {
  std::vector<std::string> fields;

  void operator()(std::string_view name, bool flag) { fields.push_back(flag ? fmt::format(" {}", name) : ""); }
  void operator()(std::string_view name, uint32_t number) { fields.push_back(fmt::format(" {}={}", name, number)); }
  void operator()(std::string_view name, uint8_t number) { (*this)(name, uint32_t{number}); }
  void operator()(std::string_view name, const std::array<uint32_t, 3>& size) {
    fields.push_back(fmt::format(" {}={},{},{}", name, size[0], size[1], size[2]));
  }
  template <typename Enum>
  void operator()(std::string_view name, Enum value, Words words) {
    fields.push_back(fmt::format(" {}={}", name, word(words, static_cast<size_t>(value))));
  }
  void operator()(std::string_view name, uint64_t bits, text::WordSet set) {
    std::string field;
    for (; bits; bits &= bits - 1) {
      field += (field.empty() ? fmt::format(" {}=", name) : ",") + word(set.words, std::countr_zero(bits));
    }
    fields.push_back(field);
  }
};

// The fields of `object` that differ from the defaults.
template <typename T, typename ForEachField>
std::string changed_fields(const T& object, ForEachField for_each_field) {
  const T unchanged;
  FieldList actual;
  FieldList defaults;
  for_each_field(object, actual);
  for_each_field(unchanged, defaults);
  std::string out;
  for (size_t i = 0; i < actual.fields.size(); ++i) {
    if (actual.fields[i] != defaults.fields[i]) out += actual.fields[i];
  }
  return out;
}

std::string image_operation(ImageOperation operation) {
  return word(text::image_action_words(), static_cast<size_t>(operation.action)) +
         changed_fields(operation, text::for_each_image_field<FieldList&>);
}

// An immediate that follows the operands.
std::string named_immediate(Imm kind, uint32_t number) {
  if (number == 0 && kind != Imm::slot) return "";
  FieldList list;
  const std::string_view name = text::immediate_name(kind);
  switch (kind) {
    case Imm::slot: list(name, number, text::slot_words()); break;
    case Imm::output_flags: list(name, number, text::WordSet{text::output_flag_words()}); break;
    default: list(name, number);
  }
  return list.fields[0];
}

// A terminator goes unsaid where control simply runs off the end of a function, an `if` or a `scope`.
bool is_implied(const Instr& instr) {
  if (!instr.has(trait::terminator) || instr.next || !instr.block) return false;
  if (!instr.operands.empty() || instr.location != LocationId::unknown) return false;
  const Construct* parent = instr.block->parent;
  if (!parent) return instr.op == Op::return_;
  return instr.op == Op::exit && instr.as_jump()->target == parent && parent->op != Op::loop;
}

bool looks_empty(const Block& block) { return block.first && is_implied(*block.first); }

class Printer {
 public:
  Printer(const Shader& shader, const Instr* watched) : shader_(shader), watched_(watched) {
    print_declarations();
    const bool alone = std::ranges::count(shader.functions, false, &Function::removed) == 1;
    for (size_t i = 0; i < shader.functions.size(); ++i) {
      if (!shader.functions[i].removed) print_function(i, alone);
    }
  }

  std::string text;
  std::string watched_line;

 private:
  void line(const std::string& content) { text.append(2 * depth_, ' ').append(content) += '\n'; }

  void print_declarations() {
    std::string settings = changed_fields(shader_.info, text::for_each_setting<const ShaderInfo, FieldList&>);
    if (!shader_.source_name.empty()) settings += " source_name=" + in_quotes(shader_.source_name);
    if (!settings.empty()) line("shader" + settings);
    for (const std::string& file : shader_.files) line("file " + in_quotes(file));
    for (size_t i = 0; i < shader_.variables.size(); ++i) {
      const Variable& variable = shader_.variables[i];
      if (variable.removed) continue;
      line(fmt::format("variable {} {}{}", variables_[i],
                       word(text::immediate_words(Imm::space), static_cast<size_t>(variable.space)),
                       changed_fields(variable, text::for_each_property<const Variable, FieldList&>)));
    }
    for (const Capture& capture : shader_.captures) {
      line("capture" + changed_fields(capture, text::for_each_capture_field<const Capture, FieldList&>));
    }
  }

  void print_function(size_t index, bool alone) {
    const Function& function = shader_.functions[index];
    const bool is_entry = index == shader_.entry_point;
    value_count_ = label_count_ = 0;
    if (alone && is_entry && function.name == "main" && function.impl.parameters.empty()) {
      print_block(function.impl.body);
      return;
    }
    const std::string parameters = define_all(function.impl.parameters);
    line(fmt::format("{}function {}({}) {{", is_entry ? "entry " : "", functions_[index], parameters));
    print_nested(function.impl.body);
    line("}");
  }

  void print_block(const Block& block) {
    for (const Instr& instr : block.instrs()) {
      if (const Construct* construct = instr.as_construct()) {
        print_construct(*construct);
      } else if (!is_implied(instr)) {
        print_line(instr, (instr.bits ? define(instr) + " = " : "") + operation(instr) + location(instr));
      }
    }
  }

  void print_nested(const Block& block) {
    ++depth_;
    print_block(block);
    --depth_;
  }

  void print_line(const Instr& instr, const std::string& content) {
    if (&instr == watched_) watched_line = content;
    line(content);
  }

  void print_construct(const Construct& construct) {
    std::string head = construct.phis.empty() ? "" : define_all(construct.phis) + " = ";
    head += construct.op == Op::loop ? "loop" : operation(construct);
    if (construct.op == Op::loop || !std::ranges::all_of(construct.exits, [](Jump* j) { return is_implied(*j); })) {
      head += ' ' + define_label(construct);
    }
    for (size_t i = 0; i < construct.header_phis.size(); ++i) {
      const std::string initial = i < construct.operands.size() ? operand(construct, i) : "<missing>";
      head += fmt::format("{}{} = {}", i ? ", " : " (", define(*construct.header_phis[i]), initial);
    }
    print_line(construct, head + (construct.header_phis.empty() ? "" : ")") + location(construct) + " {");
    print_nested(construct.body());
    if (construct.op == Op::if_ && !looks_empty(construct.arms[1])) {
      line("} else {");
      print_nested(construct.arms[1]);
    }
    line("}");
  }

  std::string operation(const Instr& instr) const {
    std::string out = word(text::op_words(), static_cast<size_t>(instr.op));
    if (instr.exact) out += " exact";
    if (const Jump* jump = instr.as_jump()) out += ' ' + name(jump->target);
    std::string numbers;
    for (const Imm kind : info(instr.op).immediates) {
      if (kind == Imm::none) break;
      const uint32_t number = instr.get(kind);
      const Words words = text::immediate_words(kind);
      if (kind == Imm::variable || kind == Imm::function) {
        const auto& symbols = kind == Imm::variable ? variables_ : functions_;
        out += ' ' + (number < symbols.size() ? symbols[number] : "@<missing>");
      } else if (kind == Imm::image) {
        out += ' ' + image_operation(ImageOperation::of(instr));
      } else if (words.empty()) {
        numbers += named_immediate(kind, number);
      } else if (instr.op != Op::variable_ptr && (kind != Imm::access || instr.access() != Access::plain)) {
        out += ' ' + word(words, number);
      }
    }
    for (size_t i = 0; i < instr.operands.size(); ++i) out += (i ? ", " : " ") + operand(instr, i);
    return out + numbers;
  }

  std::string operand(const Instr& instr, size_t index) const {
    const Instr* value = instr.operand(index);
    if (!value || !value->is_constant()) return name(value);
    if (value->bits == 1) return value->literal() ? "true" : "false";
    const bool is_float = reads_float(instr, index) && value->bits >= 16;
    const std::string digits = is_float ? float_literal(*value) : integer_literal(*value);
    return value->bits == text::implied_bits(instr, index) ? digits : fmt::format("{}:{}", digits, value->bits);
  }

  std::string location(const Instr& instr) const {
    const auto index = static_cast<size_t>(instr.location);
    if (index == 0 || index >= shader_.locations.size()) return "";
    const SourceLocation& place = shader_.locations[index];
    return fmt::format(" at {}:{}:{}", place.file, place.line, place.column);
  }

  std::string name(const Instr* instr) const {
    return instr && instr->id < names_.size() && !names_[instr->id].empty() ? names_[instr->id] : "<undefined>";
  }

  std::string define(const Instr& value) {
    names_[value.id] = fmt::format("%{}", value_count_++);
    const std::string typed = fmt::format("{}:{}", names_[value.id], value.bits);
    return value.components == 1 ? typed : fmt::format("{}x{}", typed, value.components);
  }

  std::string define_all(std::span<const Value> values) {
    std::string out;
    for (const Instr* value : values) out += (out.empty() ? "" : ", ") + define(*value);
    return out;
  }

  // ^a to ^z, then ^a1 and so on.
  std::string define_label(const Construct& construct) {
    const unsigned round = label_count_ / 26;
    const char letter = static_cast<char>('a' + label_count_++ % 26);
    return names_[construct.id] = round ? fmt::format("^{}{}", letter, round) : fmt::format("^{}", letter);
  }

  const Shader& shader_;
  const Instr* watched_;
  std::vector<std::string> variables_ = symbols_of(shader_.variables);
  std::vector<std::string> functions_ = symbols_of(shader_.functions);
  std::vector<std::string> names_ = std::vector<std::string>(shader_.id_count());
  unsigned value_count_ = 0;
  unsigned label_count_ = 0;
  size_t depth_ = 0;
};

}  // namespace

std::string print_shader(const Shader& shader) { return Printer(shader, nullptr).text; }

std::string print_instr(const Shader& shader, const Instr& instr) {
  const std::string line = Printer(shader, &instr).watched_line;
  return line.empty() ? word(text::op_words(), static_cast<size_t>(instr.op)) : line;
}

}  // namespace scoria::ir

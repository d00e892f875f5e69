#include "ir/text/body_parser.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "ir/edit.h"
#include "ir/evaluate.h"
#include "ir/limits.h"
#include "ir/text/field_reader.h"
#include "ir/validate/widths.h"

namespace scoria::ir::text {
namespace {

// A %name or a literal, with the width that follows it. 0 bits is unstated.
struct Term {
  std::string_view text;
  unsigned bits = 0;
  unsigned components = 1;

  bool is_name() const { return text.starts_with('%'); }
  unsigned bits_or(unsigned implied) const { return bits ? bits : implied; }
};

// An instruction as written, up to its blocks.
struct Statement {
  std::vector<Term> results;
  Op op = Op::constant;
  bool exact = false;
  std::array<std::optional<uint32_t>, max_immediates> immediates;
  std::string_view label;
  std::vector<Term> operands;
  std::vector<Term> header_phis;
  LocationId location = LocationId::unknown;
};

class BodyParser {
 public:
  BodyParser(Tokens& tokens, const Symbols& symbols, Shader& shader)
      : tokens_(tokens), symbols_(symbols), shader_(shader) {}

  void parse_parameters(Impl& impl) {
    if (!tokens_.accept("(") || tokens_.accept(")")) return;
    for (const Term& term : parse_terms()) define(term, shader_.add_parameter(impl, term.bits_or(32)));
    tokens_.expect(")");
  }

  void parse_braced(Block& block) {
    tokens_.expect("{");
    parse_block(block);
    tokens_.expect("}");
  }

  void parse_block(Block& block) {
    for (tokens_.skip_line_ends(); !at_block_end(); tokens_.skip_line_ends()) {
      Statement statement = parse_statement();
      build(statement, block);
      if (!at_block_end()) tokens_.expect(TokenKind::line_end, "the end of the instruction");
    }
    if (!block.last || !block.last->has(trait::terminator)) add_implied_terminator(block);
  }

 private:
  bool at_block_end() const { return tokens_.at("}") || tokens_.at(TokenKind::end); }
  bool at_term() const { return tokens_.at(TokenKind::value) || tokens_.at(TokenKind::number); }

  Term parse_term() {
    if (!at_term()) tokens_.expected("a %value or a literal");
    Term term{tokens_.take()};
    if (!tokens_.accept(":")) return term;
    const std::string_view type = tokens_.expect(TokenKind::number, "a width");
    const size_t times = type.find('x');
    const uint64_t bits = tokens_.to_unsigned(type.substr(0, times));
    const uint64_t components = times == std::string_view::npos ? 1 : tokens_.to_unsigned(type.substr(times + 1));
    if (!std::has_single_bit(bits) || !(bits & all_widths) || components < 1 || components > max_components) {
      tokens_.refuse(fmt::format("'{}' is not a width: use 1, 8, 16, 32 or 64, and at most x4", type));
    }
    return {term.text, static_cast<unsigned>(bits), static_cast<unsigned>(components)};
  }

  std::vector<Term> parse_terms() {
    std::vector<Term> terms = {parse_term()};
    while (tokens_.accept(",")) terms.push_back(parse_term());
    return terms;
  }

  Statement parse_statement() {
    Statement statement;
    if (tokens_.at(TokenKind::value)) {
      statement.results = parse_terms();
      tokens_.expect("=");
    }
    statement.op = static_cast<Op>(tokens_.expect_word(op_words(), "an operation"));
    if (const Op op = statement.op;
        op == Op::constant || op == Op::parameter || op == Op::phi || op == Op::header_phi) {
      tokens_.refuse(fmt::format("a {} is not written as an instruction", info(op).name));
    }
    parse_attributes(statement);
    if (statement.op == Op::loop) {
      parse_header_phis(statement);
    } else if (at_term()) {
      statement.operands = parse_terms();
    }
    parse_attributes(statement);
    return statement;
  }

  void parse_header_phis(Statement& statement) {
    if (!tokens_.accept("(") || tokens_.accept(")")) return;
    do {
      statement.header_phis.push_back(parse_term());
      tokens_.expect("=");
      statement.operands.push_back(parse_term());
    } while (tokens_.accept(","));
    tokens_.expect(")");
  }

  // Everything but the operands, in any order.
  void parse_attributes(Statement& statement) {
    while (true) {
      if (tokens_.accept("exact")) {
        statement.exact = true;
      } else if (tokens_.accept("at")) {
        statement.location = parse_location();
      } else if (tokens_.at(TokenKind::label) && statement.label.empty()) {
        statement.label = tokens_.take();
      } else if (!parse_immediate(statement)) {
        return;
      }
    }
  }

  LocationId parse_location() {
    std::array<uint32_t, 3> numbers = {};
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (i) tokens_.expect(":");
      numbers[i] = tokens_.expect_number();
    }
    shader_.locations.push_back({numbers[0], numbers[1], numbers[2]});
    return static_cast<LocationId>(shader_.locations.size() - 1);
  }

  bool parse_immediate(Statement& statement) {
    for (size_t i = 0; i < max_immediates; ++i) {
      const Imm kind = info(statement.op).immediates[i];
      if (kind == Imm::none || statement.immediates[i]) continue;
      statement.immediates[i] = accept_immediate(kind);
      if (statement.immediates[i]) return true;
    }
    return false;
  }

  std::optional<uint32_t> accept_immediate(Imm kind) {
    if (kind == Imm::variable || kind == Imm::function) {
      if (!tokens_.at(TokenKind::symbol)) return std::nullopt;
      return look_up(kind == Imm::variable ? symbols_.variables : symbols_.functions, tokens_.take());
    }
    if (kind == Imm::image) return accept_image_operation();
    if (const Words words = immediate_words(kind); !words.empty()) return accept_word(words);
    FieldReader reader{tokens_};
    uint32_t number = 0;
    switch (kind) {
      case Imm::slot: reader(immediate_name(kind), number, slot_words()); break;
      case Imm::output_flags: reader(immediate_name(kind), number, WordSet{output_flag_words()}); break;
      default: reader(immediate_name(kind), number);
    }
    return reader.found ? std::optional(number) : std::nullopt;
  }

  std::optional<uint32_t> accept_word(Words words) {
    const std::optional<uint32_t> index = find_word(words, tokens_.peek().text);
    if (index) tokens_.take();
    return index;
  }

  std::optional<uint32_t> accept_image_operation() {
    const std::optional<uint32_t> action = accept_word(image_action_words());
    if (!action) return std::nullopt;
    ImageOperation operation = {.action = static_cast<ImageAction>(*action)};
    while (true) {
      FieldReader reader{tokens_};
      operation = for_each_image_field(operation, reader);
      if (!reader.found) return operation.immediate();
    }
  }

  template <typename T>
  T look_up(const std::unordered_map<std::string_view, T>& names, std::string_view name) const {
    const auto found = names.find(name);
    if (found == names.end()) tokens_.refuse(fmt::format("{} is not defined", name));
    return found->second;
  }

  void define(const Term& term, Value value) {
    if (!term.is_name()) tokens_.refuse(fmt::format("'{}' is not a %name", term.text));
    if (!values_.emplace(term.text, value).second) tokens_.refuse(fmt::format("{} is defined twice", term.text));
  }

  unsigned stated_bits(const Term& operand) const {
    if (operand.is_name()) return look_up(values_, operand.text)->bits;
    return operand.text == "true" || operand.text == "false" ? 1 : operand.bits;
  }

  // A result that states no width has the only one possible, or that of its operands, or else 32.
  unsigned result_bits(const Statement& statement) const {
    if (!(info(statement.op).traits & trait::value)) return 0;
    if (!statement.results.empty() && statement.results[0].bits) return statement.results[0].bits;
    if (const WidthSet widths = result_widths(statement.op); std::has_single_bit(widths)) return widths;
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      const unsigned bits = stated_bits(statement.operands[i]);
      if (bits && has_result_width(statement.op, i)) return bits;
    }
    return 32;
  }

  // Numbers and the access default to 0. A pointer to a variable has the variable's space.
  Immediates resolve_immediates(Statement& statement) const {
    if (const auto variable = statement.immediates[1]; variable && statement.op == Op::variable_ptr) {
      statement.immediates[0] = static_cast<uint32_t>(shader_.variables[*variable].space);
    }
    Immediates immediates = {};
    for (size_t i = max_immediates; i-- > 0;) {
      const Imm kind = info(statement.op).immediates[i];
      const bool needed =
          kind == Imm::variable || kind == Imm::function || kind == Imm::image || !immediate_words(kind).empty();
      if (!statement.immediates[i] && needed && kind != Imm::access) {
        tokens_.expected(fmt::format("the {} of {}", immediate_name(kind), info(statement.op).name));
      }
      immediates[i] = statement.immediates[i].value_or(0);
    }
    return immediates;
  }

  void check_counts(const Statement& statement) const {
    const OpInfo& op = info(statement.op);
    const std::string_view name = op_words()[static_cast<size_t>(statement.op)];
    const size_t count = statement.operands.size();
    if (count < op.operands || (count > op.operands && !(op.traits & trait::variadic))) {
      if (tokens_.at(TokenKind::word)) tokens_.expected("an operand");
      tokens_.refuse(fmt::format("{} takes {} operands, not {}", name, op.operands, count));
    }
    if (op.traits & trait::construct) return;
    if (statement.results.size() > (op.traits & trait::value ? 1 : 0)) {
      tokens_.refuse(fmt::format("{} does not give {} values", name, statement.results.size()));
    }
    if (!statement.label.empty() && statement.op != Op::exit && statement.op != Op::repeat) {
      tokens_.refuse(fmt::format("{} takes no label", name));
    }
  }

  void build(Statement& statement, Block& block) {
    const Immediates immediates = resolve_immediates(statement);
    check_counts(statement);
    const unsigned bits = result_bits(statement);
    const unsigned components = statement.results.empty() ? 1 : statement.results[0].components;
    const std::vector<Value> unset(statement.operands.size());
    Instr& instr = statement.op == Op::exit || statement.op == Op::repeat
                       ? *shader_.create_jump(statement.op, find_target(statement.label), unset)
                       : *shader_.create(statement.op, bits, bits ? components : 0, unset, immediates);
    instr.exact = statement.exact;
    instr.location = statement.location;
    insert(instr, Cursor::at_end(block));
    if (Construct* construct = instr.as_construct()) {
      build_construct(statement, *construct);
    } else {
      set_operands(statement, instr);
      if (!statement.results.empty()) define(statement.results[0], &instr);
    }
  }

  void build_construct(const Statement& statement, Construct& construct) {
    if (open_.size() == limits::nesting_depth) {
      tokens_.refuse(fmt::format("constructs nest more than {} deep", limits::nesting_depth), ErrorKind::over_limit);
    }
    for (size_t i = 0; i < statement.header_phis.size(); ++i) {
      const unsigned initial = stated_bits(statement.operands[i]);
      shader_.add_header_phi(construct, statement.header_phis[i].bits_or(initial ? initial : 32));
    }
    set_operands(statement, construct);
    for (size_t i = 0; i < statement.header_phis.size(); ++i)
      define(statement.header_phis[i], construct.header_phis[i]);
    for (const Term& result : statement.results) define(result, shader_.add_phi(construct, result.bits_or(32)));

    open_.emplace_back(statement.label, &construct);
    parse_braced(construct.body());
    if (construct.op == Op::if_) parse_else(construct.else_block());
    open_.pop_back();
  }

  void parse_else(Block& block) {
    size_t ahead = 0;
    while (tokens_.peek(ahead).kind == TokenKind::line_end) ++ahead;
    if (tokens_.peek(ahead).text != "else") {
      add_implied_terminator(block);
      return;
    }
    tokens_.skip_line_ends();
    tokens_.take();
    parse_braced(block);
  }

  // The innermost construct with this label. With no label, the innermost of all.
  Construct& find_target(std::string_view label) const {
    const auto found = std::find_if(open_.rbegin(), open_.rend(),
                                    [&](const auto& entry) { return label.empty() || entry.first == label; });
    if (found == open_.rend()) tokens_.refuse(fmt::format("the jump is not inside a construct {}", label));
    return *found->second;
  }

  void add_implied_terminator(Block& block) {
    Construct* parent = block.parent;
    if (parent && parent->op == Op::loop) tokens_.refuse("a loop's body must end in repeat, exit or return");
    if (parent && !parent->phis.empty()) tokens_.refuse("a block must end in an exit that gives the results");
    insert(parent ? *shader_.create_jump(Op::exit, *parent, {}) : *shader_.create(Op::return_, 0, 0, {}),
           Cursor::at_end(block));
  }

  void set_operands(const Statement& statement, Instr& instr) {
    for (size_t i = 0; i < statement.operands.size(); ++i) {
      const Term& term = statement.operands[i];
      instr.operands[i].set(term.is_name() ? look_up(values_, term.text)
                                           : constant(term.text, term.bits_or(implied_bits(instr, i)), instr.op));
    }
  }

  Value constant(std::string_view literal, unsigned bits, Op user) const {
    if (literal == "true" || literal == "false") return shader_.constant(1, literal == "true");
    const bool hexadecimal = literal.find("0x") != std::string_view::npos;
    if (!hexadecimal && literal.find_first_of(".en") != std::string_view::npos) {
      return shader_.constant(bits, float_bits(literal, bits));
    }
    if (!hexadecimal && literal != "0" && is_float_arithmetic(user)) {
      tokens_.refuse(fmt::format("{} reads floats: write {}.0, or the bits in hexadecimal", info(user).name, literal));
    }
    const bool negative = literal.starts_with('-');
    const uint64_t magnitude = tokens_.to_unsigned(literal.substr(negative));
    if (magnitude > (negative ? uint64_t{1} << (bits - 1) : bit_mask(bits))) {
      tokens_.refuse(fmt::format("{} does not fit in {} bits", literal, bits));
    }
    return shader_.constant(bits, negative ? -magnitude : magnitude);
  }

  uint64_t float_bits(std::string_view literal, unsigned bits) const {
    const auto read = [&](auto number) {
      const auto [end, error] = std::from_chars(literal.begin(), literal.end(), number);
      if (error != std::errc() || end != literal.end() || bits < 16) {
        tokens_.refuse(fmt::format("'{}' is not a {}-bit float", literal, bits));
      }
      return encode_float(bits, number);
    };
    return bits == 32 ? read(float{}) : read(double{});
  }

  Tokens& tokens_;
  const Symbols& symbols_;
  Shader& shader_;
  std::unordered_map<std::string_view, Value> values_;
  std::vector<std::pair<std::string_view, Construct*>> open_;  // With their labels, outermost first.
};

}  // namespace

void parse_function_body(Tokens& tokens, const Symbols& symbols, Shader& shader, Impl& impl) {
  BodyParser parser(tokens, symbols, shader);
  parser.parse_parameters(impl);
  parser.parse_braced(impl.body);
}

void parse_bare_body(Tokens& tokens, const Symbols& symbols, Shader& shader, Impl& impl) {
  BodyParser(tokens, symbols, shader).parse_block(impl.body);
  tokens.expect(TokenKind::end, "an instruction");
}

}  // namespace scoria::ir::text

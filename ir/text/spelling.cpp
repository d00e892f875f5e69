#include "ir/text/spelling.h"

#include <bit>

#include "ir/validate/widths.h"

namespace scoria::ir::text {
namespace {

// Without the underscore that keeps a name clear of a C++ keyword.
constexpr auto ops = [] {
  std::array<std::string_view, op_count> words;
  for (size_t i = 0; i < op_count; ++i) {
    words[i] = info(static_cast<Op>(i)).name;
    if (words[i].ends_with('_')) words[i].remove_suffix(1);
  }
  return words;
}();

constexpr std::string_view stages[] = {
    "vertex", "tessellation_control", "tessellation_evaluation", "geometry", "fragment", "compute", "routine"};
constexpr std::string_view spaces[] = {"private", "shared", "buffer", "global", "push_constant", "input", "output"};
constexpr std::string_view accesses[] = {"plain", "read_only", "volatile"};
constexpr std::string_view atomic_ops[] = {"add",  "imin", "umin", "imax",     "umax",
                                           "iand", "ior",  "ixor", "exchange", "compare_exchange"};
constexpr std::string_view system_values[] = {
#define X(name) #name,
    SCORIA_SYSTEM_VALUES(X)
#undef X
};

}  // namespace

Words op_words() { return ops; }

Words stage_words() { return stages; }

Words immediate_words(Imm kind) {
  switch (kind) {
    case Imm::system_value: return system_values;
    case Imm::space: return spaces;
    case Imm::access: return accesses;
    case Imm::atomic_op: return atomic_ops;
    case Imm::reduce_op: return ops;
    default: return {};
  }
}

std::string_view immediate_name(Imm kind) {
  switch (kind) {
    case Imm::none: break;
    case Imm::index: return "index";
    case Imm::component: return "component";
    case Imm::function: return "function";
    case Imm::variable: return "variable";
    case Imm::system_value: return "system_value";
    case Imm::space: return "space";
    case Imm::set: return "set";
    case Imm::binding: return "binding";
    case Imm::offset: return "offset";
    case Imm::stride: return "stride";
    case Imm::length: return "length";
    case Imm::access: return "access";
    case Imm::atomic_op: return "atomic_op";
    case Imm::reduce_op: return "reduce_op";
    case Imm::cluster: return "cluster";
    case Imm::slot: return "slot";
    case Imm::interpolation: return "interpolation";
    case Imm::output_flags: return "flags";
    case Imm::derivative: return "derivative";
    case Imm::image: return "image";
  }
  return {};
}

unsigned implied_bits(const Instr& instr, size_t index) {
  const WidthSet widths = operand_widths(instr, index);
  return std::has_single_bit(widths) ? widths : 32;
}

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
}

}  // namespace scoria::ir::text

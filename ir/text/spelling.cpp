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
// clang-format off
constexpr std::string_view slots[] = {
    "0",  "1",  "2",  "3",  "4",  "5",  "6",  "7",  "8",  "9",  "10", "11", "12", "13", "14", "15",
    "16", "17", "18", "19", "20", "21", "22", "23", "24", "25", "26", "27", "28", "29", "30", "31",
#define X(name) #name,
    SCORIA_NAMED_SLOTS(X)
#undef X
};
// clang-format on
static_assert(std::size(slots) == static_cast<size_t>(Slot::count));
constexpr std::string_view output_flags[] = {"integer", "not_varying", "not_system_value", "captured", "read_back"};
constexpr std::string_view scalar_types[] = {"floating", "signed", "unsigned"};
constexpr std::string_view interpolations[] = {"perspective", "linear", "flat"};
constexpr std::string_view sample_places[] = {"center", "centroid", "sample"};
constexpr std::string_view domains[] = {"unspecified", "triangles", "quads", "isolines"};
constexpr std::string_view spacings[] = {"unspecified", "equal", "fractional_even", "fractional_odd"};
constexpr std::string_view windings[] = {"unspecified", "counter_clockwise", "clockwise"};
constexpr std::string_view derivatives[] = {"coarse_x", "coarse_y", "fine_x", "fine_y"};
constexpr std::string_view image_actions[] = {"sample", "sample_bias", "sample_level", "sample_gradient",
                                              "gather", "query_level", "fetch",        "load",
                                              "store",  "atomic",      "query_size",   "query_counts"};
constexpr std::string_view image_dimensions[] = {"one", "two", "three", "cube", "buffer"};

}  // namespace

Words op_words() { return ops; }
Words stage_words() { return stages; }
Words slot_words() { return slots; }
Words output_flag_words() { return output_flags; }
Words scalar_type_words() { return scalar_types; }
Words sample_place_words() { return sample_places; }
Words domain_words() { return domains; }
Words spacing_words() { return spacings; }
Words winding_words() { return windings; }
Words image_action_words() { return image_actions; }
Words image_dimension_words() { return image_dimensions; }

Words immediate_words(Imm kind) {
  switch (kind) {
    case Imm::system_value: return system_values;
    case Imm::space: return spaces;
    case Imm::access: return accesses;
    case Imm::atomic_op: return atomic_ops;
    case Imm::reduce_op: return ops;
    case Imm::interpolation: return interpolations;
    case Imm::derivative: return derivatives;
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

#include "ir/validate/operation_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "ir/host_call.h"
#include "ir/image.h"
#include "ir/text/spelling.h"
#include "ir/validate/widths.h"

namespace scoria::ir {
namespace {

bool has_immediate(const Instr& instr, Imm kind) {
  const auto& kinds = info(instr.op).immediates;
  return kinds[0] == kind || kinds[1] == kind || kinds[2] == kind;
}

bool is_store(const Instr& instr) { return has_immediate(instr, Imm::access) && instr.has(trait::writes); }

bool is_one_of(unsigned bits, WidthSet widths) { return std::has_single_bit(bits) && (bits & widths); }

std::string check_immediates(const Shader& shader, const Instr& instr) {
  for (const Imm kind : info(instr.op).immediates) {
    if (kind == Imm::none) break;
    const uint32_t number = instr.get(kind);
    const auto is_dead = [&](const auto& list) { return number >= list.size() || list[number].removed; };
    const text::Words words = text::immediate_words(kind);
    if ((!words.empty() && number >= words.size()) || (kind == Imm::slot && instr.slot() >= Slot::count) ||
        (kind == Imm::output_flags && number >> text::output_flag_words().size()) ||
        (kind == Imm::variable && is_dead(shader.variables)) || (kind == Imm::function && is_dead(shader.functions))) {
      return fmt::format("its {} does not exist", text::immediate_name(kind));
    }
  }
  return static_cast<size_t>(instr.location) < shader.locations.size() ? "" : "its source location does not exist";
}

std::string check_image_operation(const Shader& /*shader*/, const Instr& instr) {
  if (!has_immediate(instr, Imm::image)) return "";
  using enum ImageAction;
  const ImageOperation image = ImageOperation::of(instr);
  if (image.action > query_counts || image.dimension > ImageDimension::buffer || image.unused ||
      image.texel_type >= text::scalar_type_words().size()) {
    return "its image operation does not exist";
  }
  const Op op = image.action == store ? Op::image_write : image.action == atomic ? Op::image_atomic : Op::image_read;
  if (instr.op != op) return fmt::format("its action belongs to {}", info(op).name);
  if (image.uses_sampler() && (image.multisampled || image.dimension == ImageDimension::buffer)) {
    return "such an image cannot be sampled";
  }
  return (image.compares || image.has_min_level) && !image.uses_sampler() ? "its action has no sampler" : "";
}

std::string check_operand_count(const Shader& shader, const Instr& instr) {
  size_t least = info(instr.op).operands;
  if (instr.op == Op::call) least = shader.functions[instr.get(Imm::function)].impl.parameters.size();
  if (instr.op == Op::loop) least = instr.as_construct()->header_phis.size();
  if (instr.op == Op::repeat) least = instr.as_jump()->target->header_phis.size();
  if (instr.op == Op::exit) least = instr.as_jump()->target->phis.size();
  if (has_immediate(instr, Imm::atomic_op)) least += instr.atomic_op() == AtomicOp::compare_exchange;
  if (instr.op == Op::load_groups || instr.op == Op::store_groups) least = instr.get(Imm::length);
  if (has_immediate(instr, Imm::image)) least = image_operand_count(instr);
  size_t most = instr.op == Op::call_host ? least + max_host_call_words : least;
  if (is_store(instr) || instr.op == Op::store_groups) most = least++ + max_components;
  const size_t count = instr.operands.size();
  if (count >= least && count <= most) return "";
  return fmt::format("it has {} operands, but takes {}", count, count < least ? least : most);
}

std::string check_result(const Shader& /*shader*/, const Instr& instr) {
  if (!instr.has(trait::value)) return instr.bits == 0 && instr.components == 0 ? "" : "it may not define a value";
  if (!is_one_of(instr.bits, result_widths(instr.op)))
    return fmt::format("its result may not have {} bits", instr.bits);
  const bool is_wide =
      instr.is_load() || instr.op == Op::load_groups || instr.op == Op::image_read || instr.op == Op::call_host;
  const size_t most = is_wide ? max_components : 1;
  if (instr.components >= 1 && instr.components <= most) return "";
  return fmt::format("its result may not have {} components", instr.components);
}

std::string check_operand_widths(const Shader& shader, const Instr& instr) {
  for (size_t i = 0; i < instr.operands.size(); ++i) {
    const Instr& operand = *instr.operand(i);
    const WidthSet widths = instr.op == Op::call ? shader.functions[instr.get(Imm::function)].impl.parameters[i]->bits
                                                 : operand_widths(instr, i);
    if (!is_one_of(operand.bits, widths)) return fmt::format("operand {} may not have {} bits", i, operand.bits);
    if (operand.components != 1 && instr.op != Op::extract) return "only extract may use several components";
  }
  return "";
}

// Where the instruction that made a pointer says what it points into.
std::optional<Space> known_space(const Instr& pointer) {
  if (pointer.op == Op::buffer_ptr) return Space::buffer;
  if (pointer.has(trait::pure) && has_immediate(pointer, Imm::space)) return pointer.space();
  return std::nullopt;
}

std::string check_spaces(const Shader& shader, const Instr& instr) {
  if (!has_immediate(instr, Imm::space)) return "";
  const Space space = instr.space();
  if (instr.has(trait::writes) && (space == Space::input || space == Space::push_constant)) {
    return "it writes to a space that is read-only";
  }
  if (instr.op == Op::variable_ptr) {
    return shader.variables[instr.get(Imm::variable)].space == space ? "" : "its space is not its variable's";
  }
  if (instr.op == Op::ptr_cast || instr.operands.empty()) return "";
  return known_space(*instr.operand(0)).value_or(space) == space ? "" : "its space is not its pointer's";
}

std::string check_reduction(const Shader& /*shader*/, const Instr& instr) {
  if (!has_immediate(instr, Imm::reduce_op)) return "";
  constexpr Op reductions[] = {Op::iadd, Op::imul, Op::imin, Op::imax, Op::umin, Op::umax, Op::iand,
                               Op::ior,  Op::ixor, Op::fadd, Op::fmul, Op::fmin, Op::fmax};
  const auto op = static_cast<Op>(instr.get(Imm::reduce_op));
  if (std::ranges::count(reductions, op) == 0 || !is_one_of(instr.bits, result_widths(op))) {
    return fmt::format("{} does not reduce {}-bit values", info(op).name, instr.bits);
  }
  return instr.op != Op::reduce || std::popcount(instr.get(Imm::cluster)) <= 1 ? "" : "its cluster is no power of two";
}

std::string check_component(const Shader& /*shader*/, const Instr& instr) {
  if (!has_immediate(instr, Imm::component)) return "";
  const size_t count = instr.op == Op::extract ? instr.operand(0)->components : max_components;
  return instr.get(Imm::component) < count ? "" : "its component does not exist";
}

std::string check_stream(const Shader& /*shader*/, const Instr& instr) {
  const bool has_stream = instr.op == Op::emit_vertex || instr.op == Op::end_primitive;
  return has_stream && instr.get(Imm::index) >= max_streams ? "its stream does not exist" : "";
}

}  // namespace

std::string broken_operation_rule(const Shader& shader, const Instr& instr) {
  // Each may rely on those before it.
  for (const auto check : {check_immediates, check_image_operation, check_operand_count, check_result,
                           check_operand_widths, check_spaces, check_reduction, check_component, check_stream}) {
    if (std::string rule = check(shader, instr); !rule.empty()) return rule;
  }
  return "";
}

}  // namespace scoria::ir

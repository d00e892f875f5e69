// Chooses each step's actions. An ALU instruction runs on vectors if 32 bits for each lane give the exact result: its
// sources are gathered into rows unless they are rows or scalars already, and its result is scattered likewise.
#include <algorithm>

#include "backend_intel/emulator/action.h"
#include "backend_intel/emulator/vector_alu.h"
#include "support/bits.h"

namespace scoria::intel {
namespace {

constexpr uint32_t sign_bit = 0x80000000;
constexpr Source float_one{.constant = 0x3f800000};
constexpr Source cr0{.scalar = place::cr0};
constexpr unsigned result_index = 3;  // Among the temporaries.

Number number_of(Type type) {
  return is_float(type) ? Number::real : type == Type::ud ? Number::unsigned_integer : Number::signed_integer;
}

bool is_among(Opcode opcode, std::initializer_list<Opcode> list) {
  return std::ranges::find(list, opcode) != list.end();
}

bool has_modifier(const Operand& operand) { return operand.negate || operand.absolute; }

// ce is worked out only by lanes, and an integer in an accumulator has more bits than a row.
bool is_plain(const Operand& operand) {
  if (operand.indirect) return false;
  if (operand.file != File::architecture) return true;
  return operand.number == arf::acc0 || operand.number == arf::acc1 ? is_float(operand.type)
                                                                    : operand.number != arf::ce;
}

// As a float's bits. Nothing for one that depends on cr0, and for those that are no numbers.
std::optional<uint32_t> widen_half(uint32_t half) {
  const uint32_t magnitude = half & 0x7fff;
  if (magnitude != 0 && (magnitude < 0x400 || magnitude >= 0x7c00)) return std::nullopt;
  return (half & 0x8000) << 16 | (magnitude == 0 ? 0 : (magnitude << 13) + (112U << 23));
}

class VectorTranslator {
 public:
  VectorTranslator(const Step& step, std::vector<Action>& actions)
      : step_(step),
        instruction_(step.instruction),
        opcode_(instruction_.opcode),
        operands_(std::span(instruction_.sources).first(info(opcode_).alu_sources())),
        shape_(instruction_.size == 1   ? Shape::scalar
               : instruction_.size <= 8 ? Shape::eight
                                        : Shape::sixteen),
        number_(step.copies_bits ? Number::unsigned_integer : number_of(step.sources[0].type)),
        actions_(actions) {}

  // Adds nothing, and returns false, if the instruction must run by lanes.
  bool run() {
    if (is_wide_product()) {
      Action action = make(accumulator_handler(opcode_, number_), {read(0), read(1)});
      if (opcode_ == Opcode::mach) action.destination = step_.destination.values[0];
      actions_.push_back(masked(action));
      return true;
    }
    if (!has_plain_form()) return false;
    const Handler handler = opcode_ == Opcode::mov ? move_handler() : main_handler();
    const Handler test = tests_result() ? compare_handler(instruction_.condition, result_number(), shape_) : handler;
    if (!handler || !test) return false;

    std::array<Source, 3> sources = {Source{}, float_one, float_one};
    for (unsigned i = 0; i < operands_.size(); ++i) sources[i] = read(i);
    Action action = make(handler, sources);
    // These compute nothing, but must flush denormals as arithmetic does.
    const bool only_picks = opcode_ == Opcode::csel || (opcode_ == Opcode::sel && has_predicate());
    if (only_picks && number_ == Number::real)
      action = make(operation_handler(Opcode::mul, number_, shape_), {keep(action, result_index), float_one});
    if (instruction_.saturate) action = make(saturation_handler(shape_), {keep(action, result_index)});
    if (narrows()) action = make(half_handler(false, shape_), {keep(action, result_index), cr0});
    if (!tests_result()) {
      write(action);
      return true;
    }
    const Source result = keep(action, result_index);
    if (!instruction_.destination.is_null()) write(make(bits_handler(Opcode::mov), {result}));
    actions_.push_back(masked(make(test, {result})));
    return true;
  }

 private:
  bool has_predicate() const { return instruction_.predicate != Predicate::none; }
  Number result_number() const { return number_of(instruction_.destination.type); }
  Handler bits_handler(Opcode opcode) const { return operation_handler(opcode, Number::unsigned_integer, shape_); }

  bool tests_result() const {
    return instruction_.condition != Condition::none && !is_among(opcode_, {Opcode::cmp, Opcode::sel, Opcode::csel});
  }

  bool writes_in_place() const {
    const Lanes& to = step_.destination;
    if (instruction_.destination.is_null()) return true;
    return size_of(to.type) == 4 && (instruction_.size == 1 || (to.is_packed && instruction_.size >= 8));
  }

  bool narrows() const {
    return instruction_.destination.type == Type::hf && !step_.copies_bits && opcode_ != Opcode::cmp;
  }

  // Either half of the usual way to a product's upper 32 bits.
  bool is_wide_product() const {
    const Operand& to = instruction_.destination;
    const bool is_low = opcode_ == Opcode::mul && to.file == File::architecture && to.number == arf::acc0 &&
                        !instruction_.write_accumulator;
    const bool is_high =
        opcode_ == Opcode::mach && to.file == File::general && !to.indirect && instruction_.write_accumulator;
    if ((!is_low && !is_high) || (to.type != Type::d && to.type != Type::ud) || to.byte != 0 || !writes_in_place())
      return false;
    if (instruction_.size > 8 || has_predicate() || instruction_.saturate || instruction_.condition != Condition::none)
      return false;
    const Type first = operands_[0].type;
    return size_of(first) == 4 && operands_[1].type == (is_low ? Type::uw : first) &&
           std::ranges::all_of(operands_,
                               [](const Operand& source) { return is_plain(source) && !has_modifier(source); });
  }

  bool has_plain_form() const {
    const Operand& destination = instruction_.destination;
    if (instruction_.size > 16 || instruction_.write_accumulator || instruction_.predicate > Predicate::normal)
      return false;
    if (!is_plain(destination) || !std::ranges::all_of(operands_, is_plain)) return false;
    if (instruction_.saturate && !is_float(destination.type)) return false;
    // Only a move is sure to round once.
    if (narrows() && (opcode_ != Opcode::mov || number_ != Number::real)) return false;
    if (tests_result() && size_of(destination.type) != 4) return false;
    if (instruction_.condition == Condition::none) return true;
    // The flag must not change before all of the result is stored.
    if (opcode_ == Opcode::cmp && has_predicate() && !writes_in_place()) return false;
    return destination.file == File::general || destination.is_null();
  }

  // Whether a source's value, and not only its low 32 bits, is that number.
  bool fits(unsigned index, Number number) const {
    const Operand& operand = operands_[index];
    const Lanes& lanes = step_.sources[index];
    if (number == Number::real) return true;
    if (size_of(lanes.type) == 4 && has_modifier(operand)) return false;
    if (number == number_of(lanes.type) ||
        (!is_signed_integer(lanes.type) && size_of(lanes.type) < 4 && !operand.negate))
      return true;
    return lanes.is_constant && lanes.is_uniform && lanes.values[0] >> (8 * size_of(lanes.type) - 1) == 0;
  }

  // One that both of the first two sources fit.
  std::optional<Number> common_number() const {
    if (number_ == Number::real) return number_;
    for (const Number number : {Number::signed_integer, Number::unsigned_integer}) {
      if (fits(0, number) && fits(1, number)) return number;
    }
    return std::nullopt;
  }

  Handler move_handler() const {
    const Type to = instruction_.destination.type;
    if (step_.copies_bits || (number_ != Number::real && !is_float(to))) return bits_handler(Opcode::mov);
    if (number_ == Number::real && is_float(to)) return operation_handler(Opcode::mul, number_, shape_);
    return size_of(to) == 4 && fits(0, number_) ? conversion_handler(number_, number_of(to), shape_) : nullptr;
  }

  Handler main_handler() const {
    const Condition condition = instruction_.condition;
    const std::optional<Number> common = operands_.size() == 2 ? common_number() : std::nullopt;
    if (opcode_ == Opcode::cmp) return common ? compare_handler(condition, *common, shape_) : nullptr;
    if (is_float(step_.sources[0].type) != is_float(instruction_.destination.type)) return nullptr;
    if (opcode_ == Opcode::sel && has_predicate()) return select_handler(shape_);
    if (opcode_ == Opcode::sel) return common ? extreme_handler(condition, *common, shape_) : nullptr;
    if (opcode_ == Opcode::csel) {
      const Number tested = number_of(step_.sources[2].type);
      return fits(2, tested) ? conditional_select_handler(condition, tested, shape_) : nullptr;
    }
    // What these do depends on their source's size.
    const bool is_sized = is_among(opcode_, {Opcode::shr, Opcode::asr, Opcode::rol, Opcode::ror, Opcode::cbit});
    const Type first = step_.sources[0].type;
    const bool extends_rightly =
        opcode_ == Opcode::asr ? is_signed_integer(first) : opcode_ == Opcode::shr && !is_signed_integer(first);
    if (is_sized && size_of(first) < 4 && (!extends_rightly || has_modifier(operands_[0]))) return nullptr;
    if (opcode_ != Opcode::bfe) return operation_handler(opcode_, number_, shape_);
    const bool is_signed = is_signed_integer(step_.sources[2].type);
    return operation_handler(opcode_, is_signed ? Number::signed_integer : Number::unsigned_integer, shape_);
  }

  // It has the instruction's flag, but writes every lane.
  Action make(Handler handler, const std::array<Source, 3>& sources) const {
    LaneMask mask = LaneMask::of(instruction_);
    mask.needed = 0;
    return {.run = handler, .step = &step_, .mask = mask, .sources = sources};
  }

  Action masked(Action action) const {
    action.mask = LaneMask::of(instruction_);
    return action;
  }

  // Runs the action into a temporary, and gives that.
  Source keep(Action action, unsigned temporary, bool is_uniform = false) {
    action.destination = place::temporaries + temporary * place::row_bytes;
    actions_.push_back(action);
    return is_uniform || shape_ == Shape::scalar ? Source{.scalar = action.destination}
                                                 : Source{.row = action.destination};
  }

  Source read_unmodified(unsigned index) {
    const Lanes& from = step_.sources[index];
    const uint32_t first = from.values[0];
    if (from.is_constant && from.is_uniform)
      return {.constant = from.type == Type::w ? static_cast<uint32_t>(sign_extend(first, 16)) : first};
    if (!from.is_constant && size_of(from.type) == 4) {
      if (from.is_uniform) return {.scalar = static_cast<uint16_t>(first)};
      if (from.is_packed) return {.row = static_cast<uint16_t>(first)};
    }
    Action action = make(gather_handler(from, shape_), {});
    action.region = &from;
    return keep(action, index, from.is_uniform);
  }

  Source read(unsigned index) {
    const Operand& operand = operands_[index];
    Source source = read_unmodified(index);
    const bool is_real = is_float(operand.type);
    if (operand.type == Type::hf && !step_.copies_bits) {
      const std::optional<uint32_t> constant =
          operand.file == File::immediate ? widen_half(source.constant) : std::nullopt;
      source = constant ? Source{.constant = *constant} : keep(make(half_handler(true, shape_), {source, cr0}), index);
    }
    if (operand.absolute && (is_real || is_signed_integer(operand.type)))
      source = keep(make(absolute_handler(number_of(operand.type), shape_), {source}), index);
    if (!operand.negate) return source;
    source.constant ^= is_real ? sign_bit : UINT32_MAX;
    if (is_real || info(opcode_).domain == Domain::bits) return source;
    return keep(make(bits_handler(Opcode::add), {source, Source{.constant = 1}}), index);
  }

  void write(Action action) {
    const Lanes& to = step_.destination;
    if (writes_in_place()) {
      action.destination = to.values[0];
      return actions_.push_back(masked(action));
    }
    // A comparison's mask is also that of the flag.
    keep(opcode_ == Opcode::cmp ? masked(action) : action, result_index);
    const Source result{.row = actions_.back().destination};
    Action scatter = make(scatter_handler(to, instruction_.size, instruction_.destination.region.horizontal), {result});
    scatter.region = &to;
    actions_.push_back(masked(scatter));
  }

  const Step& step_;
  const Instruction& instruction_;
  Opcode opcode_;
  std::span<const Operand> operands_;
  Shape shape_;
  Number number_;  // Of the first source.
  std::vector<Action>& actions_;
};

void raise_fault(Thread& /*thread*/, const Action& action) {
  broken(action.step->fault->rule(), "{}", action.step->fault->what());
}

void apply_float_mode(Thread& thread, const Action& /*action*/) { thread.apply_float_mode(); }

Handler whole_handler(const Step& step) {
  const OpcodeInfo& opcode = info(step.instruction.opcode);
  if (step.fault) return raise_fault;
  if (opcode.is_alu()) return run_by_lanes;
  if (opcode.is_control_flow()) return branch_handler(step.instruction);
  if (opcode.format == Format::send) return run_send;
  return opcode.opcode == Opcode::sync_bar ? wait_at_barrier : nullptr;
}

}  // namespace

LaneMask LaneMask::of(const Instruction& instruction) {
  const uint64_t all = bit_mask(instruction.size);
  const bool is_predicated = instruction.predicate != Predicate::none && instruction.opcode != Opcode::sel;
  return {.needed = (instruction.no_mask ? 0 : all << instruction.first_channel & UINT32_MAX) |
                    (is_predicated ? predicated : 0),
          .all = static_cast<uint32_t>(all),
          .first_channel = instruction.first_channel,
          .flag = static_cast<uint8_t>(instruction.flag < 2 ? 0 : place::f1 - place::f0),
          .flag_shift = static_cast<uint8_t>(instruction.flag % 2 * 16 + instruction.first_channel),
          .inverted = static_cast<int8_t>(instruction.invert_predicate ? -1 : 0)};
}

void translate(const Step& step, bool uses_vectors, std::vector<Action>& actions) {
  const Handler handler = whole_handler(step);
  if (!handler) return;
  if (const auto untyped = handler == run_send && uses_vectors ? untyped_action(step) : std::nullopt)
    return actions.push_back(*untyped);
  if (handler != run_by_lanes || !uses_vectors || !VectorTranslator(step, actions).run())
    actions.push_back({.run = handler, .step = &step, .mask = LaneMask::of(step.instruction)});
  const Operand& destination = step.instruction.destination;
  if (destination.file == File::architecture && destination.number == arf::cr0)
    actions.push_back({.run = apply_float_mode, .step = &step});
}

}  // namespace scoria::intel

// Functions and their control flow. A construct is either `converged`, so that the whole workgroup runs it together
// and it may hold barriers, or it is not; and no invocation leaves a converged one without the rest.
#include "tests/random_program/random_program.h"

#include <algorithm>
#include <optional>

#include "tests/random_program/accesses.h"
#include "tests/random_program/operations.h"

namespace scoria::random_program {
namespace {

using ir::Construct;

// How often one instruction may run in one invocation, and how deep constructs nest.
constexpr unsigned most_repetitions = 32;
constexpr size_t most_depth = 7;

// What a phi or a parameter carries.
struct Carried {
  Kind kind;
  std::optional<Space> points_into;

  bool operator==(const Carried&) const = default;
};

struct Callee {
  uint32_t function = 0;
  std::vector<Carried> parameters;
  bool converged = false;
  unsigned repetitions = 1;
};

class FunctionWriter {
 public:
  FunctionWriter(Plan& plan, ir::Impl& impl, std::span<const Callee> callees, unsigned size)
      : plan_(plan), impl_(impl), callees_(callees), values_(plan, impl), budget_(size) {}

  void write_main() {
    is_main_ = true;
    frames_.push_back({.converged = true});
    accesses_.initialise();
    write_body();
  }

  Callee write_callee(uint32_t function) {
    Callee callee = {function, random_carried(), random_.percent(30)};
    frames_.push_back({.converged = callee.converged});
    for (const Carried& parameter : callee.parameters) b_.shader().add_parameter(impl_, parameter.kind.bits);
    receive(callee.parameters, impl_.parameters, true);
    write_body();
    callee.repetitions = most_repetitions_seen_;
    return callee;
  }

 private:
  // A construct that is open, or the function.
  struct Frame {
    Construct* construct = nullptr;
    std::vector<Carried> results;
    bool converged = false;
  };

  struct Mark {
    size_t values;
    size_t places;
  };

  bool converged() const { return frames_.back().converged; }
  Mark mark() const { return {values_.scope_mark(), accesses_.scope_mark()}; }

  void write_body() {
    const unsigned first_part = random_.below(budget_ + 1);
    while (budget_ > first_part) write_statement();
    // From here on, some invocations may return before others.
    if (random_.percent(50)) frames_[0].converged = false;
    while (budget_ > 0) write_statement();
    leave_to(0, {});
  }

  void write_statements() {
    for (unsigned count = random_.between(0, 4); count > 0 && budget_ > 0; --count) write_statement();
  }

  void write_statement() {
    --budget_;
    const auto wants = [&](Feature feature, unsigned chance) { return plan_.has(feature) && random_.percent(chance); };
    if (frames_.size() < most_depth) {
      if (wants(Feature::loops, 11) && repetitions_ * 2 <= most_repetitions) return write_loop();
      if (wants(Feature::branches, frames_.size() > 1 ? 25 : 15)) return write_if();
      if (wants(Feature::branches, 4)) return write_scope();
    }
    if (wants(Feature::calls, 8)) return write_call();
    if (wants(Feature::barriers, 10) && converged()) return accesses_.write_exchange();
    if (wants(Feature::subgroups, 14)) return write_subgroup_operation(values_);
    if (wants(Feature::atomics, 8)) return accesses_.write_atomic();
    if (wants(Feature::memory, 3)) return accesses_.write_uniform_store(converged());
    if (wants(Feature::memory, 35)) return accesses_.write_access();
    if (wants(Feature::pressure, 3)) return write_pressure();
    write_arithmetic(values_);
  }

  std::vector<Carried> random_carried() {
    std::vector<Carried> list(random_.between(0, 3));
    for (Carried& carried : list) {
      const bool is_pointer = plan_.has(Feature::pointers) && random_.percent(12);
      carried = is_pointer ? Carried{{64}, accesses_.random_writable_space()} : Carried{values_.random_kind()};
    }
    return list;
  }

  std::vector<Value> supply(std::span<const Carried> list) {
    std::vector<Value> supplied;
    for (const auto& [kind, points_into] : list) {
      supplied.push_back(points_into ? accesses_.word_pointer(*points_into) : values_.pick(kind));
    }
    return supplied;
  }

  // Uniform values that arrive by different ways, or at different times, do not make a uniform phi.
  void receive(std::span<const Carried> list, std::span<const Value> received, bool together) {
    for (size_t i = 0; i < list.size(); ++i) {
      const auto& [kind, points_into] = list[i];
      if (points_into) {
        accesses_.offer_word_pointer(*points_into, received[i]);
      } else {
        values_.offer({received[i], {kind.bits, kind.is_float, kind.uniform && together}});
      }
    }
  }

  void open(Construct& construct, std::vector<Carried> results, bool may_converge) {
    for (const Carried& result : results) b_.shader().add_phi(construct, result.kind.bits);
    frames_.push_back({&construct, std::move(results), may_converge && converged() && random_.percent(60)});
  }

  void close() {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    b_.end(*frame.construct);
    receive(frame.results, frame.construct->phis, frame.converged);
  }

  void forget_since(Mark start) {
    values_.close_scope(start.values);
    accesses_.close_scope(start.places);
  }

  // Ends the block that began at `start` with a jump out of the frame at `depth`.
  void leave_to(size_t depth, Mark start) {
    const std::vector<Value> results = supply(frames_[depth].results);
    forget_since(start);
    if (depth > 0) return b_.exit(*frames_[depth].construct, results);
    if (is_main_) {
      Value results_start = values_.buffer_pointer(result_buffer);
      Value checksum = values_.load(Space::private_, values_.variable_pointer(plan_.checksum), 32);
      values_.store(Space::buffer, values_.element(Space::buffer, results_start, values_.invocation_number(), 4),
                    checksum);
    }
    b_.return_();
  }

  void write_block(unsigned jump_chance) {
    const Mark start = mark();
    write_statements();
    size_t depth = frames_.size() - 1;
    for (unsigned chance = jump_chance; depth > 0 && random_.percent(chance); chance = depth > 1 ? 45 : 25) {
      if (frames_[depth - 1].converged && !converged()) break;
      --depth;
    }
    leave_to(depth, start);
  }

  void write_if() {
    const bool uniform = random_.percent(35);
    Construct& branch =
        b_.begin_if(random_.percent(70) ? values_.condition(uniform) : values_.pick({1, false, uniform}));
    open(branch, random_carried(), uniform);
    const unsigned jump_chance = frames_.size() > 2 ? 55 : 12;
    const bool then_jumps = random_.percent(70);
    write_block(then_jumps ? jump_chance : 3);
    b_.begin_else(branch);
    if (random_.percent(35)) {
      leave_to(frames_.size() - 1, mark());
    } else {
      write_block(then_jumps ? 3 : jump_chance);
    }
    close();
  }

  void write_scope() {
    open(b_.begin_scope(), random_carried(), true);
    write_block(3);
    close();
  }

  void write_loop() {
    const unsigned most_trips = std::min(random_.one_of({2U, 3U, 4U, 8U, 20U}), most_repetitions / repetitions_);
    const bool uniform = random_.percent(60);
    Value trips = uniform && random_.percent(55)
                      ? values_.u32(most_trips)
                      : values_.alu(Op::umod, values_.pick({.uniform = uniform}), most_trips + 1);
    std::vector<Carried> carried = random_carried();
    if (!carried.empty() && random_.percent(30)) carried.push_back(Carried(carried[0]));
    const bool counts_down = random_.percent(25);
    std::vector<Value> initial = supply(carried);
    initial.push_back(counts_down ? trips : values_.u32(0));

    Construct& loop = b_.begin_loop(initial);
    open(loop, random_carried(), uniform);
    const unsigned outer_repetitions = repetitions_;
    repetitions_ *= most_trips;
    most_repetitions_seen_ = std::max(most_repetitions_seen_, repetitions_);
    write_loop_body(loop, carried, counts_down ? nullptr : trips, uniform);
    repetitions_ = outer_repetitions;
    close();
  }

  // The last header phi counts up to `limit`, or with none, down to 0.
  void write_loop_body(Construct& loop, std::span<const Carried> carried, Value limit, bool uniform) {
    const Mark start = mark();
    Value counter = loop.header_phis.back();
    values_.offer({counter, {.uniform = uniform || limit}});
    receive(carried, loop.header_phis, true);
    const bool tests_first = random_.percent(70);
    if (tests_first) write_loop_test(counter, limit);
    if (random_.percent(40)) write_scope();  // An exit from it is a `continue`.
    write_statements();
    Value stepped = values_.alu(limit ? Op::iadd : Op::isub, counter, 1);
    if (!tests_first) write_loop_test(stepped, limit);

    std::vector<Value> next = supply(carried);
    const bool swaps = carried.size() > 1 && carried.front() == carried.back();
    if (swaps) std::tie(next.front(), next.back()) = std::pair(loop.header_phis[next.size() - 1], loop.header_phis[0]);
    next.push_back(stepped);
    forget_since(start);
    b_.repeat(loop, next);
  }

  void write_loop_test(Value counter, Value limit) {
    const std::vector<Value> operands = {limit ? counter : values_.u32(0), limit ? limit : counter};
    const bool leaves_by_else = random_.percent(50);
    Construct& test = b_.begin_if(values_.alu(leaves_by_else ? Op::ilt : Op::ige, operands));
    b_.advance_to(ir::Cursor::at_end(test.arms[leaves_by_else]));
    leave_to(frames_.size() - 1, mark());
    b_.advance_to(ir::Cursor::at_end(test.arms[!leaves_by_else]));
    b_.exit(test);
    b_.end(test);
  }

  void write_call() {
    if (callees_.empty()) return;
    const Callee& callee = random_.element_of(callees_);
    if ((callee.converged && !converged()) || repetitions_ * callee.repetitions > most_repetitions) return;
    most_repetitions_seen_ = std::max(most_repetitions_seen_, repetitions_ * callee.repetitions);
    values_.emit(Op::call, 0, supply(callee.parameters), {callee.function});
  }

  // More values than a target has registers, alive across other statements.
  void write_pressure() {
    const Kind kind = values_.random_kind();
    std::vector<Sample> held(random_.between(18, 36));
    for (Sample& sample : held) sample = values_.fresh(kind);
    write_statements();
    std::ranges::reverse(held);
    values_.observe(held);
  }

  Plan& plan_;
  ir::Impl& impl_;
  std::span<const Callee> callees_;
  Values values_;
  Accesses accesses_{values_};
  Random& random_ = plan_.random;
  ir::Builder& b_ = values_.builder;

  unsigned budget_;  // Statements left.
  bool is_main_ = false;
  std::vector<Frame> frames_;
  unsigned repetitions_ = 1;  // Of the code being written.
  unsigned most_repetitions_seen_ = 1;
};

}  // namespace

Program generate(uint64_t seed, const Options& options) {
  Program program;
  Plan plan(program, seed, options);
  std::deque<ir::Function>& functions = program.shader->functions;
  const unsigned size = plan.random.between(divide_up(options.size, 3U), options.size);
  const unsigned callee_count = plan.has(Feature::calls) ? plan.random.between(1, 2) : 0;
  const unsigned callee_size = size / 6;

  std::vector<Callee> callees;
  for (uint32_t i = 0; i < callee_count; ++i) {
    functions.push_back({.name = "f" + std::to_string(i)});
    callees.push_back(FunctionWriter(plan, functions.back().impl, callees, callee_size).write_callee(i));
  }
  program.shader->entry_point = functions.size();
  functions.push_back({.name = "main"});
  FunctionWriter(plan, functions.back().impl, callees, size - callee_count * callee_size).write_main();
  return program;
}

}  // namespace scoria::random_program

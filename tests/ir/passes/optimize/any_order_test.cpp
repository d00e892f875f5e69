// Runs the passes in seeded orders over seeded tangles of control flow and private memory. These are denser in
// constant conditions, dead ends and jumps than the programs of tests/random_program, which cover the operations.
#include <fmt/core.h>

#include <random>

#include "ir/interpreter/interpreter.h"
#include "ir/validate.h"
#include "tests/ir/passes/optimize/optimize_check.h"

namespace scoria::ir {
namespace {

constexpr uint32_t invocations = 8;

// Its state is the four words of @v. @t is a constant table.
class TangleWriter {
 public:
  explicit TangleWriter(std::mt19937& random) : random_(random) {}

  std::string write() {
    std::string text = fmt::format(R"(
      shader workgroup_size={}
      variable @v private size=16
      variable @t private size=8
      %v = variable_ptr @v; %t = variable_ptr @t
      %id = system_value local_invocation_index
      store private %v, %id, 1, 2, 3
    )",
                                   invocations);
    text += scope();
    return text + R"(
      %all:32x4 = load private %v
      %a = extract %all; %b = extract %all component=1; %c = extract %all component=2; %d = extract %all component=3
      %buffer = buffer_ptr 0
      %out = ptr_element buffer %buffer, %id stride=16
      store buffer %out, %a, %b, %c, %d
    )";
  }

 private:
  unsigned below(size_t limit) { return random_() % limit; }

  // Text is built from several random parts, so each is drawn in a statement of its own.
  std::string word_pointer(unsigned name) {
    const std::string index = below(24) == 0 ? "%id" : std::to_string(below(4));
    return fmt::format("%p{} = ptr_element private %v, {} stride=4 length=4\n", name, index);
  }

  std::string load(unsigned name) { return word_pointer(name) + fmt::format("%w{0}:32 = load private %p{0}\n", name); }

  std::string update() {
    const unsigned name = names_ += 2;
    std::string text = load(name - 1);
    text += word_pointer(name);
    if (below(8) != 0)
      return text + fmt::format("%m{0} = imul %w{1}, 3; %s{0} = iadd %m{0}, {0}; store private %p{0}, %s{0}\n", name,
                                name - 1);
    return text + fmt::format(R"(
      store private %t, 5, 8
      %e{0} = ptr_element private %t, %w{1} stride=4 length=2; %s{0}:32 = load private %e{0}; store private %p{0}, %s{0}
    )",
                              name, name - 1);
  }

  std::string statements() {
    std::string text;
    for (unsigned count = below(4); count > 0 && names_ < 80; --count) {
      const unsigned kind = open_.size() < 6 ? below(10) : 0;
      text += kind < 4 ? update() : kind < 8 ? branch() : kind < 9 ? scope() : loop();
    }
    return text;
  }

  std::string block() {
    const std::string text = statements();
    const unsigned target = below(3) == 0 ? open_[below(open_.size())] : open_.back();
    return fmt::format("{{\n{}exit ^c{}\n}}", text, target);
  }

  std::string branch() {
    const unsigned name = open_.emplace_back(++names_);
    std::string text = load(name);
    text += fmt::format("%b{0} = iand %w{0}, {1}; %c{0} = ine %b{0}, 0; %n{0} = inot %c{0}\n", name, below(4));
    text += fmt::format("if %{0}{1} ^c{1} ", below(4) == 0 ? 'n' : 'c', name);
    text += block() + " else ";
    text += block() + '\n';
    open_.pop_back();
    return text;
  }

  std::string scope() {
    const unsigned name = open_.emplace_back(++names_);
    std::string text = fmt::format("scope ^c{} {}\n", name, block());
    open_.pop_back();
    return text;
  }

  std::string loop() {
    const unsigned name = open_.emplace_back(++names_);
    const std::string limit = below(3) == 0 ? "%id" : std::to_string(below(3));
    const unsigned target = below(4) == 0 ? open_[below(open_.size())] : name;
    std::string text = fmt::format("loop ^c{0} (%i{0} = 0) {{\n{1}", name, statements());
    text += fmt::format("%d{0} = uge %i{0}, {1}; if %d{0} {{ exit ^c{2} }}\n", name, limit, target);
    text += fmt::format("{1}%j{0} = iadd %i{0}, 1; repeat ^c{0} %j{0}\n}}\n", name, statements());
    open_.pop_back();
    return text;
  }

  std::mt19937& random_;
  unsigned names_ = 0;
  std::vector<unsigned> open_;  // The constructs round the text being written.
};

std::vector<uint32_t> results_of(const Shader& shader) {
  std::vector<uint32_t> words(4 * invocations);
  interpret(shader, {.buffers = {{.bytes = std::as_writable_bytes(std::span(words))}}});
  return words;
}

bool simplify_exactly(Shader& shader, Impl& impl) { return simplify(shader, impl); }

TEST_CASE("in any order, each pass keeps the results and tells whether it changed anything") {
  constexpr std::array passes = {variables_to_ssa, fold_constant_tables, expand_indices,   simplify_exactly,
                                 simplify_exactly, remove_dead_code,     flatten_branches, unroll_loops,
                                 hoist_invariants, forward_memory};
  std::array<int, passes.size()> changes = {};
  for (unsigned seed = 0; seed < 120; ++seed) {
    std::mt19937 random(seed);
    const auto shader = parse_valid(TangleWriter(random).write());
    const std::vector<uint32_t> expected = results_of(*shader);
    std::string before = print_shader(*shader);
    for (int step = 0; step < 16; ++step) {
      const size_t pass = random() % passes.size();
      INFO("seed ", seed, ", pass ", pass, ", on\n", before);
      const bool changed = passes[pass](*shader, get_entrypoint(*shader));
      REQUIRE_NOTHROW(validate(*shader));
      const std::string after = print_shader(*shader);
      REQUIRE(changed == (after != before));
      if (changed) REQUIRE(results_of(*shader) == expected);
      changes[pass] += changed;
      before = after;
    }
  }
  for (const int count : changes) CHECK(count >= 5);
}

}  // namespace
}  // namespace scoria::ir

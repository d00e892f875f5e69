// The choices that the Intel compiler makes, and the expansions whose hard cases random programs seldom reach.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <random>

#include "backend_intel/backend.h"
#include "backend_intel/compiler/compile.h"
#include "tests/gpu_compiler/checks.h"
#include "tests/random_program/execute.h"

namespace scoria::intel {
namespace {

using gpu_compiler::check_has;
using gpu_compiler::program_of;

// Runs it beside the interpreter, and gives its text.
std::string run(const random_program::Program& program) {
  const codegen::Binary binary = gpu_compiler::check_program(
      backend(), program,
      [](ir::Shader& shader, ir::PassRunner& passes) { return compile(shader, passes, {.width = 16}); });
  std::string text;
  for (const codegen::DisassembledInstruction& line : backend().disassemble(binary)) text += line.text + "\n";
  return text;
}

// `body` has %lane, and %p that points at the lane's word.
std::string run(std::string_view body) {
  return run(program_of(fmt::format(R"(shader workgroup_size=64,1,1 subgroup_size=32
      %lane = system_value local_invocation_id
      %base:64 = buffer_ptr 0
      %p:64 = ptr_element buffer %base, %lane stride=4
      {})",
                                    body)));
}

// `body` makes %result of %x and %y, for each pair of the words.
void run_on_pairs(std::string_view body, const std::vector<uint32_t>& words) {
  random_program::Program program = program_of(fmt::format(R"(shader workgroup_size=64,1,1 subgroup_size=32
      %id = system_value global_invocation_id
      %base:64 = buffer_ptr 0
      %p:64 = ptr_element buffer %base, %id stride=8
      %pair:32x2 = load buffer %p
      %x = extract %pair
      %y = extract %pair component=1
      {}
      store buffer %p, %result)",
                                                           body));
  program.buffers[0].bytes.resize(4 * words.size());
  std::memcpy(program.buffers[0].bytes.data(), words.data(), 4 * words.size());
  program.num_workgroups[0] = words.size() / 128;
  run(program);
}

TEST_CASE("exact quotients are rounded correctly, down among the denormals and up to overflow") {
  std::mt19937 random(1);
  const auto number = [&](uint32_t exponent) {
    // Short fractions make exact quotients and ties, and those of nearly all ones the hardest reciprocals.
    const uint32_t fraction = random() % 4 == 0 ? ~(random() % 4) : random() << random() % 23;
    return static_cast<uint32_t>(random() % 2 << 31 | exponent << 23 | (fraction & 0x7fffff));
  };
  std::vector<uint32_t> words;
  for (const uint32_t x : {0U, 1U, 0x80000000U, 0x3f800000U, 0x7f7fffffU, 0x7f800000U, 0xff800000U, 0x7fc00000U}) {
    for (const uint32_t y : {0U, 1U, 0x80000000U, 0x40000000U, 0x7f7fffffU, 0x7f800000U, 0x00800000U, 0x7fc00000U}) {
      words.insert(words.end(), {x, y});
    }
  }
  while (words.size() < 32768) {
    const uint32_t exponent = random() % 100;
    words.insert(words.end(), {number(exponent), number(exponent + 125 + random() % 28)});
    words.insert(words.end(), {number(random() % 255), number(random() % 255)});
  }
  run_on_pairs(R"(%quotient = fdiv exact %x, %y
                  %is_nan:1 = fne exact %quotient, %quotient
                  %result = select %is_nan, 1, %quotient)",
               words);
}

TEST_CASE("a float narrows towards zero, from the denormal halves to past the largest") {
  std::mt19937 random(2);
  std::vector<uint32_t> words(4096);
  for (uint32_t& word : words) word = (100 + random() % 46) << 23 | (random() & 0x807fffff) >> 12 << 12 | random() % 2;
  run_on_pairs("%half:16 = f2f_rtz exact %x; %result:32 = u2u %half", words);
}

TEST_CASE("control flow is structured unless an exit leaves more than its own loop") {
  const auto loops_that_exit = [](std::string_view target) {
    return run(fmt::format(R"(
        loop ^outer (%i:32 = 0) {{
          %enough:1 = uge %i, %lane
          if %enough {{ exit ^outer }}
          loop ^inner (%j:32 = 0) {{
            %old = atomic buffer add %p, %j
            %done:1 = uge %old, 70
            if %done {{ exit ^{} }}
            %last:1 = uge %j, %i
            if %last {{ exit ^inner }}
            %next_j = iadd %j, 1
            repeat ^inner %next_j
          }}
          %next_i = iadd %i, 1
          repeat ^outer %next_i
        }})",
                           target));
  };
  const std::string structured = loops_that_exit("inner");
  check_has(structured, {"break", "break", "while", "while"});
  CHECK(structured.find("goto") == std::string::npos);
  const std::string unstructured = loops_that_exit("outer");
  check_has(unstructured, {"goto", "goto.b", "join", "goto.b", "join"});
  CHECK(unstructured.find("while") == std::string::npos);
}

TEST_CASE("what is uniform is computed in one lane, and read as a scalar region") {
  check_has(run(R"(%group = system_value workgroup_id
                   %mixed = ixor %group, 77
                   %sum = iadd %lane, %mixed
                   store buffer %p, %sum)"),
            {"(W) xor (1|M0)", "add (16|M0)", "<0;1,0>"});
}

TEST_CASE("a load starts before arithmetic that it does not need") {
  check_has(run(R"(%reversed = bit_reverse %lane
                   %loaded = load buffer %p
                   %sum = iadd %reversed, %loaded
                   store buffer %p, %sum)"),
            {"send.dc1", "bfrev", "send.dc1"});
}

TEST_CASE("a value that is both a message's address and its data is sent from two places") {
  check_has(run(R"(%turned = ixor %lane, 1
                   %offset = ishl %turned, 2
                   %q:64 = ptr_element buffer %base, %offset stride=1
                   store buffer %q, %offset)"),
            {"shl (16|M0)", "mov (16|M0)", "send.dc1"});
}

}  // namespace
}  // namespace scoria::intel

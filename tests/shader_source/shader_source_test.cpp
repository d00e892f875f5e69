#include "shader_source/shader_source.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include "support/error.h"

namespace scoria::shader_source {
namespace {

constexpr std::string_view store_seven = R"(#version 460
layout(binding = 0) buffer Out { uint value; };
void main() { value = 7; }
)";

TEST_CASE("GLSL compiles to valid SPIR-V of the version asked for") {
  const Spirv oldest = compile_glsl(store_seven, {.spirv = SpirvVersion::v1_0, .vulkan = VulkanVersion::v1_0});
  CHECK(oldest.at(1) == 0x10000);
  CHECK_NOTHROW(validate(oldest, VulkanVersion::v1_0));

  const Spirv newest = compile_glsl(store_seven, {.spirv = SpirvVersion::v1_6});
  CHECK(newest.at(1) == 0x10600);
  CHECK_NOTHROW(validate(newest));
  CHECK_THROWS_AS(validate(newest, VulkanVersion::v1_0), Error);
}

TEST_CASE("debug information names the file and its lines, when asked for") {
  const auto text = [](DebugInfo debug_info) {
    return disassemble(compile_glsl(store_seven, {.debug_info = debug_info, .file_name = "seven.comp"}));
  };
  CHECK(text(DebugInfo::names).find("OpLine") == std::string::npos);
  CHECK(text(DebugInfo::lines).find("OpLine") != std::string::npos);
  CHECK(text(DebugInfo::lines).find("OpString \"seven.comp\"") != std::string::npos);
  CHECK(text(DebugInfo::non_semantic).find("DebugLine") != std::string::npos);
}

TEST_CASE("a GLSL error names the file, the line and the cause") {
  CHECK_THROWS_WITH_AS(compile_glsl("#version 460\nvoid main() { x = 1; }", {.file_name = "bad.comp"}),
                       doctest::Contains("bad.comp:2: 'x' : undeclared identifier"), Error);
}

TEST_CASE("a disassembled module assembles to a valid one") {
  const Spirv original = compile_glsl(store_seven);
  const Spirv again = assemble(disassemble(original));
  CHECK(again.size() == original.size());
  CHECK_NOTHROW(validate(again));
}

TEST_CASE("a source language that the validator does not know is no fault") {
  Spirv words = compile_glsl(store_seven);
  constexpr std::array<uint32_t, 2> source_is_glsl = {3 << 16 | 3, 2};
  const auto source = std::ranges::search(words, source_is_glsl);
  REQUIRE_FALSE(source.empty());
  source[1] = 1000;
  CHECK_NOTHROW(validate(words));
}

TEST_CASE("an assembly error names the line") {
  CHECK_THROWS_WITH_AS(assemble("OpCapability Shader\nOpNonsense\n"), doctest::Contains("line 2"), Error);
}

TEST_CASE("a broken module assembles, and fails validation") {
  const Spirv words = assemble("OpCapability Shader");
  CHECK_THROWS_WITH_AS(validate(words), doctest::Contains("OpMemoryModel"), Error);
}

}  // namespace
}  // namespace scoria::shader_source

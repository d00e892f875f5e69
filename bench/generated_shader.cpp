// Every statement reads the variable that it writes, so none is dead. Only integers steer control flow, and the
// floats stay near [-1, 1] and damp their errors, so that drivers agree on the result.
#include "bench/generated_shader.h"

#include <fmt/format.h>

#include <array>
#include <random>

namespace scoria::bench {
namespace {

constexpr std::string_view declarations = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Inputs { float inputs[]; };
layout(binding = 1) buffer Outputs { float outputs[]; };
layout(push_constant) uniform Parameters { uint count; };

float load(uint index) { return inputs[index & (count - 1)]; }
)";

constexpr std::string_view main_begin = R"(
void main() {
  uint id = gl_GlobalInvocationID.x;
  if (id >= count) return;
  uint u0 = id, u1 = id * 3, u2 = ~id, u3 = id >> 2;
  float f0 = load(id), f1 = load(id + 1), f2 = load(id + 2), f3 = load(id + 3);
  vec3 v = vec3(f0, f1, f2);
  outputs[id] = 0.0;
)";

constexpr std::string_view main_end = R"(
  outputs[id] += f0 + f1 + f2 + f3 + v.x + v.y + v.z + float((u0 ^ u1 ^ u2 ^ u3) & 255) / 64.0;
}
)";

// In these, {u} and {w} are distinct integer variables, {f} and {g} distinct float ones, {k} is an odd integer,
// {c} a float in [0.1, 0.5), and {n} the number of the block.
constexpr std::string_view block_function = R"(
float shape{n}(float x, uint selector) {{
  if ((selector & {k}u) % 3 == 0) return x * x * {c};
  return clamp(x + {c}, -1.0, 1.0) * 0.5;
}}
)";

constexpr std::array<std::string_view, 10> block_statements{
    "{u} = {u} * {k}u + ({w} >> 7);",
    "{f} = mix({f}, {g} * {g}, {c}) - 0.1;",
    "{f} = 0.5 * ({f} + load(id + {k}u));",
    "if (({u} & 16) != 0) {{ {f} = 0.5 * {f} + {c} * sin({g}); {w} += {k}u; }} else {{ {g} *= {c}; }}",
    "v = 0.5 * v + {c} * normalize(vec3({f}, {g}, 2.0));",
    ("for (uint i = 0; i < ({u} & 7); ++i) {{"
     " {f} = 0.5 * {f} + {c} * load({w} + i); if ((({w} >> i) & 7) == 0) break; }}"),
    "{f} = 0.5 * {f} + shape{n}({g}, {u});",
    "{u} ^= ({w} << 5) | ({w} >> 27);",
    "if (count > {k}u) {f} = 0.5 * {f} + 0.1 * dot(v, vec3({c}, {g}, 0.5));",
    "outputs[id] = 0.5 * outputs[id] + max({f}, {g});",
};

std::string instantiate(std::string_view pattern, unsigned block, std::mt19937& random) {
  const auto two_variables = [&](char prefix) {
    const uint32_t first = random() % 4;
    const uint32_t second = (first + 1 + random() % 3) % 4;
    return std::pair(fmt::format("{}{}", prefix, first), fmt::format("{}{}", prefix, second));
  };
  const auto [u, w] = two_variables('u');
  const auto [f, g] = two_variables('f');
  const uint32_t k = random() % 30000 | 1;
  const std::string c = fmt::format("0.{}", 100 + random() % 400);
  return fmt::format(fmt::runtime(pattern), fmt::arg("u", u), fmt::arg("w", w), fmt::arg("f", f), fmt::arg("g", g),
                     fmt::arg("k", k), fmt::arg("c", c), fmt::arg("n", block));
}

}  // namespace

std::string generate_shader(unsigned blocks) {
  std::mt19937 random;
  std::string functions;
  std::string body;
  for (unsigned block = 0; block < blocks; ++block) {
    functions += instantiate(block_function, block, random);
    for (const std::string_view statement : block_statements) {
      body += fmt::format("  {}\n", instantiate(statement, block, random));
    }
  }
  return fmt::format("{}{}{}{}{}", declarations, functions, main_begin, body, main_end);
}

}  // namespace scoria::bench

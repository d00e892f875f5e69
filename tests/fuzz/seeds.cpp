#include "tests/fuzz/seeds.h"

#include <filesystem>

#include "ir/text/print.h"
#include "pipeline/cache/container.h"
#include "pipeline/compile.h"
#include "tests/random_program/random_program.h"
#include "tests/spirv_to_ir/examples/example.h"
#include "tool_support/files.h"

namespace scoria::fuzz {
namespace {

using Seeds = std::vector<std::string>;

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <typename T>
std::vector<T> one_in(size_t fraction, std::vector<T> all) {
  std::vector<T> some;
  for (size_t i = 0; i < all.size(); i += fraction) some.push_back(std::move(all[i]));
  return some;
}

// The examples that need no options, for every stage.
std::vector<spirv::Spirv> example_modules() {
  std::vector<spirv::Spirv> modules;
  for (spirv::Example& example : spirv::all_examples()) {
    if (example.options.entry_point == "main") modules.push_back(std::move(example.spirv));
  }
  for (spirv::StageExample& example : spirv::stage_examples()) modules.push_back(std::move(example.spirv));
  for (spirv::Spirv& module : spirv::primitive_stage_examples()) modules.push_back(std::move(module));
  return modules;
}

// The raw strings of the IR's tests, which are IR text.
Seeds texts_of_tests() {
  Seeds texts;
  for (const Path& path : std::filesystem::recursive_directory_iterator(TESTS "/ir")) {
    if (path.extension() != ".cpp") continue;
    const std::string source = read_file(path);
    for (size_t start = source.find("R\"("); start != std::string::npos; start = source.find("R\"(", start)) {
      start += 3;
      texts.push_back(source.substr(start, source.find(")\"", start) - start));
    }
  }
  std::ranges::sort(texts);
  return texts;
}

// A compute shader, a vertex shader alone, or a fragment shader behind a vertex shader. None if the device refuses it.
std::optional<pipeline::cache::Entry> compile_for(const char* device, const spirv::Spirv& module, ir::Stage stage) {
  static const spirv::Spirv producer = spirv::stage_glsl(shader_source::GlslStage::vertex, R"(
    layout(location = 0) out vec4 v[10];
    void main() { for (int i = 0; i < 10; ++i) v[i] = gl_Position = vec4(gl_VertexIndex + i); })");
  pipeline::Key key = {.bindings = spirv::example_bindings(), .target = device, .subgroup_size = 32};
  pipeline::Modules modules = {module};
  if (stage == ir::Stage::vertex) {
    key.stages = {{.stage = VK_SHADER_STAGE_VERTEX_BIT}};
    key.graphics.keeps_outputs = true;
  } else if (stage == ir::Stage::fragment) {
    key.stages = {{.stage = VK_SHADER_STAGE_VERTEX_BIT}, {.stage = VK_SHADER_STAGE_FRAGMENT_BIT}};
    key.graphics.fragment.colors = {{0, VK_FORMAT_R8G8B8A8_UNORM, 0xf}};
    modules = {producer, module};
  } else if (stage != ir::Stage::compute) {
    return std::nullopt;
  }
  std::optional<pipeline::cache::Entry> entry;
  accepts([&] { entry = {pipeline::cache::describe(key, modules, "seed"), pipeline::compile(key, modules)}; });
  return entry;
}

// Instructions do not depend on each other, so short seeds serve best.
void add_pieces(const pipeline::Code& code, Seeds& seeds) {
  constexpr size_t piece_size = 32;
  for (const pipeline::StageCode& stage : code.stages) {
    const std::string bytes = bytes_of(stage.binary.code);
    for (size_t at = 0; at < bytes.size(); at += piece_size) seeds.push_back(bytes.substr(at, piece_size));
  }
}

std::string cache_of(pipeline::cache::Entry entry) {
  using namespace pipeline::cache;
  for (pipeline::StageCode& stage : entry.code.stages) {
    stage.binary.code.resize(stage.binary.entry_offset + 1);  // The container does not read it.
  }
  return bytes_of(write_container({scoria_vendor_id}, {{entry.description.id, encode(entry)}}));
}

}  // namespace

std::vector<Target> seeded_targets(size_t fraction) {
  Seeds modules, amd_code, intel_code, caches;
  Seeds texts = one_in(fraction, texts_of_tests());
  for (uint64_t seed = 0; seed < random_program::usual_seed_count; seed += 10 * fraction) {
    texts.push_back(ir::print_shader(*random_program::generate(seed, {.size = 5}).shader));
  }
  for (const Path& path : std::filesystem::directory_iterator(TESTS "/pipeline/cache/stored")) {
    caches.push_back(read_file(path));
  }
  for (const spirv::Spirv& module : one_in(fraction, example_modules())) {
    modules.push_back(bytes_of(module));
    const std::unique_ptr<ir::Shader> shader = spirv::spirv_to_ir(module, {});
    texts.push_back(ir::print_shader(*shader));
    if (const auto entry = compile_for("intel", module, shader->info.stage)) add_pieces(entry->code, intel_code);
    if (const auto entry = compile_for("amd", module, shader->info.stage)) {
      add_pieces(entry->code, amd_code);
      caches.push_back(cache_of(*entry));
    }
  }
  return {{"amd_decoder", amd_decoder, std::move(amd_code)},
          {"cache_container", cache_container, std::move(caches)},
          {"intel_decoder", intel_decoder, std::move(intel_code)},
          {"ir_text", ir_text, std::move(texts)},
          {"spirv_module", spirv_module, std::move(modules)}};
}

}  // namespace scoria::fuzz

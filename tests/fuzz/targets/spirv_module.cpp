// Any module becomes valid IR or is refused. The cache reads modules too, before the front end has seen them.
#include "ir/validate.h"
#include "pipeline/cache/spirv/stripped_hash.h"
#include "pipeline/cache/spirv/unused_state.h"
#include "spirv_to_ir/spirv_to_ir.h"
#include "tests/fuzz/targets.h"

namespace scoria::fuzz {
namespace {

// The header's word that names the generator has no meaning, so it picks the options.
spirv::Options options_of(std::span<const uint32_t> module) {
  constexpr size_t generator_word = 2;
  const uint32_t choice = module.size() > generator_word ? module[generator_word] : 0;
  spirv::Options options = {.subgroup_size = 8U << (choice >> 30)};
  if ((choice >> 29 & 1) != 0) options.specialization[choice >> 24 & 31] = static_cast<uint32_t>(int16_t(choice));
  return options;
}

void read_as_the_cache_does(std::span<const uint32_t> module, const spirv::Options& options) {
  pipeline::cache::stripped_hash(module);
  for (const VkShaderStageFlagBits stage : {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_COMPUTE_BIT}) {
    pipeline::Key key = {.stages = {{.stage = stage}}, .bindings = {{.set = 0, .binding = 1}}};
    key.graphics.vertex.attributes = {{.location = 1}};
    for (const auto& [id, bits] : options.specialization) key.stages[0].specialization.push_back({id, bits});
    pipeline::cache::drop_unused_state(key, {module});
  }
}

}  // namespace

bool spirv_module(Input input) {
  const std::vector<uint32_t> module = words_of<uint32_t>(input);
  const spirv::Options options = options_of(module);
  read_as_the_cache_does(module, options);
  return accepts([&] { ir::validate(*spirv::spirv_to_ir(module, options)); });
}

}  // namespace scoria::fuzz

#include "pipeline/shader_store.h"

namespace scoria::pipeline {
namespace {

size_t estimated_bytes(const ir::Shader& shader) {
  constexpr size_t empty_shader = size_t{32} << 10;
  constexpr size_t instruction = sizeof(ir::Instr) + 3 * sizeof(ir::Use);
  return empty_shader + shader.id_count() * instruction + shader.variables.size() * sizeof(ir::Variable) +
         shader.locations.size() * sizeof(ir::SourceLocation);
}

}  // namespace

std::shared_ptr<const ir::Shader> ShaderStore::find(const Id& id) {
  const std::lock_guard lock(mutex_);
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return nullptr;
  by_use_.splice(by_use_.begin(), by_use_, found->second);
  return found->second->shader;
}

void ShaderStore::insert(const Id& id, std::shared_ptr<const ir::Shader> shader) {
  const size_t bytes = estimated_bytes(*shader);
  if (bytes > limit_) return;
  std::list<Stored> added = {{id, std::move(shader)}};

  const std::lock_guard lock(mutex_);
  if (!by_id_.try_emplace(id, added.begin()).second) return;
  by_use_.splice(by_use_.begin(), added);
  for (bytes_ += bytes; bytes_ > limit_; by_use_.pop_back()) {
    bytes_ -= estimated_bytes(*by_use_.back().shader);
    by_id_.erase(by_use_.back().id);
  }
}

}  // namespace scoria::pipeline

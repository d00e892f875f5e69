// Keeps shaders in the form that pipelines share, so that a variant starts from there. Threads may share it.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "ir/ir.h"
#include "pipeline/key.h"

namespace scoria::pipeline {

class ShaderStore {
 public:
  static constexpr size_t default_limit = size_t{16} << 20;

  // All that the shared form depends on.
  struct Id {
    StageKey stage;
    std::string target;
    uint32_t subgroup_size = 0;
    std::string options;

    auto operator<=>(const Id&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  // Past the limit, by an estimate of their bytes, the shaders that were used longest ago go.
  explicit ShaderStore(size_t limit = default_limit) : limit_(limit) {}

  // Null if it has none.
  std::shared_ptr<const ir::Shader> find(const Id& id);
  void insert(const Id& id, std::shared_ptr<const ir::Shader> shader);

 private:
  struct Stored {
    Id id;
    std::shared_ptr<const ir::Shader> shader;
  };

  size_t limit_;
  std::mutex mutex_;
  size_t bytes_ = 0;
  std::list<Stored> by_use_;  // The latest is first.
  std::map<Id, std::list<Stored>::iterator> by_id_;
};

}  // namespace scoria::pipeline

// Remembers what a cache held and what was wrong with it, to say why a pipeline missed. Threads may share it.
#pragma once

#include <mutex>

#include "pipeline/cache/container.h"
#include "pipeline/cache/report.h"

namespace scoria::pipeline::cache {

class Explainer {
 public:
  void add(Description entry);
  void add_problems(const ReadResult& result);
  void merge(const Explainer& other);

  // Gives the outcome's kind and what goes with it, but not the pipeline's id or names.
  Outcome explain_miss(const Description& wanted) const;

 private:
  mutable std::mutex mutex_;
  Neighbours neighbours_;
  std::vector<Damage> damage_;
  std::string rejection_;  // Of the data as a whole.
};

}  // namespace scoria::pipeline::cache

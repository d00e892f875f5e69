#include "pipeline/cache/driver/explainer.h"

#include <algorithm>

namespace scoria::pipeline::cache {
namespace {

Outcome rejected(std::string cause) { return {.kind = OutcomeKind::rejected, .cause = std::move(cause)}; }

}  // namespace

void Explainer::add(Description entry) {
  const std::lock_guard lock(mutex_);
  neighbours_.add(std::move(entry));
}

void Explainer::add_problems(const ReadResult& result) {
  const std::lock_guard lock(mutex_);
  damage_.insert(damage_.end(), result.damage.begin(), result.damage.end());
  if (result.verdict != Verdict::readable && result.verdict != Verdict::empty) rejection_ = result.reason;
}

void Explainer::merge(const Explainer& other) {
  if (&other == this) return;
  const std::scoped_lock lock(mutex_, other.mutex_);
  for (const Description& entry : other.neighbours_.entries()) neighbours_.add(entry);
  damage_.insert(damage_.end(), other.damage_.begin(), other.damage_.end());
  if (rejection_.empty()) rejection_ = other.rejection_;
}

// Damage that names no entry, or another, is blamed unless the cache has the same shader in another state.
Outcome Explainer::explain_miss(const Description& wanted) const {
  const std::lock_guard lock(mutex_);
  const auto own = std::ranges::find_if(damage_, [&](const Damage& damage) { return damage.id == wanted.id; });
  if (own != damage_.end()) return rejected("its entry is damaged: " + own->cause);
  if (!rejection_.empty()) return rejected(rejection_);

  const Description* nearest = neighbours_.nearest(wanted);
  if (nearest && nearest->id == wanted.id) return rejected("its entry was not kept, or could not be used");
  const bool same_shader = nearest && nearest->stripped_spirv == wanted.stripped_spirv;
  if (!same_shader && !damage_.empty()) return rejected("the cache is damaged: " + damage_.front().cause);
  if (!nearest) return {.kind = OutcomeKind::new_shader};
  return {.kind = OutcomeKind::differs, .nearest = nearest->id, .difference = compare(*nearest, wanted)};
}

}  // namespace scoria::pipeline::cache

// Runs the image instructions of shaders: it finds the routine for a view, a sampler and an operation, and calls it.
#pragma once

#include <array>
#include <atomic>
#include <forward_list>
#include <functional>
#include <mutex>
#include <span>

#include "codegen/texture_descriptor.h"
#include "fixed_function/sampling/state.h"
#include "fixed_function/surface.h"

namespace scoria::engine {

class Routine;
class Routines;
class TextureUnit;

struct TextureSampler {
  // It holds the data to the limits, and drops the state that the data rules out.
  TextureSampler(fixed_function::SamplerState full_state, const fixed_function::SamplerData& sampler_data);

  fixed_function::SamplerState state;
  fixed_function::SamplerData data;
};

struct TextureView : codegen::TextureHeader {
  // The levels lie in one allocation. `view_state` has the swizzle and the padding, and they give the rest.
  TextureView(TextureUnit& owner, std::span<const fixed_function::Surface> levels,
              fixed_function::ViewState view_state);

  TextureUnit& unit;
  fixed_function::ViewState state;
  fixed_function::ViewData data;
};

// Threads may share it.
class TextureUnit {
 public:
  // Told why a routine could not be made. Its instruction then reads zeros and writes nothing.
  using FailureHandler = std::function<void(const char* cause)>;

  TextureUnit(Routines& routines, FailureHandler on_failure)
      : routines_(routines), on_failure_(std::move(on_failure)) {}

  // An ir::HostFunction: see codegen::TextureHeader.
  static void access(uint64_t view, uint64_t sampler, uint64_t request, uint32_t* rows) noexcept;

 private:
  struct Identity {
    uint64_t view;
    uint64_t request;
    uint32_t sampler;

    bool operator==(const Identity&) const = default;
  };

  // It never changes once a bucket leads to it, so lookups take no lock.
  struct Entry {
    Identity identity;
    const Routine* routine;
    const Entry* next;
  };

  static constexpr unsigned bucket_bits = 10;
  static constexpr uint32_t no_sampler = ~0U;

  inline std::atomic<const Entry*>& bucket(const Identity& identity);
  inline const Routine* find(const Identity& identity);
  const Routine* compile(Identity identity) noexcept;

  Routines& routines_;
  FailureHandler on_failure_;
  std::atomic<bool> has_failed_ = false;
  std::array<std::atomic<const Entry*>, 1 << bucket_bits> buckets_ = {};
  std::mutex mutex_;  // For adding.
  std::forward_list<Entry> entries_;
};

}  // namespace scoria::engine

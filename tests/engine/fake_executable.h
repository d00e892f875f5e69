// An Executable that calls a function for each workgroup, so that the engine is tested without a compiler.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "engine/dispatch.h"

namespace scoria::engine {

using WorkgroupId = std::array<uint32_t, 3>;

class FakeExecutable final : public codegen::Executable {
 public:
  using Body = std::function<void(WorkgroupId, std::byte* scratch)>;

  FakeExecutable(Body body, size_t scratch_size) : body_(std::move(body)), scratch_size_(scratch_size) {}

  size_t scratch_size() const override { return scratch_size_; }
  void call(const codegen::DispatchState*, const void*, std::byte*) const override { FAIL("not a routine"); }
  void run(const codegen::DispatchState&, const codegen::WorkgroupRow& row, std::byte* scratch) const override {
    for (uint32_t i = 0; i < row.count; ++i) body_({row.first[0] + i, row.first[1], row.first[2]}, scratch);
  }

 private:
  Body body_;
  size_t scratch_size_;
};

inline Kernel fake_kernel(FakeExecutable::Body body, size_t scratch_size = 0) {
  return Kernel(std::make_shared<FakeExecutable>(std::move(body), scratch_size));
}

}  // namespace scoria::engine

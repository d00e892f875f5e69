#include "engine/routines.h"

#include <mutex>

namespace scoria::engine {

Routine::Routine(std::unique_ptr<const codegen::Executable> code)
    : code_(std::move(code)), scratch_size_(code_->scratch_size()) {}

void Routine::operator()(const void* data) const {
  void* scratch = __builtin_alloca_with_align(scratch_size_, 8 * codegen::scratch_alignment);
  code_->call(nullptr, data, static_cast<std::byte*>(scratch));
}

const Routine& Routines::get(std::string_view name, Identity identity,
                             std::function<void(fixed_function::Generator&)> generate) {
  {
    const std::shared_lock lock(mutex_);
    if (const auto found = routines_.find(identity); found != routines_.end()) return found->second;
  }
  const std::scoped_lock lock(mutex_);
  if (const auto found = routines_.find(identity); found != routines_.end()) return found->second;
  std::unique_ptr<codegen::Executable> code = compiler_({std::get<uint32_t>(identity), std::move(generate), name});
  return routines_.try_emplace(std::move(identity), std::move(code)).first->second;
}

}  // namespace scoria::engine

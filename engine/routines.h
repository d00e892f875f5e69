// Fixed-function routines: each is generated and compiled when it is first needed, and lasts as long as the device.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <shared_mutex>
#include <string>
#include <type_traits>

#include "codegen/executable.h"
#include "fixed_function/routine.h"

namespace scoria::engine {

class Routine {
 public:
  explicit Routine(std::unique_ptr<const codegen::Executable> code);

  // Runs it on this thread's stack. The thread must be in the default floating-point state.
  void operator()(const void* data) const;

 private:
  std::unique_ptr<const codegen::Executable> code_;
  size_t scratch_size_;
};

// Threads may share it.
class Routines {
 public:
  using Compiler = std::function<std::unique_ptr<codegen::Executable>(const fixed_function::RoutineSource&)>;

  explicit Routines(Compiler compiler) : compiler_(std::move(compiler)) {}

  // The code that `generate` builds for `key`, to run with this many lanes. The name is for profiles. Throws what the
  // compiler does.
  template <typename Key>
  const Routine& get(std::string_view name, void (*generate)(fixed_function::Generator&, const Key&), const Key& key,
                     uint32_t lanes) {
    static_assert(std::has_unique_object_representations_v<Key>, "keys are compared by their bytes");
    return get(name, {reinterpret_cast<uintptr_t>(generate), {reinterpret_cast<const char*>(&key), sizeof key}, lanes},
               [&](fixed_function::Generator& g) { generate(g, key); });
  }

 private:
  using Identity = std::tuple<uintptr_t, std::string, uint32_t>;

  const Routine& get(std::string_view name, Identity identity,
                     std::function<void(fixed_function::Generator&)> generate);

  Compiler compiler_;
  std::shared_mutex mutex_;
  std::map<Identity, Routine> routines_;
};

}  // namespace scoria::engine

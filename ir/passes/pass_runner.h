// Runs passes by name, so that one place can watch, time and check them.
#pragma once

#include <string>
#include <string_view>

#include "ir/ir.h"

namespace scoria::ir {

class PassRunner {
 public:
  virtual ~PassRunner() = default;

  // `pass()` changes the shader, and returns whether it did.
  template <typename Pass>
  bool run(std::string_view name, const Shader& shader, Pass&& pass) {
    before(name, shader);
    const bool changed = pass();
    after(name, shader, changed);
    return changed;
  }

  virtual void before(std::string_view /*name*/, const Shader& /*shader*/) {}
  virtual void after(std::string_view /*name*/, const Shader& /*shader*/, bool /*changed*/) {}
};

}  // namespace scoria::ir

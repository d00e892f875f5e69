// A back end's steps after its passes leave the IR as it is, and go through the runner so that they are timed.
#pragma once

#include <string_view>

#include "ir/passes/pass_runner.h"

namespace scoria::codegen {

struct TimedSteps {
  ir::PassRunner& passes;
  const ir::Shader& shader;

  template <typename Work>
  void operator()(std::string_view name, Work work) const {
    passes.run(name, shader, [&] {
      work();
      return false;
    });
  }
};

}  // namespace scoria::codegen

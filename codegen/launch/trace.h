// What messages call an emulated shader, and which of its waves SCORIA_DEBUG traces.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>

#include "codegen/binary.h"

namespace scoria::codegen {

// As "the pixel shader sky.frag".
std::string shader_name(std::string_view stage, const Binary& binary);

class TraceOnce {
 public:
  // What prints a trace's lines, for the first caller if tracing is on. The others get nothing.
  std::function<void(std::string_view)> claim(std::string_view shader);

 private:
  std::atomic<bool> was_claimed_ = false;
};

}  // namespace scoria::codegen

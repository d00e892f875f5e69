#include "pipeline/registry.h"

#include <array>

#include "backend_amd/backend.h"
#include "backend_cpu/backend.h"
#include "backend_intel/backend.h"
#include "support/error.h"

namespace scoria::pipeline {

std::span<const codegen::Backend* const> backends() {
  static const std::array all = {&cpu::backend(), &amd::backend(), &intel::backend()};
  return all;
}

const codegen::Backend& find_backend(std::string_view name) {
  std::string known;
  for (const codegen::Backend* backend : backends()) {
    if (backend->info().name == name) return *backend;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", backend->info().name);
  }
  fail(ErrorKind::invalid_input, "there is no device '{}'; the devices are: {}", name, known);
}

}  // namespace scoria::pipeline

// What libFuzzer calls. The build names the target. An exception that leaves it ends the run, as a finding.
#include <cstdint>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  scoria::fuzz::FUZZ_TARGET(std::as_bytes(std::span(data, size)));
  return 0;
}

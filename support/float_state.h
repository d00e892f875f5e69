// Isolates Scoria's arithmetic from the floating-point state of the application's thread.
#pragma once

#include <xmmintrin.h>

namespace scoria {

// While it lives, the thread rounds to nearest even, keeps denormals and traps nothing.
class DefaultFloatState {
 public:
  DefaultFloatState() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatState() { _mm_setcsr(saved_); }
  DefaultFloatState(const DefaultFloatState&) = delete;
  DefaultFloatState& operator=(const DefaultFloatState&) = delete;

 private:
  unsigned saved_ = _mm_getcsr();
};

}  // namespace scoria

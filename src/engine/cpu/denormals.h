#pragma once

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace mscope::cpu {

/// Flushes denormals to 0 on this thread while it lives. Differences underflow as a matter of
/// course, and on x86 a denormal costs a hundred cycles.
class DenormalsFlushed {
 public:
  DenormalsFlushed(const DenormalsFlushed&) = delete;
  DenormalsFlushed& operator=(const DenormalsFlushed&) = delete;
#if defined(__x86_64__) || defined(_M_X64)
  DenormalsFlushed() { _mm_setcsr(mode_ | 0x8040); }
  ~DenormalsFlushed() { _mm_setcsr(mode_); }

 private:
  unsigned mode_ = _mm_getcsr();
#else
  DenormalsFlushed() = default;
#endif
};

}  // namespace mscope::cpu

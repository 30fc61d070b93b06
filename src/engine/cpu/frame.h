#pragma once

#include <memory>

#include "base/geometry.h"
#include "base/system.h"

namespace mscope::cpu {

/// A large array that is not cleared: the threads that fill it are the first to touch it.
template <class T>
class Plane {
 public:
  /// The contents are lost when it grows.
  T* reserve(size_t count) {
    if (count > capacity_) {
      values_.reset();
      capacity_ = 0;
      values_ = std::make_unique_for_overwrite<T[]>(count);
      capacity_ = count;
      prefer_large_pages(values_.get(), count * sizeof(T));
    }
    return values_.get();
  }

 private:
  std::unique_ptr<T[]> values_;
  size_t capacity_ = 0;
};

/// One layer of escape data.
struct Frame {
  Size size;
  int64_t* counts = nullptr;
  float* fractions = nullptr;
};

}  // namespace mscope::cpu

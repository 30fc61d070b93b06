#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "colour/shading.h"

namespace mscope {

/// Averages squares of samples into pixels, as the rows of samples arrive from the top down.
class Shrinker {
 public:
  /// `width` is in pixels, and each has `side` x `side` samples.
  Shrinker(int width, int side) : width_(width), side_(side) {}

  /// Takes whole rows of samples from `first_row` on, and returns the rows of pixels that they
  /// finish. Those start at first_row / side, and last until the next call.
  std::span<const Light> add(size_t first_row, std::span<const Light> samples) {
    const size_t end_row = first_row + samples.size() / (width_ * side_);
    const size_t top = first_row / side_;
    // A row that the last call left unfinished carries on.
    sums_.erase(sums_.begin(), sums_.begin() + static_cast<ptrdiff_t>(finished_));
    sums_.resize((divide_up(end_row, side_) - top) * width_);
    parallel_for(sums_.size() / width_, [&](size_t y) {
      const size_t end = std::min((top + y + 1) * side_, end_row);
      for (size_t row = std::max((top + y) * side_, first_row); row < end; ++row) {
        add_row(&samples[(row - first_row) * width_ * side_], &sums_[y * width_]);
      }
    });
    finished_ = (end_row / side_ - top) * width_;
    return std::span(sums_).first(finished_);
  }

 private:
  void add_row(const Light* samples, Light* sums) const {
    const float share = 1 / static_cast<float>(side_ * side_);
    for (size_t x = 0; x < width_; ++x) {
      Light sum = sums[x];
      for (const Light& sample : std::span(samples + x * side_, side_)) {
        sum = {sum.r + share * sample.r, sum.g + share * sample.g, sum.b + share * sample.b};
      }
      sums[x] = sum;
    }
  }

  size_t width_;
  size_t side_;
  std::vector<Light> sums_;
  size_t finished_ = 0;
};

}  // namespace mscope

#pragma once

#include <algorithm>
#include <vector>

#include "base/parallel.h"
#include "fractal/escape_data.h"

namespace mscope {

/// A keyframe in memory. When the colours depend on the smooth count alone, it keeps one float for
/// each texel, which takes a third of the memory and is much quicker to colour for every frame.
/// The float is measured from the row's least count, so it is as exact as the colouring's own.
struct Keyframe {
  static constexpr float inside = -1;

  Size size;
  EscapeData channels;       ///< Empty in a compact keyframe.
  std::vector<float> rises;  ///< The smooth count less the row's least count, or `inside`.
  std::vector<int64_t> least_counts;

  bool is_compact() const { return !rises.empty(); }

  void resize(Size new_size, const Traces& traces, bool compact) {
    size = new_size;
    channels.resize(compact ? Size{} : size, traces);
    rises.resize(compact ? size.area() : 0);
    least_counts.resize(size.height);
  }

  /// Copies whole rows from a Band or an EscapeData.
  template <class Rows>
  void set_rows(int first_row, const Rows& rows) {
    const size_t width = size.width;
    if (!is_compact()) {
      const auto copy = [&](auto& to, const auto& from) {
        std::ranges::copy(from, &to[first_row * width]);
      };
      return for_each_channel(copy, channels, rows);
    }
    parallel_for(rows.counts.size() / width, [&](size_t row) {
      const int64_t* counts = &rows.counts[row * width];
      const float* fractions = &rows.fractions[row * width];
      float* const to = &rises[(first_row + row) * width];
      // As unsigned numbers, the marks of texels that did not escape are above every count.
      uint64_t least = UINT64_MAX;
      for (size_t x = 0; x < width; ++x) least = std::min<uint64_t>(least, counts[x]);
      const int64_t base = least_counts[first_row + row] = static_cast<int64_t>(least);
      for (size_t x = 0; x < width; ++x) {
        to[x] = counts[x] < 0 ? inside : static_cast<float>(counts[x] - base) + fractions[x];
      }
    });
  }
};

}  // namespace mscope

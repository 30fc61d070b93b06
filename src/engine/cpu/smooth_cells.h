#pragma once

#include <vector>

#include "engine/cpu/frame.h"
#include "engine/engine.h"

namespace mscope::cpu {

/// Spares the iteration of pixels that are far from the set, where the smooth count and the
/// distance are so smooth that every fourth pixel tells them. A cell is 16 pixels square.
///
/// A filament makes the count rise steeply for several pixels around it, however thin it is, so it
/// cannot hide between the samples. An island of a set that is not connected could.
class SmoothCells {
 public:
  /// Whether the job allows it, is of the Mandelbrot set, and has no channel with jumps in it.
  static bool serves(const Job& job, const Tile& tile);

  /// Computes the samples in and around the rectangle. The job must outlive it. Throws Cancelled.
  SmoothCells(const Job& job, Rect rect, const std::stop_token& stop);

  /// Fills the smooth cells of a block, whose corner is that of a cell. Returns the part of it that
  /// must still be iterated, which may be empty.
  Rect fill(Rect block, const Frame& frame, const std::stop_token& stop) const;

 private:
  bool fill_cell(Rect cell, const Frame& frame) const;
  /// The set has no holes, so a block is inside it when its whole border is.
  bool fill_interior(Rect block, const Frame& frame, const std::stop_token& stop) const;
  size_t sample_before(Rect part) const;

  const Job& job_;
  Rect rect_;
  EscapeData samples_;
};

}  // namespace mscope::cpu

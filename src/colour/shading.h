#pragma once

#include <cstdint>

#include "colour/colouring.h"
#include "fractal/view.h"
#include "kernels/colour/pixel.h"

namespace mscope {

using kernel::Light;

/// A Colouring and a Fit in the form that both engines paint from. The mathematics is in
/// kernels/colour/pixel.h and the files that it includes.
struct Shading {
  kernel::ShadeParameters parameters{};
  kernel::ShadeTables tables{};
  Traces traces;  ///< The channels that its steps read.

  /// Counts above `limit` are painted as inside. Widths and slopes are shares of `picture`, so
  /// that a look does not depend on the size.
  static Shading of(const Colouring& colouring, const Fit& fit, int64_t limit = max_iterations,
                    Size picture = {1920, 1080});

  /// The same look, for escape data with `factor` samples across each pixel of the picture.
  Shading magnified(double factor) const;

  bool needs_neighbours() const { return (parameters.steps & STEPS_WITH_NEIGHBOURS) != 0; }

  /// Throws std::logic_error unless a frame with these traces can be painted.
  void require_channels(const Traces& of_frame) const;

  /// One pixel's colour. The engines' loops are far faster.
  kernel::Colour colour_at(const EscapeData& data, int x, int y) const;
  /// The colour of a count with no neighbours, and with nothing in the optional channels.
  kernel::Colour flat_colour(int64_t count, float fraction) const;

  /// Ignores the escape data and paints pattern_pixel(x, y, seed), to test a route.
  static Shading test_pattern(uint32_t seed);
};

/// Bytes R, G, B, A in memory.
uint32_t pattern_pixel(int x, int y, uint32_t seed);

}  // namespace mscope

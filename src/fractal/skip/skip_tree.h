#pragma once

#include <array>
#include <stop_token>
#include <vector>

#include "fractal/formula/step_derivatives.h"

namespace mscope {

class Orbit;

/// Takes a pixel's difference z from the reference across `length` steps at once. The first step's
/// operations are exact, so a node can start where the orbit passes close to 0 or to a fold. They
/// give w, which is the new difference less dc. The node's QuadraticSkip or GeneralSkip does the
/// rest, provided that both parts of w are below 2^w_limit and both parts of dc below 2^dc_limit.
struct SkipNode {
  ComplexExp z;  ///< The reference at `start`.
  int32_t w_limit = 0;
  int32_t dc_limit = 0;
  /// A difference whose parts are below 2 to this power need not leave the tree at `start`.
  int32_t quiet_limit = 0;
  int32_t start = 0;
  int32_t length = 0;  ///< 0 marks the orbit's end, where every pixel rebases.
  int32_t next = 0;    ///< The longest node that starts where this one ends.
  /// The shortest node that starts at the same step. The nodes from this one to `leaf` all start
  /// there, each shorter than the one before.
  int32_t leaf = 0;
  int32_t orbit_end = 0;  ///< The last step of the orbit that the node is on.
};

/// For z^2 + c: z' = a w (1 + c w + d w^2) + b dc.
struct QuadraticSkip {
  ComplexExp a, b, c, d;

  /// c and d for a w that is measured in units of 2^w_limit. They are then small plain numbers.
  std::array<std::complex<double>, 2> bends(int64_t w_limit) const {
    return {(c * FloatExp(1, w_limit)).to_double(), (d * FloatExp(1, 2 * w_limit)).to_double()};
  }
};

/// For any formula: z' = map(w) + b dc.
struct GeneralSkip {
  CubicMap map;
  MatrixExp b = MatrixExp::identity();
  /// What the node's limits would be if the formula had no folds, which plain steps may cross.
  int32_t unfolded_w_limit = 0;
  int32_t unfolded_dc_limit = 0;
  int32_t phase = 0;        ///< Of the first step.
  int32_t first_value = 0;  ///< Where the first step's values are in SkipTree::start_values.
};

/// A GeneralSkip as the engines use it. The matrices are mantissas, row by row. With x + iy for w
/// in units of 2^w_limit, the map is (a + x (along_x + x along_xx) + y (along_y + y along_yy)) w.
struct ScaledSkip {
  /// `b` is turned, so that it takes a dc which is measured along and across `dc_axis`.
  ScaledSkip(const GeneralSkip& skip, int32_t w_limit, std::complex<double> dc_axis);

  std::array<double, 4> a, along_x, along_y, along_xx, along_yy, b;
  int32_t a_exponent, b_exponent;
};

/// An exponent within the range that kernels can add without overflow.
inline int32_t short_exponent(int64_t exponent) {
  return static_cast<int32_t>(std::clamp<int64_t>(exponent, -(1 << 29), 1 << 28));
}

/// Parents come before their children, so that a pixel which cannot take node i tries i + 1.
struct SkipTree {
  std::vector<SkipNode> nodes;
  /// One of these has an entry for each node, and the other is empty.
  std::vector<QuadraticSkip> quadratic;
  std::vector<GeneralSkip> general;
  /// With `general`, the reference's values within the first step of each leaf.
  std::vector<PartsExp> start_values;
};

/// How many steps of an orbit a thread takes at a time.
constexpr int64_t piece_steps = int64_t{1} << 17;

/// These append the nodes for the orbit's first `steps`. `first_step` is added to every start. They
/// throw Cancelled.
void append_quadratic_skips(const Orbit& orbit, int64_t steps, int32_t first_step, SkipTree& tree,
                            const std::stop_token& stop);
void append_general_skips(const Orbit& orbit, int64_t steps, int32_t first_step, SkipTree& tree,
                          const std::stop_token& stop);

}  // namespace mscope

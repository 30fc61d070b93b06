#pragma once

#include <complex>

#include "io/fractint/par_words.h"

namespace mscope {

/// The parallelogram of the plane that an entry shows.
struct ParFrame {
  /// From `center-mag=` or `corners=`. Throws InputError.
  explicit ParFrame(const ParWords& words);

  /// From the centre to the middles of the right and top edges. At great depth they underflow.
  std::complex<double> right() const;
  std::complex<double> up() const;

  /// The lesser side of a pixel on a screen of that size. Fractint's tolerances go by it.
  double pixel_side(Size screen = {800, 600}) const;

  View view;                ///< Only its centre, size and shape are set.
  double aspect;            ///< The picture's height over its width.
  bool is_upright = false;  ///< Its edges follow the axes.

 private:
  void read_centre_and_magnification(const ParWords& words);
  void read_corners(const ParWords& words);
  void set_axes(ComplexExp right, ComplexExp up);

  ComplexExp right_, up_;
};

}  // namespace mscope

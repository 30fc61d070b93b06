#pragma once

#include <optional>

#include "base/geometry.h"
#include "fractal/formula/formula.h"
#include "numbers/decimal.h"
#include "numbers/float_exp.h"

namespace mscope {

constexpr int64_t max_iterations = int64_t{1} << 62;

/// The constant of a Julia set.
struct Julia {
  Decimal re;
  Decimal im;

  bool operator==(const Julia&) const = default;
};

/// After reflection and rotation, a pixel's offset is multiplied by `factor` along one direction of
/// the plane, and divided by it across that direction.
struct Stretch {
  static constexpr double max_factor = 1e12;

  double factor = 1;
  double angle = 0;  ///< Degrees, anticlockwise from the real axis.

  /// The factor or its inverse, whichever is at least 1.
  double amount() const { return std::max(factor, 1 / factor); }
  std::complex<double> direction() const;
  bool operator==(const Stretch&) const = default;
};

/// What is being looked at. The default is the whole Mandelbrot set.
struct View {
  Decimal re = Decimal::parse("-0.75");
  Decimal im;
  Decimal radius = Decimal::parse("1.25");  ///< Half the picture's height.
  double rotation = 0;                      ///< Degrees, anticlockwise, applied to the offset.
  bool reflected = false;                   ///< Conjugates the offset before it is rotated.
  std::optional<int64_t> iterations;        ///< The limit; automatic when absent.
  std::optional<Julia> julia;               ///< Absent when c varies from pixel to pixel.
  Formula formula;
  Stretch stretch;

  bool operator==(const View&) const = default;
};

/// Throws InputError when the view cannot be drawn: a radius that is not positive, say.
void validate(const View& view);

/// Whether the two views are of one set, so that a picture of one also shows a part of the other.
bool same_fractal(const View& a, const View& b);

/// Whether the two have one centre and radius in one set. A limit that came with a view is right
/// only for the same place.
bool same_place(const View& a, const View& b);

/// The side of a square with a pixel's area. A stretch does not change it.
FloatExp pixel_size(const View& view, Size size);

/// The bits after the point that tell neighbouring pixels' orbits apart.
int64_t bits_to_resolve(const View& view, Size size);

/// Undoes a stretch, so that lengths compare as they do in the picture.
ComplexExp unstretched(const Stretch& stretch, ComplexExp offset);

/// How far, in the complex plane, a move of (dx, dy) pixels goes. y grows downward.
ComplexExp pixel_step(const View& view, Size size, double dx, double dy);

/// From the view's centre to a point of its picture.
ComplexExp offset_of(const View& view, Size size, Point point);

/// Where a point that is `offset` from the view's centre appears.
Point point_at(const View& view, Size size, ComplexExp offset);

/// From the centre of `from` to the centre of `to`.
ComplexExp centre_offset(const View& from, const View& to);

/// The view with its centre moved by `offset`.
View moved(const View& view, ComplexExp offset);

/// The view after dragging its picture by (dx, dy) pixels.
View panned(const View& view, Size size, double dx, double dy);

/// The view magnified by `factor` (above 1 goes in), with `anchor` staying where it is.
/// The radius stops at the limits of validate().
View zoomed(const View& view, Size size, Point anchor, FloatExp factor);

}  // namespace mscope

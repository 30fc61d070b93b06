#include "fractal/view.h"

#include <fmt/format.h>

#include <numbers>

#include "base/error.h"

namespace mscope {

namespace {

constexpr double max_coordinate = 1e6;
constexpr double min_radius_log10 = -1e6;

std::complex<double> turn(double degrees) {
  return std::polar(1.0, std::fmod(degrees, 360) * std::numbers::pi / 180);
}

std::complex<double> stretched(std::complex<double> offset, double factor, double angle) {
  if (factor == 1) return offset;
  const std::complex<double> along = offset * turn(-angle);
  return std::complex(along.real() * factor, along.imag() / factor) * turn(angle);
}

/// A centre keeps its digits down to a millionth of a pixel of a very large picture.
FloatExp centre_resolution(const View& view) {
  return view.radius.approximate() * (1e-11 / view.stretch.amount());
}

View moved(View view, ComplexExp offset, FloatExp resolution) {
  const auto move = [&](Decimal& coordinate, FloatExp step) {
    if ((coordinate.approximate() + step).abs() <= max_coordinate) {
      coordinate = coordinate.plus(step, resolution);
    }
  };
  move(view.re, offset.real());
  move(view.im, offset.imag());
  return view;
}

/// A number may have thousands of digits, so a long one keeps only its two ends.
std::string as_given(const Decimal& number) {
  const std::string& text = number.text();
  return text.size() <= 60 ? text : text.substr(0, 30) + "..." + text.substr(text.size() - 20);
}

void validate_size(const Decimal& number, std::string_view name) {
  if (number.approximate().abs() > max_coordinate) {
    throw InputError(
        fmt::format("{} {} is too large: the set lies within 2 of 0, and the limit is {}", name,
                    as_given(number), max_coordinate));
  }
}

}  // namespace

std::complex<double> Stretch::direction() const { return turn(angle); }

void validate(const View& view) {
  validate_size(view.re, "re");
  validate_size(view.im, "im");
  validate_size(view.radius, "radius");
  if (view.julia) {
    validate_size(view.julia->re, "the Julia constant's real part");
    validate_size(view.julia->im, "the Julia constant's imaginary part");
  }
  const FloatExp radius = view.radius.approximate();
  if (radius.mantissa <= 0 || radius.log10() < min_radius_log10 - 1e-3) {
    throw InputError(fmt::format("radius {} must be positive, and at least 1e{}",
                                 as_given(view.radius), min_radius_log10));
  }
  if (!std::isfinite(view.rotation))
    throw InputError("rotation must be a finite number of degrees");
  if (std::isnan(view.stretch.factor) || view.stretch.factor <= 0 ||
      view.stretch.amount() > Stretch::max_factor) {
    throw InputError(fmt::format("the stretch factor {} must be from {} to {}", view.stretch.factor,
                                 1 / Stretch::max_factor, Stretch::max_factor));
  }
  if (!std::isfinite(view.stretch.angle))
    throw InputError("the stretch angle must be a finite number of degrees");
  if (view.iterations && (*view.iterations < 1 || *view.iterations > max_iterations)) {
    throw InputError(
        fmt::format("iterations {} must be from 1 to {}", *view.iterations, max_iterations));
  }
}

bool same_fractal(const View& a, const View& b) {
  return a.julia == b.julia && a.formula == b.formula;
}

bool same_place(const View& a, const View& b) {
  return same_fractal(a, b) && a.re == b.re && a.im == b.im && a.radius == b.radius;
}

FloatExp pixel_size(const View& view, Size size) {
  return view.radius.approximate() * 2.0 / size.height;
}

int64_t bits_to_resolve(const View& view, Size size) {
  const FloatExp narrow_side = pixel_size(view, size) / view.stretch.amount();
  const int64_t depth = std::max<int64_t>(-narrow_side.exponent, 0);
  if (view.formula.is_typed())
    return (view.julia || view.formula.pixel_only_starts() ? 3 : 1) * depth + 48;
  // In a Julia set, a pass near 0 raises the differences between pixels to the formula's power.
  return view.julia ? view.formula.highest_degree() * depth : depth;
}

ComplexExp unstretched(const Stretch& stretch, ComplexExp offset) {
  const std::complex<double> result =
      stretched({offset.re, offset.im}, 1 / stretch.factor, stretch.angle);
  return {result.real(), result.imag(), offset.exponent};
}

ComplexExp pixel_step(const View& view, Size size, double dx, double dy) {
  const std::complex<double> step =
      stretched(turn(view.rotation) * std::complex(dx, view.reflected ? dy : -dy),
                view.stretch.factor, view.stretch.angle);
  return ComplexExp(step.real(), step.imag()) * pixel_size(view, size);
}

ComplexExp offset_of(const View& view, Size size, Point point) {
  return pixel_step(view, size, point.x - size.width / 2.0, point.y - size.height / 2.0);
}

Point point_at(const View& view, Size size, ComplexExp offset) {
  const ComplexExp in_pixels =
      unstretched(view.stretch, offset) * (FloatExp(1) / pixel_size(view, size));
  const std::complex<double> step = in_pixels.to_double() * turn(-view.rotation);
  return {size.width / 2.0 + step.real(),
          size.height / 2.0 + (view.reflected ? step.imag() : -step.imag())};
}

ComplexExp centre_offset(const View& from, const View& to) {
  return {to.re.minus(from.re), to.im.minus(from.im)};
}

View moved(const View& view, ComplexExp offset) {
  return moved(view, offset, centre_resolution(view));
}

View panned(const View& view, Size size, double dx, double dy) {
  return moved(view, pixel_step(view, size, -dx, -dy));
}

View zoomed(const View& view, Size size, Point anchor, FloatExp factor) {
  const FloatExp radius = view.radius.approximate();
  const FloatExp smallest = FloatExp::exp2(min_radius_log10 / std::log10(2.0));
  View result = view;
  result.radius = Decimal::from(std::clamp(radius / factor, smallest, FloatExp(max_coordinate)));
  const FloatExp new_radius = result.radius.approximate();
  const ComplexExp offset = offset_of(view, size, anchor) * (FloatExp(1) - new_radius / radius);
  return moved(result, offset, std::min(centre_resolution(view), centre_resolution(result)));
}

}  // namespace mscope

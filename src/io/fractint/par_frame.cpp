#include "io/fractint/par_frame.h"

#include <numbers>

namespace mscope {

namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// Fractint's screen is 4:3, unless it draws in a window.
double read_aspect(const ParWords& words) {
  const double width = words.number("viewwindows", 3);
  const double height = words.number("viewwindows", 4);
  const double aspect =
      width > 0 && height > 0 ? height / width : words.number("viewwindows", 1, "0.75");
  return aspect > 0.05 && aspect < 20 ? aspect : 0.75;
}

}  // namespace

ParFrame::ParFrame(const ParWords& words) : aspect(read_aspect(words)) {
  if (words.has("center-mag")) {
    read_centre_and_magnification(words);
  } else {
    read_corners(words);
  }
}

std::complex<double> ParFrame::right() const { return right_.to_double(); }
std::complex<double> ParFrame::up() const { return up_.to_double(); }

double ParFrame::pixel_side(Size screen) const {
  return 2 * std::min(std::abs(right()) / (screen.width - 1), std::abs(up()) / (screen.height - 1));
}

/// Sets the view's size and shape from the offsets of the picture's top edge and of the point that
/// lies as far to the right of its centre.
void ParFrame::set_axes(ComplexExp right, ComplexExp up) {
  const FloatExp scale = up.abs();
  if (scale.mantissa == 0) throw InputError("its view has no height");
  std::complex<double> x = (right * (FloatExp(1) / scale)).to_double();
  std::complex<double> y = (up * (FloatExp(1) / scale)).to_double();
  // Fractint takes a width within 2% of that of a 4:3 picture for an error of rounding.
  const double x_factor = std::abs((y / x).imag()) * aspect / 0.75;
  if (std::abs(x_factor - 1) <= 0.02) x *= x_factor;
  right_ = ComplexExp(x.real(), x.imag()) * (scale / aspect);
  up_ = up;
  const double area = (std::conj(x) * y).imag();
  if (!std::isnormal(area)) throw InputError("its view has no width");
  is_upright = std::abs(x.imag() / x.real()) < 1e-4 && std::abs(y.real()) < 1e-4;
  view.reflected = area < 0;
  if (view.reflected) y = -y;
  // A linear map takes z to a z + b conj(z). Then a holds the rotation, and b the stretch.
  const std::complex<double> i(0, 1);
  const double side = std::sqrt(std::abs(area));
  const std::complex<double> a = (x - i * y) / (2 * side);
  const std::complex<double> b = (x + i * y) / (2 * side);
  const auto degrees = [](double angle) {
    return std::round(angle / radians_per_degree * 1e9) / 1e9 + 0.0;
  };
  view.radius = Decimal::from(scale * side, 12);
  view.rotation = degrees(std::arg(a));
  // Rounded corners give a stretch of less than a pixel, which the author did not mean.
  if (std::abs(b) > 1e-3)
    view.stretch = {std::abs(a) + std::abs(b), degrees((std::arg(a) + std::arg(b)) / 2)};
}

void ParFrame::read_centre_and_magnification(const ParWords& words) {
  const std::string key = "center-mag";
  if (words.count(key) < 3) throw InputError("its center-mag= has fewer than three numbers");
  view.re = words.decimal(key, 0);
  view.im = words.decimal(key, 1);
  const FloatExp magnification = words.decimal(key, 2).approximate();
  if (magnification.mantissa == 0) throw InputError("its magnification is 0");
  const double x_factor = words.number(key, 3) == 0 ? 1 : words.number(key, 3);
  const double angle = -std::fmod(words.number(key, 4), 360) * radians_per_degree;
  const ComplexExp unit =
      ComplexExp(std::cos(angle), std::sin(angle)) * (FloatExp(1) / magnification);
  set_axes(unit * (FloatExp(aspect / 0.75) / x_factor),
           unit * ComplexExp(std::tan(words.number(key, 5) * radians_per_degree), 1));
}

/// The numbers are left, right, bottom and top. In a turned view they give the top left and bottom
/// right corners, and two more give the bottom left.
void ParFrame::read_corners(const ParWords& words) {
  const size_t count = words.count("corners");
  if (count != 4 && count != 6) throw InputError("its corners= has neither four nor six numbers");
  const auto at = [&](size_t index) { return words.decimal("corners", index); };
  const Decimal x = at(count == 6 ? 4 : 0);
  const Decimal y = at(count == 6 ? 5 : 2);
  set_axes(ComplexExp(at(1).minus(x), at(2).minus(y)) * (aspect / 2),
           ComplexExp(at(0).minus(x), at(3).minus(y)) * 0.5);
  const FloatExp resolution = view.radius.approximate() * (1e-9 / view.stretch.amount());
  if (resolution.log10() < -1e5 || at(0).approximate().abs() > 1e6 ||
      at(2).approximate().abs() > 1e6)
    throw InputError("its corners are out of range");
  view.re = at(0).plus(at(1).minus(at(0)) * 0.5, resolution);
  view.im = at(2).plus(at(3).minus(at(2)) * 0.5, resolution);
}

}  // namespace mscope

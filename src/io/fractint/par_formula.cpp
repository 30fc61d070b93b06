#include "io/fractint/par_formula.h"

#include <fmt/format.h>

#include <numbers>

#include "io/fractint/attractors.h"
#include "io/places/other_programs.h"

namespace mscope {

namespace {

using Point2 = std::complex<double>;

Point2 centre_of(const ParFrame& frame) {
  return {frame.view.re.approximate().to_double(), frame.view.im.approximate().to_double()};
}

/// Formulas took no notice of `invert=` before release 18.24.
bool is_inverted(const BuiltInType* type, const ParWords& words) {
  return words.uses("invert") && (type != nullptr || words.release() >= 1824);
}

Point2 centre_of_inversion(const ParWords& words, const ParFrame& frame) {
  if (words.count("invert") > 1) return {words.number("invert", 1), words.number("invert", 2)};
  const auto or_zero = [](double part, Point2 half_side) {
    return std::abs(part) < std::abs(half_side) / 50 ? 0 : part;
  };
  const Point2 centre = centre_of(frame);
  return {or_zero(centre.real(), frame.right()), or_zero(centre.imag(), frame.up())};
}

/// Whether the colours would show that a mirrored half was not computed.
bool colours_lack_symmetry(const ParWords& words) {
  const std::string outside = words.word("outside");
  const bool by_orbit = !outside.empty() && outside != "iter" && outside.front() >= 'a';
  return by_orbit || words.word("inside") == "fmod" || words.word("bailoutest") == "manr";
}

/// A tag such as xaxis_noimag holds only while those parts of the parameters are 0.
bool meets_condition(std::string_view condition, const BuiltInType* type, const ParWords& words) {
  const size_t count = type != nullptr && condition == "noparm" ? 2 : 10;
  for (size_t i = 0; i < count; ++i) {
    const bool matters = condition == "noparm" || condition == (i % 2 == 0 ? "noreal" : "noimag");
    if (matters && words.number("params", i) != 0) return false;
  }
  return condition.empty() || words.count("initorbit") < 2;
}

/// Fractint saves time by mirroring a part of the screen, whether or not the formula is symmetric.
std::string applied_symmetry(std::string tag, const BuiltInType* type, const ParWords& words,
                             const ParFrame& frame) {
  const Point2 pole = is_inverted(type, words) ? centre_of_inversion(words, frame) : 0;
  if (!frame.is_upright || pole.imag() != 0 || words.uses("decomp") ||
      (words.uses("potential") && words.word("potential", 3) == "16bit")) {
    return "";
  }
  if (words.has("symmetry")) {
    tag = words.word("symmetry");
    index_among(std::array{"xaxis", "yaxis", "xyaxis", "origin", "pi", "none"}, tag,
                "its symmetry=");
  } else if (colours_lack_symmetry(words) ||
             (pole.real() != 0 && tag != "xaxis" && tag != "xaxis_noparm")) {
    return "";
  }
  if (const size_t bar = tag.find("_no"); bar != std::string::npos) {
    if (!meets_condition(tag.substr(bar + 1), type, words)) return "";
    tag.resize(bar);
  }
  const Point2 centre = centre_of(frame);
  const bool shows_x_axis = std::abs(centre.imag()) < std::abs(frame.up());
  const bool shows_y_axis = std::abs(centre.real()) < std::abs(frame.right());
  if (tag == "pi" || tag == "pi_sym") {
    // It repeats the leftmost strip that is pi wide, and mirrors as for the origin.
    if (2 * std::abs(frame.right()) > std::numbers::pi) throw not_drawn("symmetry=pi");
    tag = 8 * std::abs(frame.right()) < std::numbers::pi ? "" : "origin";
  }
  if (tag == "origin") return shows_x_axis && shows_y_axis ? tag : "";
  const bool in_x = shows_x_axis && (tag == "xaxis" || tag == "xyaxis");
  const bool in_y = shows_y_axis && (tag == "yaxis" || tag == "xyaxis");
  return in_x && in_y ? "xyaxis" : in_x ? "xaxis" : in_y ? "yaxis" : "";
}

/// The values of `magxmag` and `rotskew`, which are the last four of `center-mag=`.
std::pair<Point2, Point2> magnification_and_angles(const ParFrame& frame) {
  constexpr double degrees_per_radian = 180 / std::numbers::pi;
  const Point2 right = frame.view.reflected ? -frame.right() : frame.right();
  const Point2 up = frame.up() * std::conj(right) / std::abs(right);
  const double x_factor = up.imag() / (0.75 * std::abs(right));
  return {{1 / up.imag(), frame.view.reflected ? -x_factor : x_factor},
          degrees_per_radian * Point2(-std::arg(right), std::atan2(up.real(), up.imag()))};
}

}  // namespace

std::optional<NamedFormula> named_formula_of(const BuiltInType& type, const ParWords& words,
                                             const ParFrame& frame) {
  const std::string_view name = type.name;
  const bool is_ship = name == "burning-ship";
  const bool is_julia = type.start == BuiltInType::Start::julia;
  double power = 0;
  if (name == "mandel" || name == "julia") power = 2;
  if (name == "mandel4" || name == "julia4") power = 4;
  if (is_ship || (name.ends_with("zpower") && words.number("params", 3) == 0))
    power = words.number("params", 2);
  if (power < 2 || power > Phase::max_named_power || power != std::floor(power)) return {};

  const bool starts_elsewhere = words.number("params", 0) != 0 || words.number("params", 1) != 0 ||
                                words.count("initorbit") > 1;
  const std::string symmetry = applied_symmetry("", &type, words, frame);
  const bool is_truly_symmetric =
      !is_ship && (is_julia ? symmetry == "origin" && power == 2 : symmetry == "xaxis");
  const double bailout = bailout_of(&type, words);
  if ((starts_elsewhere && !is_julia) || (!symmetry.empty() && !is_truly_symmetric) ||
      words.uses("invert") || may_have_attractors(type, words) || bailout < 4 ||
      (words.has("bailoutest") && words.word("bailoutest") != "mod")) {
    return {};
  }
  NamedFormula named{*formula_called(fmt::format("{}{}", is_ship ? name : "mandelbrot", power))};
  if (is_julia) named.julia = {words.decimal("params", 0, "0"), words.decimal("params", 1, "0")};
  named.is_mirrored = is_ship;
  // Fractint's orbit starts at c, a step after ours.
  named.count_shift = is_julia ? count_shift_of(&type, words) : -1;
  named.bailout = bailout;
  return named;
}

FormulaEntry fitted_to_view(FormulaEntry entry, const BuiltInType* type, const ParWords& words,
                            const ParFrame& frame) {
  entry.symmetry = applied_symmetry(entry.symmetry, type, words, frame);
  // A tag keeps the part with Im above 0 and Re below it, and Fractint the screen's top and left.
  const bool is_origin = entry.symmetry == "origin";
  if (frame.up().imag() < 0 && (is_origin || entry.symmetry.starts_with('x')))
    entry.first_statements.emplace_back(is_origin ? "pixel = -pixel" : "pixel = conj(pixel)");
  if (frame.right().real() < 0 && entry.symmetry.ends_with("yaxis"))
    entry.first_statements.emplace_back("pixel = -conj(pixel)");
  const auto assign = [&](const char* variable, Point2 value) {
    if (entry.mentions(variable))
      entry.first_statements.push_back(fmt::format("{} = {}", variable, literal_of(value)));
  };
  const auto [magnification, angles] = magnification_and_angles(frame);
  assign("maxit", words.number("maxiter", 0, "150"));
  assign("center", centre_of(frame));
  assign("magxmag", magnification);
  assign("rotskew", angles);
  if (is_inverted(type, words)) {
    const Point2 pole = centre_of_inversion(words, frame);
    const std::string radius = literal_of(words.number("invert", 0));
    entry.first_statements.push_back(
        pole == 0.0 ? fmt::format("pixel = {}/conj(pixel)", radius)
                    : fmt::format("pixel = {0} + {1}/conj(pixel - {0})", literal_of(pole), radius));
  }
  return entry;
}

}  // namespace mscope

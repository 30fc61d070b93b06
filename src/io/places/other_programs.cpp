#include "io/places/other_programs.h"

#include <fmt/format.h>

#include <cctype>

namespace mscope {

namespace {

std::string letters_and_digits(std::string_view name) {
  std::string kept = lower_case(name);
  std::erase_if(kept, [](uint8_t letter) { return std::isalnum(letter) == 0; });
  return kept;
}

}  // namespace

Decimal radius_from_zoom(const Fields& fields, std::string_view key) {
  return radius_from_zoom(fields.decimal(key).value_or(Decimal::parse("1")), fields.describe(key));
}

Stretch stretch_of_octaves(double octaves, double angle) {
  const double factor = std::exp2(octaves);
  return factor == 1 ? Stretch{} : Stretch{factor, std::remainder(angle, 360)};
}

int64_t foreign_limit(const View& view, std::string_view program, std::vector<std::string>& notes) {
  if (view.julia || view.formula.is_typed()) {
    throw InputError(fmt::format("a {} cannot be saved for {}; save it as .toml instead",
                                 view.julia ? "Julia set" : "typed formula", program));
  }
  if (view.iterations) return *view.iterations;
  const double depth = std::max(0.0, -view.radius.approximate().log10());
  const auto limit = static_cast<int64_t>(10'000 * std::ceil(1 + depth / 2));
  notes.push_back(
      fmt::format("{} has no automatic limit; the file asks for {} iterations", program, limit));
  return limit;
}

std::optional<Formula> formula_called(std::string_view name) {
  const std::string key = letters_and_digits(name);
  const size_t digits = std::min(key.find_first_of("0123456789"), key.size());
  std::string stem = key.substr(0, digits);
  if (stem == "multibrot" || stem == "mandel" || stem == "mandelbrotset") stem = "mandelbrot";
  if (stem == "mandelbar" || stem == "mbar") stem = "tricorn";
  for (const Family& family : families()) {
    if (letters_and_digits(family.name) != stem) continue;
    for (int power = 2; power <= Phase::max_named_power; ++power) {
      if (digits < key.size() && key.substr(digits) != std::to_string(power)) continue;
      return Formula::parse(std::string(family.name) + "^" + std::to_string(power));
    }
  }
  return std::nullopt;
}

}  // namespace mscope

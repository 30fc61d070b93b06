#include "io/formats.h"

#include <fmt/format.h>

#include "io/text.h"
#include "numbers/big_float.h"

namespace mscope {

namespace {

Decimal two_over(const Decimal& number, int digits) {
  BigFloat quotient(number, 128);
  mpfr_ui_div(quotient.get(), 2, quotient.get(), MPFR_RNDN);
  return quotient.to_decimal(digits);
}

}  // namespace

Decimal radius_from_zoom(const Decimal& zoom, std::string_view what) {
  if (zoom.approximate().mantissa <= 0) {
    throw InputError(fmt::format("{} {} must be positive", what, in_quotes(zoom.text())));
  }
  return two_over(zoom, 17);
}

Decimal radius_from_zoom(const Fields& fields, std::string_view key) {
  return radius_from_zoom(fields.decimal(key).value_or(Decimal::parse("1")), fields.describe(key));
}

// This writes more digits than are read back, so that a radius is unchanged by saving.
Decimal zoom_of(const View& view) { return two_over(view.radius, 20); }

Stretch stretch_of_octaves(double octaves, double angle) {
  const double factor = std::exp2(octaves);
  return factor == 1 ? Stretch{} : Stretch{factor, std::remainder(angle, 360)};
}

int64_t foreign_limit(const View& view, std::string_view program, std::vector<std::string>& notes) {
  if (view.julia) {
    throw InputError(
        fmt::format("a Julia set cannot be saved for {}; save it as .toml instead", program));
  }
  if (view.iterations) return *view.iterations;
  const double depth = std::max(0.0, -view.radius.approximate().log10());
  const auto limit = static_cast<int64_t>(10'000 * std::ceil(1 + depth / 2));
  notes.push_back(
      fmt::format("{} has no automatic limit; the file asks for {} iterations", program, limit));
  return limit;
}

Size read_size(const Fields& fields, const std::string& table, Size fallback) {
  const auto side = [&](const char* key, int otherwise) {
    return static_cast<int>(fields.integer(table + key, 1, max_picture_side).value_or(otherwise));
  };
  const Size size{side(".width", fallback.width), side(".height", fallback.height)};
  validate_picture_size(size, fields.describe(table));
  return size;
}

}  // namespace mscope

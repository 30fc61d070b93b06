#include "io/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "numbers/big_float.h"

namespace mscope {

namespace {

/// This precision holds any 64-bit integer exactly, even with a small fraction added.
constexpr mpfr_prec_t number_bits = 192;

template <class Number>
[[noreturn]] void refuse_range(std::string_view text, std::string_view what, Number least,
                               Number most) {
  throw InputError(fmt::format("{} {} must be from {} to {}", what, in_quotes(text), least, most));
}

Decimal two_over(const Decimal& number, int digits) {
  BigFloat quotient(number, 128);
  mpfr_ui_div(quotient.get(), 2, quotient.get(), MPFR_RNDN);
  return quotient.to_decimal(digits);
}

}  // namespace

double parse_number(std::string_view text, std::string_view what, double least, double most) {
  const BigFloat exact(Decimal::parse(text, what), number_bits);
  const double value = mpfr_get_d(exact.get(), MPFR_RNDN);
  if (value < least || value > most) refuse_range(text, what, least, most);
  return value;
}

int64_t parse_integer(std::string_view text, std::string_view what, int64_t least, int64_t most) {
  text = trimmed(text);
  // "60.000" means sixty in some countries and sixty thousand in others, so it is refused.
  const bool grouped = text.size() > 4 && text[text.size() - 4] == '.' &&
                       text.find_first_of("eE") == std::string_view::npos;
  const auto refusal = [&] {
    return InputError(
        fmt::format("{} {} is not a whole number in plain digits", what, in_quotes(text)));
  };
  if (grouped || text.find_first_not_of("0123456789+-.eE") != std::string_view::npos) {
    throw refusal();
  }
  const BigFloat exact(Decimal::parse(text, what), number_bits);
  if (!mpfr_integer_p(exact.get())) throw refusal();
  const int64_t value = mpfr_get_sj(exact.get(), MPFR_RNDN);
  if (!mpfr_fits_intmax_p(exact.get(), MPFR_RNDN) || value < least || value > most) {
    refuse_range(text, what, least, most);
  }
  return value;
}

bool parse_truth(std::string_view text, std::string_view what) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "1") return true;
  if (word == "false" || word == "0") return false;
  throw InputError(fmt::format("{} {} must be true or false, or 1 or 0", what, in_quotes(text)));
}

Rgb parse_colour(std::string_view text, std::string_view what) {
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  uint32_t hex = 0;
  if (digits.size() != 6 || std::from_chars(&digits.front(), end, hex, 16).ptr != end) {
    throw InputError(fmt::format("{} {} is not a colour such as #1e90ff", what, in_quotes(text)));
  }
  return {static_cast<uint8_t>(hex >> 16), static_cast<uint8_t>(hex >> 8),
          static_cast<uint8_t>(hex)};
}

std::string colour_text(Rgb colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b);
}

Decimal radius_from_zoom(const Decimal& zoom, std::string_view what) {
  if (zoom.approximate().mantissa <= 0) {
    throw InputError(fmt::format("{} {} must be positive", what, in_quotes(zoom.text())));
  }
  return two_over(zoom, 17);
}

// This writes more digits than are read back, so that a radius is unchanged by saving.
Decimal zoom_from_radius(const Decimal& radius) { return two_over(radius, 20); }

void validate_picture_size(Size size, std::string_view what) {
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > max_picture_side || size.area() > max_picture_area) {
    throw InputError(
        fmt::format("{} {}x{} must have from 1 to {} pixels a side, and at most {} in all", what,
                    size.width, size.height, max_picture_side, max_picture_area));
  }
}

}  // namespace mscope

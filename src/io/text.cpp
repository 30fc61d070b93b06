#include "io/text.h"

#include <fmt/format.h>

#include <algorithm>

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

void validate_picture_size(Size size, std::string_view what) {
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > max_picture_side || size.area() > max_picture_area) {
    throw InputError(
        fmt::format("{} {}x{} must have from 1 to {} pixels a side, and at most {} in all", what,
                    size.width, size.height, max_picture_side, max_picture_area));
  }
}

}  // namespace mscope

#include "numbers/decimal.h"

#include <fmt/format.h>

#include <charconv>

#include "base/error.h"
#include "numbers/big_float.h"

namespace mscope {

namespace {

constexpr double bits_per_digit = 3.3219280948873624;

bool take(std::string_view& text, std::string_view one_of) {
  if (text.empty() || one_of.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

size_t take_digits(std::string_view& text) {
  const size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
  text.remove_prefix(count);
  return count;
}

}  // namespace

Decimal::Decimal() {
  static const auto zero = std::make_shared<const Data>(Data{"0", {}});
  data_ = zero;
}

Decimal::Decimal(std::string valid_text) {
  BigFloat number(53);
  mpfr_set_str(number.get(), valid_text.c_str(), 10, MPFR_RNDN);
  data_ = std::make_shared<const Data>(Data{std::move(valid_text), number.approximate()});
}

Decimal Decimal::parse(std::string_view text, std::string_view what) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  text = text.substr(0, text.find_last_not_of(space) + 1);
  const auto refusal = [&](const std::string& why) {
    return InputError(fmt::format("{} \"{}{}\" {}", what, text.substr(0, 40),
                                  text.size() > 40 ? "..." : "", why));
  };

  std::string_view rest = text;
  take(rest, "+-");
  size_t digits = take_digits(rest);
  if (take(rest, ".")) digits += take_digits(rest);
  bool valid = digits > 0;
  std::string_view exponent_text = "0";
  if (valid && take(rest, "eE")) {
    take(rest, "+-");
    exponent_text = rest;
    valid = take_digits(rest) > 0;
  }
  if (!valid || !rest.empty()) {
    throw refusal(rest.starts_with(',') ? "is not a decimal number: write a point, not a comma"
                                        : "is not a decimal number such as -0.75 or 2.5e-100");
  }
  if (digits > max_digits) {
    throw refusal(fmt::format("has {} digits; the limit is {}", digits, max_digits));
  }
  int64_t exponent = 0;
  const auto read =
      std::from_chars(exponent_text.data(), exponent_text.data() + exponent_text.size(), exponent);
  if (read.ec != std::errc() || exponent > max_exponent) {
    throw refusal(fmt::format("has an exponent beyond the limit of {}", max_exponent));
  }
  return Decimal(std::string(text));
}

Decimal Decimal::from(FloatExp value, int digits) { return BigFloat(value, 53).to_decimal(digits); }

Decimal Decimal::operator-() const {
  if (approximate().mantissa == 0) return *this;
  std::string_view digits = text();
  const bool negative = digits.front() == '-';
  take(digits, "+-");
  return Decimal((negative ? "" : "-") + std::string(digits));
}

Decimal Decimal::plus(FloatExp step, FloatExp resolution) const {
  if (step.mantissa == 0) return *this;
  const int64_t top = std::max(approximate().exponent, step.exponent);
  const mpfr_prec_t bits = std::max<int64_t>(top - resolution.exponent, 0) + 64;
  BigFloat sum(*this, bits);
  mpfr_add(sum.get(), sum.get(), BigFloat(step, 53).get(), MPFR_RNDN);
  const FloatExp size = sum.approximate().abs();
  if (size < resolution) return {};
  return sum.to_decimal(static_cast<int64_t>((size / resolution).log10()) + 2);
}

FloatExp Decimal::minus(const Decimal& other) const {
  if (*this == other) return {};
  // Cancellation happens only between numbers of the same magnitude, and then they differ within
  // the digits of the longer text. So that many digits are precision enough.
  const size_t digits = std::max(text().size(), other.text().size());
  const auto bits = static_cast<mpfr_prec_t>(static_cast<double>(digits) * bits_per_digit) + 64;
  BigFloat difference(*this, bits);
  mpfr_sub(difference.get(), difference.get(), BigFloat(other, bits).get(), MPFR_RNDN);
  return difference.approximate();
}

Decimal BigFloat::to_decimal(int64_t digits) const {
  if (mpfr_zero_p(value_)) return {};
  const size_t count = std::max<int64_t>(digits, 2);
  std::string text(count + 8, '\0');
  mpfr_exp_t point = 0;  // The value is 0.DIGITS * 10^point.
  mpfr_get_str(text.data(), &point, 10, count, value_, MPFR_RNDN);
  text.resize(text.find_last_not_of(std::string_view("0\0", 2)) + 1);
  const std::string sign = text.front() == '-' ? "-" : "";
  text.erase(0, sign.size());

  const bool scientific = point < -4 || point > 9;
  if (!scientific && point <= 0) return Decimal(sign + "0." + std::string(-point, '0') + text);
  const size_t whole_digits = scientific ? 1 : point;
  if (text.size() > whole_digits) {
    text.insert(whole_digits, ".");
  } else {
    text.resize(whole_digits, '0');
  }
  return Decimal(sign + text + (scientific ? fmt::format("e{}", point - 1) : ""));
}

}  // namespace mscope

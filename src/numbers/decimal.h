#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "numbers/float_exp.h"

namespace mscope {

/// A decimal number kept as it was written, so that no digit is ever lost. Cheap to copy.
class Decimal {
 public:
  static constexpr size_t max_digits = 2'000'000;
  static constexpr int64_t max_exponent = 2'000'000;

  /// Zero.
  Decimal();

  /// Reads [sign] digits [. digits] [e or E, sign, digits], with any white space around it.
  /// Throws InputError, whose message starts with `what`, such as "--radius".
  static Decimal parse(std::string_view text, std::string_view what = "the number");

  static Decimal from(FloatExp value, int digits = 15);

  const std::string& text() const { return data_->text; }
  FloatExp approximate() const { return data_->approximation; }

  Decimal operator-() const;

  /// This plus `step`, with the digits down to `resolution`. Unchanged when the step is zero.
  Decimal plus(FloatExp step, FloatExp resolution) const;

  /// This minus `other`, right to a double's precision however close they are.
  FloatExp minus(const Decimal& other) const;

  /// Compares spelling: 1.0 differs from 1. For values, use minus().
  bool operator==(const Decimal& other) const {
    return data_ == other.data_ || text() == other.text();
  }

 private:
  friend class BigFloat;
  struct Data {
    std::string text;
    FloatExp approximation;
  };
  explicit Decimal(std::string valid_text);

  std::shared_ptr<const Data> data_;
};

}  // namespace mscope

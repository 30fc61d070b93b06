#pragma once

namespace mscope {

/// The sum of three parts of a long number, from the largest down, with in effect one rounding. So
/// the result does not depend on how long the number's digits are.
inline double rounded_sum(double high, double middle, double low) {
  const double sum = high + middle;
  return sum + (high - sum + middle + low);
}

}  // namespace mscope

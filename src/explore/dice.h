#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>
#include <random>

namespace mscope {

/// Random numbers from a seed. The standard's distributions differ between libraries, and these
/// do not. Throw once in an expression, since compilers order arguments differently.
class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  double between(double least, double most) {
    return least + (most - least) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  /// Each ratio is as likely as another.
  double log_between(double least, double most) {
    return std::exp(between(std::log(least), std::log(most)));
  }
  bool chance(double share) { return between(0, 1) < share; }
  double sign() { return chance(0.5) ? 1 : -1; }
  /// From 0 up to, but not including, `count`.
  size_t below(size_t count) { return random_() % count; }
  /// Both ends are included.
  int whole(int least, int most) { return least + static_cast<int>(below(most - least + 1)); }
  auto one_of(const auto& items) { return items[below(std::size(items))]; }

 private:
  std::mt19937_64 random_;
};

}  // namespace mscope

// Vectors of complex numbers that may have an exponent of their own. Exponents are held in lanes of
// the mantissa's type, which every instruction set can compare.
#if defined(MANDELSCOPE_EXTENDED_EXPONENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_EXTENDED_EXPONENT_INL_H
#undef MANDELSCOPE_EXTENDED_EXPONENT_INL_H
#else
#define MANDELSCOPE_EXTENDED_EXPONENT_INL_H
#endif

#include <limits>

#include "engine/cpu/pixel_pool-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

/// Without `extended`, the exponent is unused and costs nothing.
template <class T, bool extended>
struct Wide {
  using V = Vector<T>;
  using Bits = hn::RebindToUnsigned<Tag<T>>;
  static constexpr int mantissa_bits = std::numeric_limits<T>::digits - 1;
  static constexpr int bias = std::numeric_limits<T>::max_exponent - 1;
  /// Adding this to a small whole number puts that number in the low bits of the mantissa.
  static constexpr T shifter = static_cast<T>(uint64_t{1} << mantissa_bits);
  static constexpr T of_zero = -0x1p29;

  static constexpr bool has_exponent = extended;

  V x, y, exponent;

  static HWY_INLINE Wide all(ComplexExp value) {
    if constexpr (extended) {
      return {splat<T>(value.re), splat<T>(value.im), splat<T>(value.exponent)};
    }
    // The exponent is capped so that the value stays finite. That is harmless: a node with so large
    // a coefficient is valid only for differences that are 0 in this number type.
    const double scale = power_of_two(std::min<int64_t>(value.exponent, bias - 2));
    return {splat<T>(value.re * scale), splat<T>(value.im * scale), splat<T>(0)};
  }

  static HWY_INLINE V two_to(V power) { return two_to_small(hn::Min(power, splat<T>(bias))); }
  /// The power must not be above the range of T.
  static HWY_INLINE V two_to_small(V power) {
    const V kept = hn::Max(power, splat<T>(-bias));
    const auto bits = hn::BitCast(Bits(), hn::Add(kept, splat<T>(shifter + bias)));
    return hn::BitCast(Tag<T>(), hn::ShiftLeft<mantissa_bits>(bits));
  }

  HWY_INLINE V larger_part() const { return hn::Max(hn::Abs(x), hn::Abs(y)); }

  HWY_INLINE V mantissa_exponent() const {
    const auto field = hn::ShiftRight<mantissa_bits>(hn::BitCast(Bits(), larger_part()));
    return hn::Sub(hn::Or(hn::BitCast(Tag<T>(), field), splat<T>(shifter)),
                   splat<T>(shifter + bias));
  }

  /// floor(log2) of the larger part of a normalised number.
  HWY_INLINE V magnitude() const { return extended ? exponent : mantissa_exponent(); }

  /// What orders normalised numbers by size at the least cost. It is below size_of_power(e) if the
  /// magnitude is below e.
  HWY_INLINE V size() const { return extended ? exponent : larger_part(); }
  static HWY_INLINE T size_of_power(int64_t power) {
    return extended ? static_cast<T>(power) : static_cast<T>(power_of_two(power));
  }

  HWY_INLINE Wide normalised() const {
    if constexpr (!extended) return *this;
    const V power = hn::And(larger_part(), splat<T>(INFINITY));
    const auto largest = hn::Set(Bits(), hn::TFromD<Bits>{2 * bias} << mantissa_bits);
    const V scale = hn::BitCast(Tag<T>(), hn::Sub(largest, hn::BitCast(Bits(), power)));
    return {hn::Mul(x, scale), hn::Mul(y, scale),
            hn::IfThenElse(hn::Eq(power, splat<T>(0)), splat<T>(of_zero),
                           hn::Max(hn::Add(exponent, mantissa_exponent()), splat<T>(of_zero)))};
  }

  /// The same value with the exponent 0, which may underflow.
  HWY_INLINE Wide narrowed() const {
    if constexpr (!extended) return *this;
    const V scale = two_to(exponent);
    return {hn::Mul(x, scale), hn::Mul(y, scale), splat<T>(0)};
  }

  HWY_INLINE Wide doubled() const { return {hn::Add(x, x), hn::Add(y, y), exponent}; }

  /// The product is not normalised; the plus() that usually follows does that.
  HWY_INLINE Wide times(const Wide& other) const {
    return {hn::NegMulAdd(y, other.y, hn::Mul(x, other.x)),
            hn::MulAdd(x, other.y, hn::Mul(y, other.x)), hn::Add(exponent, other.exponent)};
  }

  /// This times `factor`, plus `other`, in numbers that need no exponents.
  HWY_INLINE Wide times_plus(const Wide& factor, const Wide& other) const {
    static_assert(!extended);
    return {hn::MulAdd(x, factor.x, hn::NegMulAdd(y, factor.y, other.x)),
            hn::MulAdd(x, factor.y, hn::MulAdd(y, factor.x, other.y)), other.exponent};
  }

  HWY_INLINE Wide plus(const Wide& other) const { return unnormalised_plus(other).normalised(); }

  HWY_INLINE Wide unnormalised_plus(const Wide& other) const {
    if constexpr (!extended) return {hn::Add(x, other.x), hn::Add(y, other.y), exponent};
    const V top = hn::Max(exponent, other.exponent);
    const V mine = two_to_small(hn::Sub(exponent, top));
    const V theirs = two_to_small(hn::Sub(other.exponent, top));
    return {hn::MulAdd(x, mine, hn::Mul(other.x, theirs)),
            hn::MulAdd(y, mine, hn::Mul(other.y, theirs)), top};
  }
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Digits of about 23 bits are kept in doubles, whose products and sums are then exact. A fused
// multiply-add on a vector of them does more than a 64-bit multiplication does.
#include "base/geometry.h"
#include "base/simd_targets.h"
#include "fractal/orbit/fixed_point_program.h"
#include "fractal/orbit/stages.h"
#include "numbers/big_float.h"
#include "numbers/rounded_sum.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fractal/orbit/fixed_point_doubles.cpp"
#include <hwy/foreach_target.h>

// clang-format off
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace mscope::double_digits::HWY_NAMESPACE {

#if HWY_NATIVE_FMA && HWY_TARGET != HWY_SCALAR

namespace hn = hwy::HWY_NAMESPACE;
/// Longer vectors waste more at the edges of a half product than they gain.
using D = hn::CappedTag<double, 4>;
using V = hn::Vec<D>;

constexpr ptrdiff_t lanes = hn::MaxLanes(D());
/// Each digit of one group multiplies two groups at a time. That keeps 8 or 16 sums in flight.
constexpr ptrdiff_t group = 4;
constexpr ptrdiff_t block = 2 * group;
constexpr ptrdiff_t most_digits = 576;
/// Extra precision that absorbs the error from leaving out the lower half of each product.
constexpr int guard_bits = 24;

/// Digits with signs, from the whole part down, with zeros before and after.
struct alignas(64) Digits {
  double* data() { return &all[8]; }
  const double* data() const { return &all[8]; }

  std::array<double, most_digits + 16> all{};
};

/// For each place in a group, the sums of its digits' products with a block of another number. They
/// belong that many columns further on.
using Sums = std::array<std::array<V, block / lanes>, group>;

#define MS_FOR_EACH_SUM                                                     \
  _Pragma("GCC unroll 8") for (ptrdiff_t place = 0; place < group; ++place) \
      _Pragma("GCC unroll 8") for (ptrdiff_t i = 0; i < block / lanes; ++i)

/// Adds the products of the group at `a` with the block at `b`, or subtracts them.
template <bool subtracts, bool halves_first_group = false>
HWY_INLINE void add_products(Sums& sums, const double* a, const double* b) {
  std::array<V, block / lanes> others;
#pragma GCC unroll 8
  for (ptrdiff_t i = 0; i < block / lanes; ++i) {
    others[i] = hn::Load(D(), b + i * lanes);
    if (halves_first_group && i < group / lanes) others[i] = others[i] * hn::Set(D(), 0.5);
  }
  MS_FOR_EACH_SUM {
    const V digit = hn::Set(D(), a[place]);
    sums[place][i] = subtracts ? hn::NegMulAdd(digit, others[i], sums[place][i])
                               : hn::MulAdd(digit, others[i], sums[place][i]);
  }
}

/// Adds the block of a product that starts at `column`. Only the first `length` digits of `a` are
/// read. Of a square it adds half, by taking each pair of different groups once.
template <bool squares, bool subtracts>
HWY_INLINE void add_block(Sums& sums, const double* a, ptrdiff_t length, const double* b,
                          ptrdiff_t column) {
  const ptrdiff_t end = squares ? column / 2 : std::min(column + block, length);
  for (ptrdiff_t from = 0; from < end; from += group)
    add_products<subtracts>(sums, a + from, b + column - from);
  if constexpr (squares) add_products<subtracts, true>(sums, a + end, a + end);
}

class Iterator final : public FixedPointIterator {
 public:
  /// A column sums twice as many products as there are digits, and must stay below 2^53.
  static int digit_bits_for(int64_t bits) { return digits_for(bits, 23) <= 240 ? 23 : 22; }
  /// One digit is the whole part, and the last is spoilt by the columns that are left out.
  static ptrdiff_t digits_for(int64_t bits, int digit_bits) {
    const int64_t fraction = bits + guard_bits;
    const int64_t digits =
        digit_bits == 23 ? divide_up<int64_t>(fraction, 23) : divide_up<int64_t>(fraction, 22);
    return divide_up<ptrdiff_t>(digits + 2, block) * block;
  }

  explicit Iterator(const OrbitStart& start)
      : program_(start),
        digit_bits_(digit_bits_for(start.fraction_bits)),
        base_(power_of_two(digit_bits_)),
        unit_(1 / base_),
        count_(digits_for(start.fraction_bits, digit_bits_)),
        registers_(program_.registers),
        phase_(start.phase) {
    for (size_t i = 0; i < program_.given.size(); ++i) {
      Register& given = registers_[i];
      for (size_t part = 0; part < 2; ++part)
        read_decimal(program_.given[i][part], given.parts[part]);
      if (i < StageProgram::first_turn) continue;
      given.length = count_;
      while (given.length > 0 && given.parts[0].data()[given.length - 1] == 0 &&
             given.parts[1].data()[given.length - 1] == 0)
        --given.length;
    }
  }

  /// The digits beyond `bits` keep old values, which are no larger than the error that is allowed.
  PartsExp step(std::span<PartsExp> inner, int64_t bits) override {
    count_ = digits_for(bits, digit_bits_);
    const std::vector<StageProgram::Stage>& stages = program_.steps[phase_];
    if (++phase_ == program_.steps.size()) phase_ = 0;
    for (size_t i = 0;; ++i) {
      const auto& [a, b, result] = stages[i];
      Register& out = registers_[result];
      const Register& addend = result == StageProgram::z ? registers_[StageProgram::c] : zero_;
      const Factor first = factor_of(a);
      if (!b) {
        add(out, first, addend);
      } else if (a == *b) {
        multiply<true>(out, first, first, addend);
      } else {
        multiply<false>(out, first, factor_of(*b), addend);
      }
      const PartsExp value{approximate(out.parts[0].data()), approximate(out.parts[1].data())};
      if (result == StageProgram::z) return value;
      inner[i] = value;
    }
  }

  void save(ByteWriter& write) override {
    write(registers_);
    write(phase_);
  }
  void load(ByteReader& read) override {
    read(registers_);
    read(phase_);
  }

 private:
  struct Register {
    std::array<Digits, 2> parts;
    ptrdiff_t length = most_digits;  ///< A turn has few digits that are not 0.
  };
  /// sign (x + i twist y).
  struct Factor {
    const double *x, *y;
    double sign, twist;
    ptrdiff_t length;
  };

  void read_decimal(const Decimal& decimal, Digits& digits) const {
    BigFloat rest(decimal, digit_bits_ * (count_ + 1));
    for (ptrdiff_t i = 0; i < count_; ++i) {
      digits.data()[i] = static_cast<double>(mpfr_get_si(rest.get(), MPFR_RNDN));
      mpfr_sub_d(rest.get(), rest.get(), digits.data()[i], MPFR_RNDN);
      mpfr_mul_2ui(rest.get(), rest.get(), digit_bits_, MPFR_RNDN);
    }
  }

  /// The first digit that is not 0, or the last. It outweighs all that follow.
  ptrdiff_t leading(const double* digits) const {
    ptrdiff_t first = 0;
    while (first + 1 < count_ && digits[first] == 0) ++first;
    return first;
  }

  FloatExp approximate(const double* digits) const {
    const ptrdiff_t first = leading(digits);
    const auto pair = [&](ptrdiff_t i) {
      return first + i + 1 < count_ ? digits[first + i] + digits[first + i + 1] * unit_ : 0;
    };
    const double square = unit_ * unit_;
    return {rounded_sum(pair(0), pair(2) * square, pair(4) * (square * square)),
            -digit_bits_ * first};
  }

  Factor factor_of(const StageProgram::Operand& operand) const {
    const Register& number = registers_[operand.number];
    const double* const x = number.parts[0].data();
    const double* const y = number.parts[1].data();
    const double sign = operand.folds[0].sign([&] { return x[leading(x)] < 0; });
    return {x, y, sign, sign * operand.folds[1].sign([&] { return y[leading(y)] < 0; }),
            number.length};
  }

  /// Splits the columns at `at` into digits, which get `more`, and the carries out of them.
  HWY_INLINE void split(size_t part, ptrdiff_t at, V columns, V base, V unit, V more) {
    const V integers = hn::Set(D(), 0x1.8p52);
    const V carries = hn::MulAdd(columns, unit, integers) - integers;
    hn::Store(hn::NegMulAdd(carries, base, columns) + more, D(), rests_[part].data() + at);
    hn::Store(carries, D(), carries_[part].data() + at);
  }

  HWY_INLINE V with_carries(size_t part, ptrdiff_t at) const {
    return hn::Load(D(), rests_[part].data() + at) + hn::LoadU(D(), carries_[part].data() + at + 1);
  }

  /// Splits the digits once more, after which they are at most a little over half of the base.
  HWY_INLINE void finish(Register& out) {
    const ptrdiff_t count = count_;
    const V base = hn::Set(D(), base_), unit = hn::Set(D(), unit_);
    for (Digits& carries : carries_) carries.data()[count] = 0;
    for (size_t part = 0; part < 2; ++part) {
      for (ptrdiff_t at = 0; at < count; at += lanes)
        split(part, at, with_carries(part, at), base, unit, hn::Set(D(), -0.0));
    }
    for (size_t part = 0; part < 2; ++part) {
      for (ptrdiff_t at = 0; at < count; at += lanes)
        hn::Store(with_carries(part, at), D(), out.parts[part].data() + at);
    }
  }

  void add(Register& out, const Factor& a, const Register& addend) {
    for (ptrdiff_t at = 0; at < count_; ++at) {
      rests_[0].data()[at] = a.sign * a.x[at] + addend.parts[0].data()[at];
      rests_[1].data()[at] = a.sign * a.twist * a.y[at] + addend.parts[1].data()[at];
    }
    for (Digits& carries : carries_) std::fill_n(carries.data(), count_, 0);
    finish(out);
  }

  HWY_INLINE const double* sum_of_parts(const Factor& factor, Digits& sum) const {
    const V twist = hn::Set(D(), factor.twist);
    const double *const x = factor.x, *const y = factor.y;
    for (ptrdiff_t at = 0, count = count_; at < count; at += lanes)
      hn::Store(hn::MulAdd(twist, hn::Load(D(), y + at), hn::Load(D(), x + at)), D(),
                sum.data() + at);
    return sum.data();
  }

  /// Karatsuba's three products, of which only the upper halves are computed.
  template <bool squares>
  HWY_NOINLINE void multiply(Register& out, Factor a, Factor b, const Register& addend) {
    const ptrdiff_t count = count_;
    const double* const a_sum = sum_of_parts(a, sums_[0]);
    const double* const b_sum = squares ? a_sum : sum_of_parts(b, sums_[1]);
    auto& [re, minus_im] = shifted_;
    const V two = hn::Set(D(), 2);
    for (ptrdiff_t column = 0; column < count; column += block) {
      Sums sums;
      MS_FOR_EACH_SUM sums[place][i] = hn::Zero(D());
      add_block<squares, false>(sums, a.x, a.length, squares ? a.x : b.x, column);
      MS_FOR_EACH_SUM hn::Store(sums[place][i], D(), re[place].data() + column + i * lanes);
      if (squares || a.twist == b.twist) {
        add_block<squares, false>(sums, a.y, a.length, squares ? a.y : b.y, column);
      } else {
        add_block<squares, true>(sums, a.y, a.length, b.y, column);
      }
      MS_FOR_EACH_SUM {
        double* const to = re[place].data() + column + i * lanes;
        hn::Store(hn::MulSub(two, hn::Load(D(), to), sums[place][i]), D(), to);
      }
      add_block<squares, true>(sums, a_sum, a.length, b_sum, column);
      MS_FOR_EACH_SUM hn::Store(sums[place][i], D(), minus_im[place].data() + column + i * lanes);
    }
    const V base = hn::Set(D(), base_), unit = hn::Set(D(), unit_);
    const double scale = squares ? 2 : a.sign * b.sign;
    for (size_t part = 0; part < 2; ++part) {
      for (ptrdiff_t at = 0; at < count; at += lanes) {
        V columns = hn::Load(D(), shifted_[part][0].data() + at);
#pragma GCC unroll 8
        for (ptrdiff_t place = 1; place < group; ++place)
          columns = columns + hn::LoadU(D(), shifted_[part][place].data() + at - place);
        split(part, at, columns * hn::Set(D(), part == 0 ? scale : -scale), base, unit,
              hn::Load(D(), addend.parts[part].data() + at));
      }
    }
    finish(out);
  }

  StageProgram program_;
  int digit_bits_;
  double base_, unit_;
  ptrdiff_t count_;
  std::vector<Register> registers_;
  size_t phase_;
  Register zero_;
  std::array<Digits, 2> sums_, rests_, carries_;
  std::array<std::array<Digits, group>, 2> shifted_;
};

#undef MS_FOR_EACH_SUM

std::unique_ptr<FixedPointIterator> make(const OrbitStart& start) {
  if (Iterator::digits_for(start.fraction_bits, 22) > most_digits) return nullptr;
  return std::make_unique<Iterator>(start);
}

#else

std::unique_ptr<FixedPointIterator> make(const OrbitStart& /*start*/) { return nullptr; }

#endif

int64_t chosen_target() { return HWY_TARGET; }

}  // namespace mscope::double_digits::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace mscope {

namespace double_digits {
HWY_EXPORT(make);
HWY_EXPORT(chosen_target);
}  // namespace double_digits

// Asking hwy::SupportedTargets() would undo an earlier hwy::DisableTargets().
bool vectors_are_avx512() {
  using namespace double_digits;
  return HWY_ARCH_X86 && HWY_DYNAMIC_DISPATCH(chosen_target)() <= HWY_AVX3;
}

std::unique_ptr<FixedPointIterator> make_doubles_iterator(const OrbitStart& start) {
  using namespace double_digits;
  return HWY_DYNAMIC_DISPATCH(make)(start);
}

}  // namespace mscope

#endif

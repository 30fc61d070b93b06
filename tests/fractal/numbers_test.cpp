#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "fractal/orbit/fixed_point.h"
#include "fractal/view.h"
#include "numbers/big_float.h"
#include "tests/fractal/iterators.h"

namespace mscope {
namespace {

class Numbers : public testing::Test {
 protected:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }
  FloatExp near(int64_t exponent) {
    return {between(-2, 2), exponent + std::llround(between(-70, 70))};
  }
  int64_t any_exponent() { return std::llround(between(-20'000, 20'000)); }

  Decimal digits(const std::string& start, int count) {
    std::string text = start;
    for (int i = 0; i < count; ++i) text += static_cast<char>('0' + random_() % 10);
    return Decimal::parse(text);
  }

 private:
  std::mt19937_64 random_{1};
};

template <class Operation>
FloatExp by_mpfr(Operation operation, FloatExp a, FloatExp b) {
  BigFloat result(53);
  operation(result.get(), BigFloat(a, 53).get(), BigFloat(b, 53).get(), MPFR_RNDN);
  return result.approximate();
}

TEST_F(Numbers, FloatExpRoundsAsMpfrDoes) {
  for (int i = 0; i < 20'000; ++i) {
    const int64_t exponent = any_exponent();
    const FloatExp a = near(exponent);
    const FloatExp b = near(exponent);
    ASSERT_EQ(a + b, by_mpfr(mpfr_add, a, b));
    ASSERT_EQ(a - b, by_mpfr(mpfr_sub, a, b));
    ASSERT_EQ(a * b, by_mpfr(mpfr_mul, a, b));
    ASSERT_EQ(a / b, by_mpfr(mpfr_div, a, b));
    ASSERT_EQ(a < b, mpfr_less_p(BigFloat(a, 53).get(), BigFloat(b, 53).get()) != 0);
  }
}

TEST_F(Numbers, ZeroAbsorbsAndLosesEveryComparison) {
  const FloatExp tiny(1, -1'000'000);
  EXPECT_EQ(tiny * FloatExp(), FloatExp());
  EXPECT_EQ(tiny + FloatExp(), tiny);
  EXPECT_EQ(tiny + -tiny, FloatExp());
  EXPECT_LT(FloatExp(), tiny);
}

TEST_F(Numbers, ComplexExpMultipliesAndDivides) {
  for (int i = 0; i < 5'000; ++i) {
    const ComplexExp a(between(-2, 2), between(-2, 2), any_exponent());
    const ComplexExp b(between(-2, 2), between(-2, 2), any_exponent());
    const auto product = [](FloatExp p, FloatExp q) { return by_mpfr(mpfr_mul, p, q); };
    const ComplexExp exact(product(a.real(), b.real()) - product(a.imag(), b.imag()),
                           product(a.real(), b.imag()) + product(a.imag(), b.real()));
    ASSERT_LT((a * b - exact).exponent, exact.exponent - 50);
    ASSERT_LT((exact / b - a).exponent, a.exponent - 48);
  }
}

// Compares the iterator with MPFR until the orbit escapes. step() gives only a double's precision,
// so an error in the last bits shows only once the orbit has magnified it. Near c = -2, each step
// magnifies it by two bits.
void expect_every_bit(FixedPointIterator& fixed, const OrbitStart& start) {
  const int64_t bits = start.fraction_bits;
  const BigFloat cx(start.c_re, bits + 128);
  const BigFloat cy(start.c_im, bits + 128);
  BigFloat x(bits + 128);
  BigFloat y(bits + 128);
  BigFloat next(bits + 128);
  ComplexExp derivative;
  for (ComplexExp z; z.exponent < 2;) {
    derivative = z * derivative * FloatExp(2) + ComplexExp(1.0, 0.0);
    mpfr_fmms(next.get(), x.get(), x.get(), y.get(), y.get(), MPFR_RNDN);
    mpfr_mul_2ui(y.get(), y.get(), 1, MPFR_RNDN);
    mpfr_fma(y.get(), x.get(), y.get(), cy.get(), MPFR_RNDN);
    mpfr_add(x.get(), next.get(), cx.get(), MPFR_RNDN);
    z = {x.approximate(), y.approximate()};
    const ComplexExp error = fixed.step({}, bits).joined() - z;
    const int64_t allowed = std::max<int64_t>(derivative.exponent, 8) + 8 - bits;
    ASSERT_LE(error.exponent, std::max(z.exponent - 50, allowed)) << bits << " bits";
  }
}

TEST_F(Numbers, FixedPointKeepsEveryBitThatItPromises) {
  for (const int bits : {64, 128, 320, 384, 448, 832, 1024, 1664, 3328, 5600}) {
    const Decimal im = Decimal::from(FloatExp(between(-2, 2), 24 - bits));
    const OrbitStart start{{}, {}, digits("-1.9999", bits / 3), im, bits};
    for_each_iterator(start, [&](FixedPointIterator& fixed) { expect_every_bit(fixed, start); });
  }
}

// Digits that are all ones make the largest sums that a lane must hold.
TEST_F(Numbers, TheLongestIfmaNumbersDoNotOverflow) {
  const Decimal nearly_one = Decimal::parse("0." + std::string(64'000, '9'));
  const OrbitStart start{nearly_one, nearly_one, {}, Decimal::parse("-2"), 212'900};
  const std::unique_ptr<FixedPointIterator> fixed = make_ifma_iterator(start);
  if (!fixed) GTEST_SKIP() << "this processor has no AVX-512 IFMA";
  EXPECT_NEAR(fixed->step({}, start.fraction_bits).im.log10(), std::log10(4.0) - 64'000, 1e-6);
}

TEST_F(Numbers, DecimalKeepsItsSpellingAndRefusesOtherText) {
  const Decimal number = digits("-0.", 5000);
  EXPECT_EQ(number.text().size(), 5003);
  EXPECT_NEAR(Decimal::parse(" 1.00E-5000 ").approximate().log10(), -5000, 1e-9);
  for (const char* text : {"", "-", "1e", "1.2.3", "nan", "inf", "0x10", "1 2", "1e9999999999"}) {
    EXPECT_THROW(Decimal::parse(text), InputError) << text;
  }
}

TEST_F(Numbers, ZoomingKeepsThePointUnderTheCursor) {
  const Size size{1280, 720};
  View view{.rotation = 33, .reflected = true, .stretch = {40, 70}};
  for (int i = 0; i < 500; ++i) {
    const Point cursor{between(0, size.width), between(0, size.height)};
    const View next = zoomed(view, size, cursor, 1e3);
    const Point after =
        point_at(next, size, offset_of(view, size, cursor) - centre_offset(view, next));
    ASSERT_NEAR(after.x, cursor.x, 0.01);
    ASSERT_NEAR(after.y, cursor.y, 0.01);
    view = next;
  }
  EXPECT_NEAR(view.radius.approximate().log10(), -1500, 0.1);
}

}  // namespace
}  // namespace mscope

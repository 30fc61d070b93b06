#include "fractal/analysis/newton.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "fractal/analysis/exact_count.h"
#include "io/places/gallery.h"
#include "numbers/big_float.h"

namespace mscope {
namespace {

/// |z_n / z_n'| after `steps`, all in MPFR: to first order, the distance to a root of z_n.
FloatExp distance_to_nucleus(const Minibrot& minibrot, int64_t steps, mpfr_prec_t bits) {
  const BigFloat cx(minibrot.re, bits);
  const BigFloat cy(minibrot.im, bits);
  BigFloat x(bits), y(bits), dx(bits), dy(bits), next(bits);
  for (int64_t n = 0; n < steps; ++n) {
    mpfr_fmms(next.get(), x.get(), dx.get(), y.get(), dy.get(), MPFR_RNDN);
    mpfr_fmma(dy.get(), x.get(), dy.get(), y.get(), dx.get(), MPFR_RNDN);
    mpfr_mul_2ui(dy.get(), dy.get(), 1, MPFR_RNDN);
    mpfr_mul_2ui(dx.get(), next.get(), 1, MPFR_RNDN);
    mpfr_add_ui(dx.get(), dx.get(), 1, MPFR_RNDN);
    mpfr_fmms(next.get(), x.get(), x.get(), y.get(), y.get(), MPFR_RNDN);
    mpfr_fmma(y.get(), x.get(), y.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_add(y.get(), y.get(), cy.get(), MPFR_RNDN);
    mpfr_add(x.get(), next.get(), cx.get(), MPFR_RNDN);
  }
  return ComplexExp(x.approximate(), y.approximate()).abs() /
         ComplexExp(dx.approximate(), dy.approximate()).abs();
}

MinibrotSearch search_at(const char* re, const char* im, double near) {
  return {Decimal::parse(re), Decimal::parse(im), near, 16 * near};
}

TEST(Newton, FindsPeriodsThreeFourAndFiveToFiftyDigits) {
  struct Case {
    MinibrotSearch search;
    int64_t period;
    std::complex<double> nucleus;
  };
  const std::vector<Case> cases{
      {search_at("-1.76", "0.01", 0.02), 3, {-1.754877666246693, 0}},
      {search_at("-1.748", "0.006", 0.002), 3, {-1.754877666246693, 0}},  // Within its body.
      {search_at("-1.942", "0.001", 0.005), 4, {-1.940799806529485, 0}},
      {search_at("-0.16", "1.035", 0.01), 4, {-0.156520166833755, 1.032247108922832}},
      {search_at("-1.627", "-0.002", 0.005), 5, {-1.625413725123304, 0}},
      {search_at("-1.861", "0.001", 0.003), 5, {-1.860782522204855, 0}},
      {search_at("-1.9855", "0.0001", 0.001), 5, {-1.985424253054205, 0}},
      {search_at("0.36", "-0.64", 0.005), 5, {0.359259224758007, -0.642513737138542}}};
  for (const auto& [search, period, nucleus] : cases) {
    SCOPED_TRACE(search.re.text());
    const std::optional<Minibrot> found = find_minibrot(search);
    ASSERT_TRUE(found);
    EXPECT_EQ(found->period, period);
    EXPECT_NEAR(found->re.approximate().to_double(), nucleus.real(), 1e-14);
    EXPECT_NEAR(found->im.approximate().to_double(), nucleus.imag(), 1e-14);
    EXPECT_LT(distance_to_nucleus(*found, period, 512).log10(), -55);
  }
}

TEST(Newton, FindsAMinibrotBeyondThreeHundredDigits) {
  View view = find_location("4e533")->location.view;
  view.radius = Decimal::parse("1e-220");
  view = moved(view, ComplexExp(0.3, 0.2) * view.radius.approximate());
  const FloatExp radius = view.radius.approximate();
  const std::optional<Minibrot> found = find_minibrot({view.re, view.im, radius / 16.0, radius});
  ASSERT_TRUE(found);
  const double size = found->size.abs().log10();
  RecordProperty("period", static_cast<int>(found->period));
  RecordProperty("size_log10", static_cast<int>(size));
  EXPECT_LT(size, -300);
  EXPECT_LT(distance_to_nucleus(*found, found->period, 4096).log10(), size - 20);

  // It has the whole set's shape: the cardioid and the largest bulb, and nothing past the cusp.
  const View close = view_of(*found, view);
  const auto count_at = [&](double re, double im) {
    return exact_count(moved(close, found->size * ComplexExp(re, im)), {2, 2}, {1, 1},
                       20 * found->period);
  };
  EXPECT_EQ(count_at(-0.5, 0.3), -1);
  EXPECT_EQ(count_at(-1.1, 0), -1);
  EXPECT_GT(count_at(1, 0), found->period);
  EXPECT_GT(count_at(-1, 1), found->period);
}

// Folds hide many of the nuclei that an orbit points to.
TEST(Newton, FindsMinibrotsAmongFolds) {
  for (const char* name : {"quintic-ship", "ship-six-layers"}) {
    const View view = find_location(name)->location.view;
    const FloatExp radius = view.radius.approximate();
    for (const Point point : {Point{50, 50}, Point{30, 62}, Point{71, 44}, Point{55, 20}}) {
      const View at = moved(view, offset_of(view, {100, 100}, point));
      const std::optional<Minibrot> found =
          find_minibrot({at.re, at.im, radius / 16.0, radius, 100'000, view.formula, view.stretch});
      EXPECT_TRUE(found) << name << " at " << point.x << "," << point.y;
      if (found) {
        EXPECT_EQ(exact_count(view_of(*found, view), {2, 2}, {1, 1}, 20 * found->period), -1);
      }
    }
  }
}

TEST(Newton, PassesOverBulbsAndEmptySpace) {
  EXPECT_FALSE(find_minibrot(search_at("-1.01", "0.01", 0.002)));
  EXPECT_FALSE(find_minibrot(search_at("0", "0", 0.001)));
  EXPECT_FALSE(find_minibrot(search_at("3", "3", 0.01)));
}

TEST(Newton, ReportsProgressAndStopsWhenAsked) {
  std::stop_source stop;
  const Progress cancel = [&](std::string_view, double) { stop.request_stop(); };
  EXPECT_THROW(find_minibrot(search_at("-1.76", "0.01", 0.02), cancel, stop.get_token()),
               Cancelled);
}

}  // namespace
}  // namespace mscope

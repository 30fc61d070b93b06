// Orbits that are computed with fewer bits, shared among threads, compressed or cached, against
// MPFR.
#include "fractal/orbit/orbit.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "base/error.h"
#include "base/system.h"
#include "numbers/big_float.h"
#include "tests/fractal/iterators.h"

namespace mscope {
namespace {

/// A decimal that begins with `start`, and has that many seeded digits after it.
Decimal seeded_decimal(std::string start, int digits, unsigned seed) {
  std::mt19937 random(seed);
  while (digits-- > 0) start += static_cast<char>('0' + random() % 10);
  return Decimal::parse(start);
}

/// Compares each value with MPFR's, for as long as dz/dc leaves the start's bits any meaning.
/// Returns how many it compared.
int64_t expect_exact(const Orbit& orbit, const OrbitStart& start, double tolerance) {
  const int64_t bits = start.fraction_bits + 64;
  const BigFloat cx(start.c_re, bits);
  const BigFloat cy(start.c_im, bits);
  BigFloat x(bits), y(bits), next(bits);
  std::vector<std::complex<double>> values(orbit.steps() + 1);
  orbit.values().read(0, values);
  ComplexExp derivative;
  for (int64_t n = 0; n <= orbit.steps(); ++n) {
    if (derivative.exponent > start.fraction_bits - 90) return n;
    const ComplexExp z(x.approximate(), y.approximate());
    const double error = std::abs(values[n] - z.to_double());
    if (error > tolerance * z.abs().to_double()) {
      ADD_FAILURE() << "an error of " << error << " at step " << n << " with " << bits << " bits";
      return n;
    }
    derivative = z * derivative * FloatExp(2) + ComplexExp(1.0, 0.0);
    mpfr_fmms(next.get(), x.get(), x.get(), y.get(), y.get(), MPFR_RNDN);
    mpfr_mul_2ui(y.get(), y.get(), 1, MPFR_RNDN);
    mpfr_fma(y.get(), x.get(), y.get(), cy.get(), MPFR_RNDN);
    mpfr_add(x.get(), next.get(), cx.get(), MPFR_RNDN);
  }
  return orbit.steps() + 1;
}

Orbit orbit_of(const OrbitStart& start, int64_t steps) {
  Orbit orbit(start, Orbit::Varying::c, 64);
  orbit.extend({steps}, {}, {});
  return orbit;
}

// Near the tip, a chaotic orbit uses up a bit at each step, so the precision falls all the way.
TEST(Orbit, IsRightWhileItDropsBits) {
  for (const int bits : {192, 448, 1024, 5000, int{least_long_bits}}) {
    const OrbitStart start{{},
                           {},
                           seeded_decimal("-1.999", bits / 3, bits),
                           Decimal::from(FloatExp(1.3, -bits)),
                           bits};
    EXPECT_GT(expect_exact(orbit_of(start, 2 * int64_t{bits}), start, 0x1p-50), bits - 120);
  }
}

// Beside the neck, z^2 + c escapes after several full batches, unless it is given up within one.
TEST(Orbit, IsTheSameWhenItsStepsRunAhead) {
  for (const char* formula : {"mandelbrot", "mandelbrot^3, celtic"}) {
    OrbitStart start{
        {}, {}, Decimal::parse("-0.75"), Decimal::parse("4e-6"), 192, Formula::parse(formula)};
    for (const int64_t steps : {1'000'000, 400'001}) {
      start.threads = 1;
      const Orbit alone = orbit_of(start, steps);
      start.threads = 2;
      const Orbit ahead = orbit_of(start, steps);
      ASSERT_EQ(ahead.steps(), alone.steps());
      EXPECT_EQ(ahead.end(), alone.end());
      EXPECT_EQ(ahead.values().back(), alone.values().back());
      EXPECT_GT(alone.steps(), start.formula.is_quadratic() ? 400'000 : 1);
    }
  }
}

// The last digits of a start near 0 reach the leading digits only through every part of a product.
TEST(FixedPoint, KeepsTheLastDigitsOfLongProducts) {
  constexpr int bits = 60'000;
  const Decimal x = seeded_decimal("0.7", bits / 4, 1);
  const Decimal y = seeded_decimal("-0.4", bits / 4, 2);
  BigFloat re(x, bits + 64), im(y, bits + 64), square(bits + 64);
  mpfr_fmms(square.get(), im.get(), im.get(), re.get(), re.get(), MPFR_RNDN);
  mpfr_add(square.get(), square.get(), BigFloat(FloatExp(1.25, 80 - bits), 53).get(), MPFR_RNDN);
  const OrbitStart start{x, y, square.to_decimal(bits / 3), {}, bits, {}, 0, 3};
  for_each_iterator(start, [&](FixedPointIterator& iterator) {
    EXPECT_NEAR((iterator.step({}, bits).re * FloatExp(1, bits - 80)).to_double(), 1.25, 1e-14);
  });
}

/// Every value of the next steps, as one list.
std::vector<FloatExp> values_of(FixedPointIterator& iterator, const OrbitStart& start, int steps) {
  std::vector<FloatExp> all;
  while (steps-- > 0) {
    std::vector<PartsExp> values(start.formula.values_per_step());
    values.front() = iterator.step(std::span(values).subspan(1), start.fraction_bits);
    for (const PartsExp& value : values) all.insert(all.end(), {value.re, value.im});
  }
  return all;
}

OrbitStart start_with_every_operation(int bits) {
  return {seeded_decimal("0.3", 150, 2),
          seeded_decimal("-0.5", 150, 3),
          seeded_decimal("-0.1", 150, bits),
          seeded_decimal("0.1", 150, 1),
          bits,
          Formula::parse("absx negy store sqr rot{-33} mul absy add, negx sqr add, "
                         "negy store absy sqr negx absy mul negx absx negy add, absy add, add")};
}

// Machines that share a film must compute the same orbit.
TEST(FixedPoint, IteratorsGiveTheSameDoublesForEveryOperation) {
  for (const int bits : {160, 230, 300, 360, 420, 480, 2000, 6000}) {
    const OrbitStart start = start_with_every_operation(bits);
    const std::vector<FloatExp> expected = values_of(*make_gmp_iterator(start), start, 100);
    for_each_iterator(start, [&](FixedPointIterator& iterator) {
      // The short iterator rounds twice, but alike on every processor.
      const auto owner = make_short_iterator(start);
      const FixedPointIterator* const short_one = owner.get();
      const bool is_short = short_one != nullptr && typeid(iterator) == typeid(*short_one);
      const std::vector<FloatExp> found = values_of(iterator, start, 100);
      for (size_t i = 0; i < found.size(); ++i)
        ASSERT_LT((found[i] - expected[i]).exponent, is_short ? -49 : -bits) << bits << " " << i;
    });
  }
}

// The sums of a column are largest when every digit is nearly half of the base.
TEST(FixedPoint, DigitsInDoublesDoNotOverflow) {
  for (const auto& [bits, digit_bits] :
       {std::pair(5440, 23), std::pair(int{least_long_bits} - 1, 22)}) {
    BigFloat x(bits + 64), c(bits + 64);
    mpfr_set_si_2exp(x.get(), (1 << (digit_bits - 1)) - 1, 0, MPFR_RNDN);
    mpfr_div_ui(x.get(), x.get(), (1 << digit_bits) - 1, MPFR_RNDN);
    mpfr_sqr(c.get(), x.get(), MPFR_RNDN);
    mpfr_mul_si(c.get(), c.get(), -2, MPFR_RNDN);
    mpfr_add(c.get(), c.get(), BigFloat(FloatExp(1.25, 60 - bits), 53).get(), MPFR_RNDN);
    const Decimal part = x.to_decimal(bits / 3);
    const int exact_bits = bits;
    for_each_iterator(
        {part, part, {}, c.to_decimal(bits / 3), bits}, [&](FixedPointIterator& fixed) {
          EXPECT_NEAR((fixed.step({}, exact_bits).im * FloatExp(1, exact_bits - 60)).to_double(),
                      1.25, 1e-14);
        });
  }
}

/// The cache's key includes an orbit's settled bits, so no earlier run has left an orbit with
/// these.
int64_t unused_settled_bits() { return 64 + std::random_device()(); }

void expect_to_resume(const OrbitStart& start) {
  const int64_t settled_bits = unused_settled_bits();
  Orbit whole(start, Orbit::Varying::c, settled_bits);
  whole.extend({3000}, {}, {});
  int64_t saved = 0;
  for (const int64_t steps : {301, 2500, 3000}) {
    Orbit part(start, Orbit::Varying::c, settled_bits);
    part.load();
    ASSERT_EQ(part.steps(), std::exchange(saved, steps));
    part.extend({steps}, {}, {});
    ASSERT_EQ(part.values().back(), whole.values()[part.values().size() - 1])
        << start.fraction_bits << " bits, at step " << steps;
    const Orbit::Period nearest = part.nearest_periods().back();
    ASSERT_EQ(nearest.steps, whole.steps_for({steps, nearest.distance_exponent + 1}));
    part.save();
  }
}

// These orbits are chaotic, so any bit that was lost soon shows.
TEST(Orbit, GoesOnFromTheDiskAsIfItHadNeverStopped) {
  for (const char* formula : {"mandelbrot", "burning-ship, mandelbrot, celtic"}) {
    const auto start = [&](int bits, int threads) {
      return OrbitStart{{}, {},     Decimal::parse("-1.91"), {}, bits, Formula::parse(formula),
                        0,  threads};
    };
    expect_to_resume(start(320, 1));
    expect_to_resume(start(320, 2));
    expect_to_resume(start(least_long_bits, 1));
    for_each_instruction_set([&] { expect_to_resume(start(1000, 1)); });
  }
}

TEST(Orbit, ShowsItsRateAndIsKeptWhenItIsCancelled) {
  const OrbitStart start{{}, {}, Decimal::parse("-1.91"), {}, 100'000};
  const int64_t settled_bits = unused_settled_bits();
  Orbit orbit(start, Orbit::Varying::c, settled_bits);
  orbit.load();
  std::stop_source source;
  int reports = 0;
  int64_t steps_at_stop = 0;
  // Reports come after every 50 ms of steps, whatever their speed.
  const Progress progress = [&](std::string_view text, double /*done*/) {
    EXPECT_TRUE(text.ends_with(" a second on one thread")) << text;
    if (++reports == 10) source.request_stop();
    steps_at_stop = orbit.steps();
  };
  EXPECT_THROW(orbit.extend({Orbit::max_steps}, progress, source.get_token()), Cancelled);
  EXPECT_LE(orbit.steps(), steps_at_stop + 2);
  Orbit resumed(start, Orbit::Varying::c, settled_bits);
  resumed.load();
  EXPECT_EQ(resumed.steps(), orbit.steps());
}

// A program that is killed has no chance to save, as this orbit has none when its progress throws.
TEST(Orbit, IsKeptNowAndThenWhileItGrows) {
  const OrbitStart start{{}, {}, Decimal::parse("-1.91"), {}, 9000};
  const int64_t settled_bits = unused_settled_bits();
  Orbit orbit(start, Orbit::Varying::c, settled_bits);
  orbit.load();
  const Progress kill_once_saved = [&](std::string_view /*text*/, double /*done*/) {
    Orbit resumed(start, Orbit::Varying::c, settled_bits);
    resumed.load();
    if (resumed.steps() == 0) return;
    resumed.extend({orbit.steps()}, {}, {});
    EXPECT_EQ(resumed.values().back(), orbit.values().back());
    throw std::domain_error("killed");
  };
  EXPECT_THROW(orbit.extend({Orbit::max_steps}, kill_once_saved, {}), std::domain_error);
}

/// Just outside the neck of the set, where the orbit takes three million steps to escape.
OrbitStart long_start(unsigned seed) {
  return {{},
          {},
          seeded_decimal("-0.75000000000000", 20, seed),
          seeded_decimal("0.0000010", 20, seed),
          192};
}

TEST(Orbit, IsRightWhereItIsCompressed) {
  const OrbitStart start = long_start(1);
  const Orbit orbit = orbit_of(start, 10'000'000);
  EXPECT_GT(expect_exact(orbit, start, 2 * OrbitValues::tolerance), 2 * OrbitValues::uncompressed);
  ByteWriter saved;
  orbit.values().save(saved);
  EXPECT_LT(saved.bytes.size(), 1.2 * OrbitValues::uncompressed * sizeof(OrbitValues::Value));

  // A read may begin anywhere, and cross from one chunk to the next.
  std::vector<OrbitValues::Value> all(orbit.steps() + 1);
  orbit.values().read(0, all);
  std::mt19937 random(1);
  for (int n = 0; n < 1000; ++n) {
    std::vector<OrbitValues::Value> some(random() % 3000);
    const size_t first = random() % (all.size() - some.size());
    orbit.values().read(first, some);
    ASSERT_TRUE(std::ranges::equal(some, std::span(all).subspan(first, some.size()))) << first;
  }
}

TEST(Orbit, ComesBackFromTheDiskUnlessItsFileIsDamaged) {
  const OrbitStart start = long_start(2);
  const auto loaded = [&](const OrbitStart& wanted) {
    Orbit orbit(wanted, Orbit::Varying::c, 64);
    orbit.load();
    return orbit;
  };
  orbit_of(start, 1'500'000).save();
  Orbit orbit = loaded(start);
  ASSERT_EQ(orbit.steps(), 1'500'000);
  EXPECT_EQ(expect_exact(orbit, start, 2 * OrbitValues::tolerance), 1'500'001);
  orbit.extend({1'600'000}, {}, {});
  EXPECT_EQ(orbit.values().back(), orbit_of(start, 1'600'000).values().back());
  EXPECT_EQ(loaded(long_start(3)).steps(), 0);

  const auto by_time = [](const auto& file) { return file.last_write_time(); };
  const std::filesystem::path file = std::ranges::max(
      std::vector(std::filesystem::directory_iterator(cache_folder() / "orbits"), {}), {}, by_time);
  std::fstream(file, std::ios::in | std::ios::out | std::ios::binary).seekp(9000) << "damage";
  EXPECT_EQ(loaded(start).steps(), 0);
  std::filesystem::resize_file(file, 5);
  EXPECT_EQ(loaded(start).steps(), 0);
  std::filesystem::remove(file);
}

}  // namespace
}  // namespace mscope

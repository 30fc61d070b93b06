// Other formulas' counts against plain iteration in MPFR. An OpenCL device compiles its kernels for
// each formula, which takes seconds, so most formulas run only on the native engine.
#include <fmt/format.h>

#include <cstdlib>

#include "fractal/analysis/point_orbit.h"
#include "tests/engine/diver.h"

namespace mscope {
namespace {

size_t check_dive(unsigned seed, const Formula& formula, Engines which) {
  size_t checked = 0;
  Diver diver(seed, formula);
  for (int stop = 0; stop < 7 && diver.go_deeper(); ++stop) {
    // Some formulas draw nearly pure noise, where the few samples that look stable do so by chance.
    checked += expect_right_everywhere(diver.view(), 30, which, 8);
  }
  return checked;
}

// MANDELSCOPE_DIVES=300 makes a longer search.
TEST(Formulas, AreRightOnRandomDives) {
  const char* wanted = std::getenv("MANDELSCOPE_DIVES");
  const unsigned dives = wanted != nullptr ? std::stoul(wanted) : 16;
  size_t checked = 0;
  unsigned on_opencl = 0;
  for (unsigned seed = 0; seed < dives; ++seed) {
    // OpenCL gets the formulas whose dives have pixels to check, but only a few of them.
    const size_t stable = check_dive(seed, random_formula(seed), Engines::native);
    if (stable > 60 && on_opencl <= seed / 8) {
      ++on_opencl;
      check_dive(seed, random_formula(seed), Engines::native_and_gpu);
    }
    checked += stable;
  }
  EXPECT_GT(checked, 60 * dives);
  EXPECT_GE(on_opencl, dives / 8);
}

/// A view of a minibrot, found from a point near the tip of a formula's set.
View minibrot_near_tip(const std::string& formula, const char* re, const char* im,
                       FloatExp distance) {
  const View view = with_formula(formula, {});
  const Minibrot minibrot = find_minibrot({Decimal::parse(re), Decimal::parse(im), distance,
                                           distance * 100.0, 100'000, view.formula})
                                .value();
  View close = view_of(minibrot, view);
  close.iterations = 12 * minibrot.period;
  return close;
}

TEST(Formulas, AreRightWithEveryMethodAndOperation) {
  const View whole = with_formula(every_operation, view_at("-0.3", "0", "1.5", 300));
  EXPECT_GT(expect_right_everywhere(whole, 40), 20);
  EXPECT_GT(expect_right_everywhere(julia_view("-0.6", "-1.1", whole), 40), 20);
  for (const double radius : {1e-18, 1e-280}) {
    const View view = on_the_edge(whole.formula, radius);
    EXPECT_GT(expect_right_everywhere(view, 40), 20) << describe(view);
  }
}

// The reference lies on a fold at every step, or within a pixel's width of one.
TEST(Formulas, AreRightOnTheShipsNeedle) {
  for (const View& view :
       {view_at("-1.9", "0", "1e-20", 500), view_at("-1.9", "3e-61", "1e-60", 1000),
        view_at("-1.9", "-4e-2431", "1e-2430", 12'000)}) {
    const View ship = with_formula("burning-ship", view);
    EXPECT_GT(expect_right_everywhere(ship, 10, Engines::native), 5) << describe(ship);
  }
}

// Pixels cross the fold within leaves, in plain steps, while they are still far below 2^-30.
TEST(Formulas, AreRightBesideAFold) {
  const View view = view_at("-1.96673975732780448065959973440508275726065725051",
                            "-1.21141144234490008761787374367118934e-12", "1e-22", 3000);
  EXPECT_GT(expect_right_everywhere(with_formula("perpendicular-burning-ship", view), 600,
                                    Engines::native),
            20);
}

TEST(Formulas, AreRightForEveryNameAtLowAndHighPowers) {
  for (const Family& family : families()) {
    for (const int power : {2, 3, 16}) {
      const View view =
          with_formula(fmt::format("{}^{}", family.name, power), view_at("-0.2", "0", "1.4", 200));
      EXPECT_GT(expect_right_everywhere(view, 60, Engines::native), 40) << describe(view);
    }
  }
}

TEST(Formulas, AreRightWithEveryInstructionSet) {
  for (const double radius : {0.1, 1e-18, 1e-280})
    expect_right_with_every_instruction_set(on_the_edge(Formula::parse(every_operation), radius));
}

// The view's narrow side is half a millionth of its wide side, which is most of a float's bits.
TEST(Formulas, AreRightInFloatsUnderAStrongStretch) {
  View view = with_formula(
      "negx negy store sqr sqr mul add, store sqr mul negx negy add, absx absy sqr sqr sqr sqr "
      "absx add",
      view_at("0.8017547361954675923115613965815654", "-0.324088470704291291133418928765237",
              "1.793e-21", 20'000));
  view.stretch = {742.6999260337506, 57.48582261761294};
  EXPECT_GT(expect_right_everywhere(view, 60, Engines::native), 30);
}

// For 56 phases the orbit settles on a fixed point. The last eight then throw it out.
TEST(Formulas, ARestWithinOneCycleOfPhasesIsNotTheInside) {
  std::string text = "sqr add";
  for (int phase = 1; phase < Formula::max_phases; ++phase)
    text += phase < 56 ? ",sqr add" : ",add";
  for (const char* radius : {"0.01", "1e-20"}) {
    const View view = with_formula(text, view_at("0.1", "0.1", radius, 1000));
    EXPECT_GT(exact_count(view, {2, 2}, {1, 1}, 1000), 64);
    EXPECT_GT(expect_right_everywhere(view, 100, Engines::native), 50);
  }
}

// Far from the set, count + fraction must fall steadily along a row, with no jump at a new count.
TEST(Formulas, SmoothCountsFollowTheDegree) {
  for (const char* formula : {"mandelbrot^3", "burning-ship^16", "mandelbrot, mandelbrot^5"}) {
    const View view = with_formula(formula, view_at("4.2", "0", "0.003", 100));
    const Size size{2000, 2};
    for (const bool doubles : {false, true}) {
      const EscapeData data = compute_all(*engines().front(), job_for(view, size, doubles), size);
      EXPECT_GT(data.counts.front(), data.counts[size.width - 1]) << formula;
      for (int x = 1; x < size.width; ++x) {
        const float fall = static_cast<float>(data.counts[x - 1] - data.counts[x]) +
                           data.fractions[x - 1] - data.fractions[x];
        ASSERT_NEAR(fall, 0.005, 0.012) << formula << " at " << x;
      }
    }
  }
}

TEST(Formulas, NewtonFindsAShipAndUnskewingAgreesWithIt) {
  View view =
      minibrot_near_tip("burning-ship", "-1.8325157500331565571129297746642756867725862730315",
                        "-0.001989658380824818559760936946359468296601003946", 1e-26);
  EXPECT_LT(view.radius.approximate().log10(), -30);
  EXPECT_GT(view.stretch.factor, 1.01);
  const Stretch found = view.stretch;
  const Size size{100, 100};
  const PointOrbit nucleus = follow_point(view, size, {50, 50}, *view.iterations);
  EXPECT_EQ(nucleus.period * 12, *view.iterations);
  // The whole ship lies within 2.1 of its nucleus, and the view's radius is 2.4.
  for (const Point edge : {Point{0, 50}, Point{100, 50}, Point{50, 0}, Point{50, 100}}) {
    const int64_t count = exact_count(view, size, edge, *view.iterations);
    EXPECT_GT(count, 0);
    EXPECT_EQ(follow_point(view, size, edge, *view.iterations).count, count);
  }
  view.stretch = {};
  const Stretch again = unskewed(view, *view.iterations).stretch;
  EXPECT_NEAR(again.factor, found.factor, 1e-3 * found.factor);
  EXPECT_NEAR(again.angle, found.angle, 0.01);
}

}  // namespace
}  // namespace mscope

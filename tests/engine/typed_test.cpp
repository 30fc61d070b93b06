#include <gmock/gmock.h>

#include "engine/opencl/program_source.h"
#include "engine/typed/interpreter.h"
#include "fractal/analysis/newton.h"
#include "io/places/gallery.h"
#include "render/renderer.h"
#include "tests/engine/typed_dives.h"

namespace mscope {
namespace {

constexpr const char* nova = "z - (z^3 - 1)/(3z^2) + c";
constexpr const char* magnet = "((z^2 + c - 1)/(2z + c - 2))^2";

View whole_view(const std::string& text, const std::optional<Julia>& julia = {}) {
  View view = whole_set(Formula::parse(text), julia);
  view.iterations = 150;
  return view;
}

View deep_view(const std::string& text, double log10_radius,
               const std::optional<Julia>& julia = {}) {
  return dive_into(whole_view(text, julia), FloatExp::exp2(log10_radius * std::log2(10.0))).value();
}

double lost_share(const Job& job) {
  std::vector<kernel::Sample> samples;
  for (int y = 0; y < sampled_size.height; ++y) {
    for (int x = 0; x < sampled_size.width; ++x) samples.push_back({x, y});
  }
  interpret(job, samples, {});
  return static_cast<double>(std::ranges::count(samples, count_pending, &kernel::Sample::counts)) /
         static_cast<double>(samples.size());
}

EscapeData traced(Engine& engine, const View& view, bool doubles, const Traces& traces,
                  Point shift = {}) {
  Job job = job_for(view, sampled_size, doubles).starting_at(shift.x, shift.y);
  job.traces = traces;
  return compute_all(engine, job, sampled_size);
}

TEST(Typed, EveryEngineAndInstructionSetCountsRight) {
  const View shallow = whole_view("z^2.5 + 0.2 tan(z) + 0.1 sqrt(prev) cosh(z) + c");
  EXPECT_GT(expect_right_everywhere(shallow, 60), 30);
  expect_right_with_every_instruction_set(shallow);
  const View deep = deep_view(nova, -45);
  EXPECT_GT(expect_right_everywhere(deep, 60, Engines::native_and_gpu), 30);
  expect_right_with_every_instruction_set(deep);
}

// MANDELSCOPE_DIVES sets the number of formulas, for a longer search.
TEST(Typed, RandomFormulasAreRightAtDepth) {
  const char* const wanted = std::getenv("MANDELSCOPE_DIVES");
  const unsigned formulas = wanted != nullptr ? std::stoi(wanted) : 24;
  size_t checked = 0;
  for (unsigned seed = 0; seed < formulas; ++seed) {
    const auto view = dive_into(whole_set(Formula::parse(RandomEntry(seed).text())),
                                FloatExp(1, -20 - static_cast<int>(seed * 37 % 160)),
                                seed % 2 == 0 ? Aim::detail : Aim::jumps);
    if (view)
      checked +=
          expect_right_everywhere(panned(*view, sampled_size, 3.3, -2.1), 24, Engines::native);
  }
  EXPECT_GT(checked, 14 * formulas);
}

TEST(Typed, DifferencesKeepTheirRangePastThatOfDoubles) {
  // c = i is the tip of a filament, and has detail at every depth.
  const View view = with_formula("z^2 + c + 0.1 - 0.1", view_at("0", "1", "1e-500", 2000));
  ASSERT_TRUE(view.formula.is_typed());
  EXPECT_GT(expect_right_everywhere(view, 20, Engines::native), 10);
  EXPECT_EQ(lost_share(job_for(view, sampled_size, false)), 0);
}

TEST(Typed, JuliaSetsAreRightAtDepth) {
  const Julia constant{Decimal::parse("0.31"), Decimal::parse("0.42")};
  for (const char* text : {"z^3 - z + c", "c sin(z) + z^2"})
    EXPECT_GT(expect_right_everywhere(deep_view(text, -50, constant), 30, Engines::native), 15);
}

// Rebasing keeps these in floats, however far from the nucleus the reference lies.
TEST(Typed, MinibrotsAreFoundAndLoseNoPrecision) {
  for (const char* text :
       {"z^3 - z + c", nova, magnet, "m { z = pixel : z = z*z + pixel, |z| < 4 }",
        "(z - 0.3)^4 + c", "z^6.5 + c"}) {
    SCOPED_TRACE(text);
    // Nova's first view is mostly smooth.
    const View start = text == std::string(nova)
                           ? with_formula(nova, view_at("-0.58", "0.16", "0.05", 400))
                           : whole_view(text);
    const View near = dive_into(start, 1e-12).value();
    const FloatExp radius = near.radius.approximate();
    const auto found = find_minibrot({near.re, near.im, radius / 16.0, radius, 5000, near.formula});
    ASSERT_TRUE(found.has_value());
    View view = view_of(*found, near);
    view.iterations = 20 * found->period;
    const EscapeData data =
        compute_all(*engines().front(), job_for(view, sampled_size, true), sampled_size);
    const auto inside = std::ranges::count_if(data.counts, [](int64_t count) { return count < 0; });
    EXPECT_TRUE(inside > 30 && inside < 800 && data.counts[sampled_size.area() / 2] < 0) << inside;

    view = panned(view, sampled_size, 17, 9);
    EXPECT_GT(expect_right_everywhere(view, 12, Engines::native), 3);
    // Floats lose some pixels near a critical point of a high order, and the processor redraws
    // them.
    EXPECT_LT(lost_share(job_for(view, sampled_size, false)),
              text == std::string("z^6.5 + c") ? 0.1 : 0.01);
  }
}

TEST(Typed, TheGallerysMinibrotsAreRight) {
  for (const char* name : {"cubic-sum-minibrot", "nova-minibrot", "magnet-minibrot"}) {
    View view = find_location(name)->location.view;
    EXPECT_LT(view.radius.approximate(), 1e-100);
    // The check of a pixel that is inside takes as long as the limit is high.
    view.iterations = *view.iterations / 5;
    EXPECT_GT(expect_right_everywhere(view, 30, Engines::native), 3);
  }
}

// The reference lies on one side of a branch, and half of the pixels on the other.
TEST(Typed, PixelsPastAJumpAreDrawnFromAReferenceAmongThem) {
  const View view = with_formula(jumping_formula, view_at("1e-41", "0", "1e-40", 600));
  EXPECT_GT(lost_share(job_for(view, sampled_size, true)), 0.4);
  EXPECT_GT(expect_right_everywhere(view, 60, Engines::native_and_gpu), 40);
}

TEST(Typed, ABranchCutIsCrossedAtDepth) {
  // The root is i above the cut and -i below it, and both are the tips of filaments.
  const View view = with_formula(
      "cut { z = 0, c = (sqrt(pixel - 1) + (pixel - 1)^1.5*pixel) : z = z*z + c, |z| < 100 }",
      view_at("0", "1e-31", "1e-30", 400));
  EXPECT_GT(expect_right_everywhere(view, 60, Engines::native), 40);
}

// The orbit settles on a point that lies on the bailout circle itself.
TEST(Typed, ATestThatIsDecidedByTheLastDigitsIsRight) {
  const View view = with_formula("s { z = 0 : z = 0.1*z + 0.9*pixel, |z| <= 1 }",
                                 view_at("1.000000000000000000000000000001", "0", "1e-29", 100));
  EXPECT_GT(expect_right_everywhere(view, 60, Engines::native), 50);
}

// The distance is 1 / (ln d times the slope of the smooth count), for a formula of degree d.
TEST(Typed, CountsAreSmoothAndDistancesFollowThem) {
  const std::vector<std::pair<View, double>> cases{{whole_view("z^3 - z + c"), 3},
                                                   {deep_view("z^3 - z + c", -40), 3},
                                                   {whole_view("conj(z)^2 + 0.3z + c"), 2},
                                                   {whole_view("z - (z^3 - 1)/(3z^2)"), 2}};
  constexpr double shift = 1.0 / 64;
  for (const auto& [view, degree] : cases) {
    SCOPED_TRACE(describe(view));
    Engine& engine = *engines().front();
    const EscapeData here = traced(engine, view, true, {.distance = true});
    const EscapeData right = traced(engine, view, true, {}, {shift, 0});
    int checked = 0, agreeing = 0;
    for (size_t i = 0; i < sampled_size.area(); ++i) {
      const double norm = std::norm(std::complex<double>(here.distances_x[i], here.distances_y[i]));
      if (here.counts[i] < 3 || norm < 0.1) continue;
      const double rise = (static_cast<double>(right.counts[i] - here.counts[i]) +
                           right.fractions[i] - here.fractions[i]) /
                          shift;
      ++checked;
      agreeing +=
          std::abs(rise * std::log(degree) + here.distances_x[i] / norm) < 0.25 / std::sqrt(norm)
              ? 1
              : 0;
    }
    EXPECT_GT(checked, 300);
    EXPECT_GT(agreeing, 0.9 * checked);
  }
}

TEST(Typed, RootsHaveAColourEachAndBulbsAPeriod) {
  const Traces all{.angle = true, .distance = true, .period = true, .pattern = Pattern::stripes};
  const View newton = whole_view("z - (z^3 - z)/(3z^2 - 1)");
  std::set<long> colours;
  const EscapeData roots = traced(*engines().front(), newton, true, all);
  for (size_t i = 0; i < sampled_size.area(); ++i) {
    if (roots.counts[i] >= 0) colours.insert(std::lround(roots.angles[i] * 20));
  }
  EXPECT_EQ(colours.size(), 3);

  // These are the bulbs of period 1 and 2 of the logistic map.
  for (const auto& engine : engines()) {
    for (const auto& [re, period] : {std::pair("2.1", 1), std::pair("3.23", 2)}) {
      const EscapeData bulb =
          traced(*engine, with_formula("c z (1 - z)", view_at(re, "0", "0.03", 500)), false, all);
      EXPECT_THAT(bulb.periods, testing::Each(period)) << describe(*engine, false);
    }
  }
}

TEST(Typed, OverflowEndsAPixelAndAnEndlessOneStopsAtTheLimit) {
  const std::vector<std::pair<const char*, int64_t>> cases{
      {"a { z = 0 : z = 1/z + pixel, 1 }", 1},
      {"a { z = 9 : z = exp(exp(z)) + pixel, 1 }", 1},
      {"a { z = pixel : z = z + 1, 1 }", count_at_limit}};
  for (const auto& [text, count] : cases) {
    for (const char* radius : {"1", "1e-50"}) {
      const View view = with_formula(text, view_at("0.3", "0.1", radius, 3000));
      for (const auto& engine : engines()) {
        // A driver takes seconds to compile a deep program.
        if (view.radius.approximate() < 1 && engine != engines().front()) continue;
        if (view.radius.approximate() < 1 && text == cases[1].first) continue;
        EXPECT_THAT(compute_all(*engine, job_for(view, {8, 4}, false), {8, 4}).counts,
                    testing::Each(count))
            << text << radius;
      }
    }
  }
}

TEST(Typed, FloatsAreLeftWhereTheyWouldBeWrong) {
  const auto arithmetic_of = [](const char* text) {
    ReferenceCache references;
    Renderer renderer(*engines().front(), {}, Precision::f32, references);
    renderer.prepare({whole_view(text), sampled_size, 150}, {}, {});
    return renderer.job().arithmetic;
  };
  EXPECT_FALSE(arithmetic_of(nova).doubles);
  EXPECT_TRUE(arithmetic_of("a { z = 0 : z = z*z + pixel, |z| < 1e200 }").doubles);
  EXPECT_TRUE(
      arithmetic_of("a { z = pixel : old = z, z = (z*z + 3)/4, |z - old| > 1e-26 && |z| < 99 }")
          .doubles);
}

TEST(Typed, NoTextOfTheUsersReachesAKernel) {
  const View view =
      whole_view("Marker1 { ; Marker2\n marker3 = 0.123456 : z = z*z + marker3*pixel, |z| < 4 }");
  const std::string source = program_source(variant_for(job_for(view, sampled_size, false)), {});
  EXPECT_THAT(source, testing::Not(testing::ContainsRegex("arker|123456")));
}

}  // namespace
}  // namespace mscope

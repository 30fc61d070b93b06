// The optional channels against orbits in MPFR. The expected derivatives are finite differences
// between such orbits, so they share nothing with the engines' chain rule.
#include <numbers>
#include <random>

#include "fractal/analysis/exact_count.h"
#include "fractal/analysis/newton.h"
#include "tests/engine/support.h"

namespace mscope {
namespace {

constexpr Size traced_size{48, 30};

using ExactOrbit = std::vector<std::complex<double>>;

/// Empty if the point does not escape.
ExactOrbit exact_orbit(const View& view, Point point) {
  ExactOrbit orbit;
  const auto keep = [&](ComplexExp z) { orbit.push_back(z.to_double()); };
  if (exact_count(view, traced_size, point, *view.iterations, keep) < 0) orbit.clear();
  return orbit;
}

struct TracedSample {
  size_t index;
  ExactOrbit orbit;
  std::complex<double> distance;
};

/// Seeded pixels that are at least an eighth of a pixel from the set.
std::vector<TracedSample> traced_samples(const View& view) {
  constexpr double nudge = 0x1p-20;
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::vector<TracedSample> samples;
  for (int tries = 0; tries < 200 && samples.size() < 20; ++tries) {
    const size_t index = random() % traced_size.area();
    const auto [row, column] = std::div(static_cast<int>(index), traced_size.width);
    const ExactOrbit orbit = exact_orbit(view, {column + 0.5, row + 0.5});
    const ExactOrbit right = exact_orbit(view, {column + 0.5 + nudge, row + 0.5});
    const ExactOrbit below = exact_orbit(view, {column + 0.5, row + 0.5 + nudge});
    if (orbit.empty() || right.size() != orbit.size() || below.size() != orbit.size()) continue;
    const auto height = [](const ExactOrbit& one) { return std::log(std::abs(one.back())); };
    const std::complex slope((height(right) - height(orbit)) / nudge,
                             (height(below) - height(orbit)) / nudge);
    const std::complex distance = height(orbit) / std::conj(slope);
    if (std::abs(distance) > 0.125) samples.push_back({index, orbit, distance});
  }
  return samples;
}

/// Each precision of each variant takes an OpenCL driver seconds to compile, so tests choose some.
enum class OpenCl { none, floats, both };

/// Calls `check` with the view's escape data from each engine, in each precision.
template <class Check>
void on_every_engine(const View& view, const Traces& traces, OpenCl opencl, const Check& check) {
  SCOPED_TRACE(describe(view));
  for (const bool doubles : {false, true}) {
    Job job = job_for(view, traced_size, doubles);
    job.traces = traces;
    for (const auto& engine : engines()) {
      // A CPU's traced kernels are those of a GPU.
      if (!engine->device().fp64 ||
          (engine != engines().front() && engine->device().type == DeviceType::cpu))
        continue;
      SCOPED_TRACE(describe(*engine, doubles));
      check(compute_all(*engine, job, traced_size), doubles);
      if (opencl == OpenCl::none || (opencl == OpenCl::floats && doubles)) break;
    }
  }
}

void expect_distances(const View& view, OpenCl opencl) {
  const std::vector<TracedSample> samples = traced_samples(view);
  EXPECT_GE(samples.size(), 10) << describe(view);
  const auto check = [&](const EscapeData& data, bool doubles) {
    for (const auto& [index, orbit, distance] : samples) {
      const std::complex<double> found(data.distances_x[index], data.distances_y[index]);
      EXPECT_LT(std::abs(found / distance - 1.0), doubles ? 0.001 : 0.01) << "pixel " << index;
      const double turns = std::arg(orbit.back()) / (2 * std::numbers::pi);
      EXPECT_NEAR(std::remainder(data.angles[index] - turns, 1), 0, doubles ? 0.002 : 0.02);
    }
  };
  on_every_engine(view, {.angle = true, .distance = true}, opencl, check);
}

View skewed(View view) {
  view.rotation = 25;
  view.stretch = {3, 40};
  return view;
}

View around_minibrot(const char* formula, const std::string& re, const char* im, FloatExp distance,
                     int periods, double widening = 1) {
  const View plain = with_formula(formula, {});
  const Minibrot minibrot = find_minibrot({Decimal::parse(re), Decimal::parse(im), distance,
                                           distance * 100.0, 100'000, plain.formula})
                                .value();
  View view = view_of(minibrot, plain);
  view.radius = Decimal::from(view.radius.approximate() * widening);
  view.iterations = periods * minibrot.period;
  return view;
}

View deep_minibrot(int periods) {
  return around_minibrot("mandelbrot", "1e-30", "1", 1e-31, periods);
}

TEST(Traces, GiveTheDistanceForTheMandelbrotSet) {
  View julia = view_at("0", "0", "1.2", 500);
  julia.julia = Julia{Decimal::parse("-0.8"), Decimal::parse("0.156")};
  View deep_julia = view_at("-2", "0", "1e-300", 2000);
  deep_julia.julia = Julia{Decimal::parse("-6"), {}};
  for (const View& view :
       {view_at("-0.75", "0", "1.25", 500), skewed(view_at("-0.7453", "0.1127", "6e-4", 2000)),
        julia, deep_julia, skewed(view_at("0", "1", "1e-18", 500)),
        view_at("0", "1", "1e-300", 2000), deep_minibrot(40)}) {
    expect_distances(view, OpenCl::both);
  }
}

TEST(Traces, GiveTheDistanceForTheBurningShip) {
  const char* ship = "burning-ship";
  for (const View& view :
       {with_formula(ship, skewed(view_at("-0.5", "-0.5", "1.5", 300))),
        with_formula(ship, view_at("-1.9", "3e-21", "1e-20", 500)),
        with_formula(ship,
                     view_at("-1.8325157500331565571129297746642756867725862730315",
                             "-0.001989658380824818559760936946359468296601003946", "1e-25", 5670)),
        around_minibrot(ship, "-1." + std::string(170, '9'), "0", FloatExp(1, -568), 12, 1e20)}) {
    expect_distances(view, OpenCl::floats);
  }
}

TEST(Traces, GiveTheDistanceForEveryOperation) {
  const Formula hybrid = Formula::parse(every_operation);
  for (const View& view :
       {with_formula("celtic^5, rot{30} store sqr mul add", view_at("0", "0", "1.2", 300)),
        on_the_edge(hybrid, 1e-18), on_the_edge(hybrid, 1e-280)}) {
    expect_distances(view, OpenCl::none);
  }
}

/// The pattern over the whole orbit, by its definition.
double exact_pattern(const ExactOrbit& orbit, const Traces& traces, double fraction) {
  double before = 0;
  double pattern = 0;
  for (const std::complex<double> z : std::span(orbit).subspan(1)) {
    const double gap = traces.pattern == Pattern::cross
                           ? 16 * std::min(std::abs(z.real()), std::abs(z.imag()))
                       : traces.pattern == Pattern::ring ? 16 * (std::abs(z) - 1)
                                                         : 4 * std::abs(z);
    before = pattern;
    pattern = traces.pattern == Pattern::stripes
                  ? 0.92 * pattern + 0.08 * std::sin(traces.stripes * std::arg(z))
                  : std::max(0.92 * pattern, 1 / (1 + gap * gap));
  }
  const double blend = std::lerp(before, pattern, fraction);
  return traces.pattern == Pattern::stripes ? 0.5 + 2 * blend / std::hypot(1, 4 * blend) : blend;
}

TEST(Traces, GivePatternsAcrossSkips) {
  for (const View& view : {view_at("-0.75", "0", "1.25", 500), view_at("0", "1", "1e-18", 500),
                           view_at("0", "1", "1e-300", 2000), deep_minibrot(40)}) {
    const std::vector<TracedSample> samples = traced_samples(view);
    for (const Pattern kind : {Pattern::stripes, Pattern::cross, Pattern::ring, Pattern::point}) {
      const Traces traces{.pattern = kind, .stripes = 5};
      on_every_engine(view, traces, OpenCl::floats, [&](const EscapeData& data, bool /*doubles*/) {
        for (const TracedSample& sample : samples) {
          EXPECT_NEAR(data.patterns[sample.index],
                      exact_pattern(sample.orbit, traces, data.fractions[sample.index]), 0.02)
              << pattern_names.at(static_cast<size_t>(kind));
        }
      });
    }
  }
}

TEST(Traces, GiveThePeriodOfEachComponent) {
  const Minibrot minibrot =
      find_minibrot({Decimal::parse("1e-30"), Decimal::parse("1"), 1e-31, 1e-29}).value();
  struct Component {
    std::complex<double> centre;
    int period;
  };
  for (const auto& [centre, period] :
       {Component{{-0.1, 0.2}, 1}, {{-1, 0.1}, 2}, {{-0.1226, 0.7449}, 3}, {{0.2823, 0.5301}, 4}}) {
    View shallow =
        moved(view_at("0", "0", "0.01", 20'000), ComplexExp(centre.real() + 0.005, centre.imag()));
    View deep =
        moved(view_of(minibrot, {}), minibrot.size * ComplexExp(centre.real(), centre.imag()));
    deep.radius = Decimal::from(minibrot.size.abs() * 0.01);
    deep.iterations = 2000 * minibrot.period;
    for (const auto& [view, expected] :
         {std::pair<View, int64_t>{shallow, period}, {deep, period * minibrot.period}}) {
      on_every_engine(view, {.period = true}, OpenCl::floats,
                      [wanted = expected](const EscapeData& data, bool /*doubles*/) {
                        EXPECT_EQ(std::ranges::count(data.periods, static_cast<float>(wanted)),
                                  traced_size.area())
                            << "period " << wanted << ", first " << data.periods.front();
                      });
    }
  }
}

}  // namespace
}  // namespace mscope

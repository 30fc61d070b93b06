// Every engine's counts against plain iteration in MPFR.
#include <cstdlib>

#include "engine/opencl/opencl_engine.h"
#include "fractal/analysis/exact_count.h"
#include "fractal/analysis/newton.h"
#include "fractal/orbit/reference.h"
#include "tests/engine/count_checks.h"
#include "tests/engine/diver.h"

namespace mscope {
namespace {

TEST(Counts, AreRightInHardJuliaSets) {
  const auto whole = [](int64_t limit) { return view_at("0", "0", "1.25", limit); };
  for (const View& view : {
           // Just outside a cusp or a neck, where every orbit crawls through one narrow gap.
           julia_view("0.25000001", "0", whole(40'000)),
           julia_view("0.250001", "0", whole(5000)),
           julia_view("-0.75", "0.0003", whole(15'000)),
           julia_view("-1.7499999", "0", view_at("0", "0", "0.2", 10'000)),
           julia_view("-0.125", "0.6496", whole(5000)),
           // Just inside, and exactly on the edge.
           julia_view("0.24999999", "0", whole(5000)),
           julia_view("0.25", "0", whole(5000)),
           // Disconnected Julia sets with a large |c|, zoomed in on a fixed point.
           julia_view("-20", "0", view_at("5", "0", "1e-50", 1000)),
           julia_view("-9900", "0", view_at("100", "0", "1e-300", 1000)),
           julia_view("-6", "0", view_at("-2", "0", "1e-30", 1000)),
       }) {
    EXPECT_GT(expect_right_everywhere(view, 60), 30) << describe(view);
  }
}

TEST(Counts, AreRightInHardPlaces) {
  for (const View& view : {
           view_at("-0.75", "0", "1.25", 1000),
           view_at("0", "0", "1000", 100),
           view_at("-0.75", "0", "1.25", 1),
           view_at("-0.75", "0.001", "1e-5", 5000),  // The neck, where orbits crawl.
           view_at("0.250001", "0", "1e-7", 5000),   // The cusp.
           view_at("0.250001", "0", "1e-20", 5000),
           view_at("-2", "0", "1e-14", 500),  // The tip, where the orbit stays at 2.
           view_at("-2", "0", "1e-320", 1000),
           view_at("-1.9", "0", "1e-60", 2000),  // The axis, whose own pixels never escape.
           view_at("0", "0", "1e-400", 1000),    // An orbit of zeros.
           view_at("-1", "0", "1e-30", 1000),
           view_at("3", "0", "1e-50", 100),
           view_at("0", "1", "1e-23", 500),
           view_at("0", "1", "1e-26", 500),
           view_at("0", "1", "1e-268", 2000),
           view_at("0", "1", "1e-272", 2000),
       }) {
    EXPECT_GT(expect_right_everywhere(view), 30) << describe(view);
  }
}

TEST(Counts, AreRightAtAnyDepth) {
  EXPECT_GT(expect_right_everywhere(view_at("3e-5001", "1", "1e-5000", 20'000), 2), 1);
}

// Beside the neck, pixels escape along the compressed part of the orbit, whose leaves are long.
TEST(Counts, AreRightFarAlongALongOrbit) {
  const View view = view_at("-0.75", "1.1e-6", "1e-11", 4'000'000);
  const Size size{1, 2};
  const int64_t count = exact_count(view, size, {0.5, 0.5}, *view.iterations);
  ASSERT_GT(count, 2'500'000);
  const Job job = make_job(view, size, *view.iterations, {true, Method::perturbed},
                           ReferenceCache().get({view, size, *view.iterations}));
  for (const auto& engine : engines()) {
    if (!engine->device().fp64) continue;
    EXPECT_EQ(compute_all(*engine, job, size).counts.front(), count) << describe(*engine, true);
  }
}

// Beside the neck, these pixels escape along the last third of the reference, or outlast it.
TEST(Counts, AreTheSameWhenTheOrbitIsSplitOverBuffers) {
  const auto device = std::ranges::find_if(opencl_devices(), &DeviceFacts::fp64);
  if (device == opencl_devices().end()) GTEST_SKIP() << "no OpenCL device with doubles";
  const View view = view_at("-0.75", "5e-7", "2e-7", 10'000'000);
  const Size size{1, 4};
  const Job job = make_job(view, size, *view.iterations, {true, Method::perturbed},
                           ReferenceCache().get({view, size, *view.iterations}));
  const auto counts_in_buffers_of = [&](double share) {
    ClSession session(*device);
    session.largest_buffer = static_cast<size_t>(
        share * static_cast<double>(job.reference->value_count() * sizeof(std::complex<double>)));
    OpenClEngine engine(session);
    return compute_all(engine, job, size).counts;
  };
  const std::vector<int64_t> whole = counts_in_buffers_of(2);
  EXPECT_GT(std::ranges::max(whole), job.reference->steps);
  EXPECT_EQ(counts_in_buffers_of(0.6), whole);
  EXPECT_EQ(counts_in_buffers_of(0.34), whole);
  EXPECT_THROW(counts_in_buffers_of(0.33), TooLargeForDevice);
}

TEST(Counts, AreRightFromAReferenceInsideADeepMinibrot) {
  const Minibrot minibrot =
      find_minibrot({Decimal::parse("1e-30"), Decimal::parse("1"), 1e-31, 1e-29}).value();
  View view = moved(view_of(minibrot, {}), minibrot.size * ComplexExp(-0.5, 0.35));
  view.radius = Decimal::from(minibrot.size.abs() * 0.3);
  view.iterations = 600 * minibrot.period;
  EXPECT_GT(expect_right_everywhere(view, 20), 10);
}

/// A wide view of a deep minibrot is covered in hairs far thinner than a pixel, so no count there
/// is stable. The number of whole periods is, except at the minibrot's edge.
void expect_right_periods(const View& view, int64_t period) {
  std::vector<CountSample> samples;
  for (int i = 5; i < static_cast<int>(sampled_size.area()); i += 41) {
    const auto [row, column] = std::div(i, sampled_size.width);
    samples.push_back(
        {static_cast<size_t>(i),
         exact_count(view, sampled_size, {column + 0.5, row + 0.5}, *view.iterations)});
  }
  for (const auto& engine : engines()) {
    for (const bool doubles : precisions_of(*engine)) {
      const EscapeData data =
          compute_all(*engine, job_for(view, sampled_size, doubles), sampled_size);
      const auto wrong = std::ranges::count_if(samples, [&](const CountSample& sample) {
        const int64_t count = data.counts[sample.index];
        return (count < 0) != (sample.count < 0) ||
               (count >= 0 && std::abs(count - sample.count) > period);
      });
      EXPECT_LE(wrong, doubles ? 0 : 2) << describe(view) << " on " << describe(*engine, doubles);
    }
  }
}

// The first minibrot is so shallow that its period is far from quadratic, and needs the bends.
TEST(Counts, AreRightWithReturnMaps) {
  const auto minibrot_near = [](const char* re, const char* im, double distance) {
    return find_minibrot({Decimal::parse(re), Decimal::parse(im), distance, distance * 100})
        .value();
  };
  // Each view is on a Misiurewicz point of its minibrot. The radius is in the minibrot's own units.
  const auto tip_of = [](const Minibrot& minibrot) {
    return moved(view_of(minibrot, {}),
                 minibrot.size * ComplexExp(-0.10109636384562, 0.95628651080914));
  };
  struct Place {
    Minibrot minibrot;
    View centre;
    double radius;
    bool bent, in_floats;
  };
  const Minibrot shallow = minibrot_near("-1.9415120963", "0.0066349874", 1e-7);
  const View bent_tip = view_at("-1.94151221082890905331616", "0.00663447863578290163835", "1", 1);
  const Minibrot deep = minibrot_near("1e-30", "1", 1e-31);
  const Minibrot deeper = minibrot_near("1e-200", "1", 1e-201);
  for (const auto& [minibrot, centre, radius, bent, in_floats] :
       {Place{shallow, bent_tip, 1e-9, true, false}, Place{deep, tip_of(deep), 1e-9, false, false},
        Place{deep, tip_of(deep), 1e-3, false, true},
        Place{deeper, tip_of(deeper), 0.7, false, true}}) {
    View view = centre;
    view.radius = Decimal::from(minibrot.size.abs() * radius);
    view.iterations = 120 * minibrot.period;
    const std::optional<ReturnMap> map = job_for(view, sampled_size, true).return_map;
    ASSERT_TRUE(map.has_value()) << describe(view);
    EXPECT_EQ(map.value_or(ReturnMap()).period, minibrot.period);
    EXPECT_EQ(map.value_or(ReturnMap()).is_bent(), bent);
    EXPECT_EQ(job_for(view, sampled_size, false).return_map.has_value(), in_floats);
    // Few counts are stable at the edge of a deep minibrot, so that takes more tries.
    if (!in_floats) {
      EXPECT_GT(expect_right_everywhere(view, bent ? 30 : 200), 15) << describe(view);
    }
    if (!bent) expect_right_periods(view, minibrot.period);
  }
}

// These views lie in the decorations around a minibrot, whose pixels would all leave its map
// together.
TEST(Counts, AreRightJustOutsideAMinibrot) {
  for (const View& view :
       {view_at("0.3365558238094964636776695622", "-0.063791973877828286574439086561", "4.948e-18",
                11'635),
        view_at("-1.7598171308048478136108", "-0.0125933107997498653837", "2e-14", 4036)}) {
    EXPECT_FALSE(job_for(view, sampled_size, true).return_map.has_value()) << describe(view);
    EXPECT_GT(expect_right_everywhere(view, 60), 5) << describe(view);
  }
}

// MANDELSCOPE_DIVES=100 makes a longer search.
TEST(Counts, AreRightOnRandomDives) {
  const char* wanted = std::getenv("MANDELSCOPE_DIVES");
  const unsigned dives = wanted != nullptr ? std::stoul(wanted) : 4;
  size_t checked = 0;
  for (unsigned seed = 0; seed < dives; ++seed) {
    Diver diver(seed);
    for (int stop = 0; stop < 6 && diver.go_deeper(); ++stop)
      checked += expect_right_everywhere(diver.view(), 40);
  }
  EXPECT_GT(checked, 40 * dives);
}

TEST(Counts, AreRightWithEveryInstructionSet) {
  for (const View& view : {view_at("-0.75", "0", "1.25", 500), view_at("0", "1", "1e-18", 500),
                           view_at("0", "1", "1e-300", 2000)}) {
    expect_right_with_every_instruction_set(view);
  }
}

// Inside the minibrot, a view that did not notice cycles would run for days.
TEST(Counts, NoticeTheInsideUnderAHugeLimit) {
  const Minibrot minibrot =
      find_minibrot({Decimal::parse("1e-30"), Decimal::parse("1"), 1e-31, 1e-29}).value();
  View deep = view_of(minibrot, {});
  deep.radius = Decimal::from(minibrot.size.abs() * 0.1);
  deep.iterations = int64_t{1} << 50;
  for (const View& view : {deep, view_at("-0.1226", "0.7449", "0.03", *deep.iterations),
                           julia_view("-1", "0", view_at("0", "0", "0.1", *deep.iterations))}) {
    for (const auto& engine : engines()) {
      for (const bool doubles : precisions_of(*engine)) {
        const EscapeData data =
            compute_all(*engine, job_for(view, sampled_size, doubles), sampled_size);
        EXPECT_EQ(std::ranges::count(data.counts, count_inside), sampled_size.area())
            << describe(*engine, doubles);
      }
    }
  }
}

}  // namespace
}  // namespace mscope

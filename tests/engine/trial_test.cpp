// The trial that a kernel must pass before it is trusted.
#include <gmock/gmock.h>

#include "engine/kernel_trial.h"
#include "engine/self_test.h"
#include "tests/engine/support.h"

namespace mscope {
namespace {

KernelTrial native_trial(
    const Job& job, const std::function<void(Job&)>& spoil_job = [](Job&) {},
    const std::function<void(EscapeData&)>& spoil_data = [](EscapeData&) {}) {
  return try_kernel(job, [&](Job small, Size size) {
    spoil_job(small);
    EscapeData data = compute_all(*engines().front(), small, size);
    spoil_data(data);
    return data;
  });
}

TEST(Trial, PassesSoundKernelsOfAnyFormula) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Method method =
        std::array{Method::direct, Method::perturbed, Method::extended}.at(seed % 3);
    const Job job{.arithmetic = {false, method},
                  .formula = random_formula(seed),
                  .traces = {.period = seed % 2 == 0}};
    const KernelTrial trial = native_trial(job);
    EXPECT_EQ(trial.fault, "") << job.formula.text();
    EXPECT_GT(trial.checked, 100) << job.formula.text();
  }
}

TEST(Trial, NoticesAPictureThatIsMirroredOrLacksItsDigits) {
  for (const char* formula : {"mandelbrot", "burning-ship^3"}) {
    const Job deep{.arithmetic = {false, Method::perturbed}, .formula = Formula::parse(formula)};
    EXPECT_NE(native_trial(deep, [](Job& job) { job.down = -job.down; }).fault, "");
    for (const Method method : {Method::direct, Method::perturbed}) {
      const Job paired{.arithmetic = {false, method, true}, .formula = deep.formula};
      EXPECT_EQ(native_trial(paired).fault, "");
      EXPECT_NE(native_trial(paired, [](Job& job) { job.arithmetic.paired = false; }).fault, "")
          << formula << ", " << name_of(method);
    }
  }
}

TEST(Trial, NoticesOneWrongCountOfTheMandelbrotSet) {
  const auto spoil = [](EscapeData& data) { data.counts.front() += 5; };
  EXPECT_THAT(native_trial({}, [](Job&) {}, spoil).fault, testing::HasSubstr("got 1 of"));
}

TEST(Trial, NoticesEachWrongTrace) {
  const Job job{.traces = {.period = true}};
  for (const auto& [channel, name] :
       {std::pair(&EscapeData::angles, "angle"), std::pair(&EscapeData::distances_y, "distance"),
        std::pair(&EscapeData::patterns, "pattern"), std::pair(&EscapeData::periods, "period")}) {
    const auto clear = [values = channel](EscapeData& data) {
      std::ranges::fill(data.*values, 0.0F);
    };
    EXPECT_THAT(native_trial(job, [](Job&) {}, clear).fault, testing::HasSubstr(name));
  }
}

TEST(SelfTest, PassesEveryDeviceInBothPrecisions) {
  for (const auto& engine : engines()) {
    const SelfTest test = run_self_test(engine->device());
    EXPECT_EQ(test.device.fp64_problem, "");
    EXPECT_EQ(test.device.f64_rate > 0, engine->device().fp64);
  }
}

}  // namespace
}  // namespace mscope

#pragma once

#include <hwy/targets.h>

#include "fractal/analysis/exact_count.h"
#include "tests/engine/support.h"

namespace mscope {

constexpr Size sampled_size{53, 31};

struct CountSample {
  size_t index;
  int64_t count;
};

inline std::vector<CountSample> stable_samples(const View& view, size_t tries) {
  std::vector<CountSample> samples;
  for (size_t n = 0; n < tries; ++n) {
    const int i = static_cast<int>((n * 617 + 5) % sampled_size.area());
    if (const auto count = stable_count(view, sampled_size, i % sampled_size.width,
                                        i / sampled_size.width, *view.iterations)) {
      samples.push_back({static_cast<size_t>(i), *count});
    }
  }
  return samples;
}

/// About one in 20,000 of the samples that look stable does so by chance. A closer look tells.
/// Doubles are excused only where a billionth of a pixel changes the exact count.
inline bool is_chaotic(const View& view, const CountSample& sample, bool doubles) {
  const double reach = doubles ? 1e-9 : 1.0 / 16;
  const auto [row, column] = std::div(static_cast<int>(sample.index), sampled_size.width);
  for (int turn = 0; turn < 12; ++turn) {
    const std::complex nudge = std::polar(reach / (1 + turn / 4.0), 2.4 * turn);
    const Point point{column + 0.5 + nudge.real(), row + 0.5 + nudge.imag()};
    if (!counts_agree(exact_count(view, sampled_size, point, *view.iterations), sample.count))
      return true;
  }
  return false;
}

inline void expect_counts(Engine& engine, const View& view, const Job& job,
                          const std::vector<CountSample>& samples) {
  const EscapeData data = compute_all(engine, job, sampled_size);
  EXPECT_EQ(std::ranges::count(data.counts, count_pending), 0);
  for (const CountSample& sample : samples) {
    const int64_t count = data.counts[sample.index];
    EXPECT_TRUE(counts_agree(count, sample.count) ||
                is_chaotic(view, sample, job.arithmetic.doubles))
        << count << " for " << sample.count << " at " << sample.index << " on "
        << describe(engine, job.arithmetic.doubles);
  }
}

/// An OpenCL device takes seconds to compile each formula, so some tests leave devices out.
enum class Engines { native, native_and_gpu, all };

/// Returns how many pixels it could check. It checks none if fewer than `least_stable` are stable.
inline size_t expect_right_everywhere(const View& view, size_t tries = 100,
                                      Engines which = Engines::all, size_t least_stable = 0) {
  SCOPED_TRACE(describe(view));
  const std::vector<CountSample> samples = stable_samples(view, tries);
  if (samples.size() < least_stable) return 0;
  const std::array jobs{job_for(view, sampled_size, false), job_for(view, sampled_size, true)};
  for (const auto& engine : engines()) {
    const bool wanted =
        engine == engines().front() || which == Engines::all ||
        (which == Engines::native_and_gpu && engine->device().type == DeviceType::gpu);
    if (!wanted) continue;
    for (const bool doubles : precisions_of(*engine))
      expect_counts(*engine, view, jobs[doubles ? 1 : 0], samples);
  }
  return samples.size();
}

inline void expect_right_with_every_instruction_set(const View& view) {
  const std::vector<CountSample> samples = stable_samples(view, 100);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target | HWY_STATIC_TARGET);
    for (const bool doubles : {false, true})
      expect_counts(*engines().front(), view, job_for(view, sampled_size, doubles), samples);
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace mscope

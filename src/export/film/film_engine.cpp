#include "export/film/film_engine.h"

#include "export/film/keyframes.h"
#include "render/handover.h"

namespace mscope {

namespace {

// The nanoseconds of one thread with AVX-512.
constexpr double exposed_pixel_ns = 10;
constexpr double texel_colouring_ns = 6;
/// The share of a typical keyframe that is iterated when the rest may be interpolated.
constexpr double iterated_share = 0.7;
/// What more threads do not shorten: the ends of loops, when most threads have run out of work.
constexpr double exposure_ms = 0.4;
constexpr double keyframe_ms = 1.2;

constexpr int sampled_keyframes = 5;

}  // namespace

void choose_engine(StillRenderer& renderer, VideoJob job, const Progress& progress,
                   const std::stop_token& stop) {
  Handover* const handover = renderer.handover();
  if (handover == nullptr) return;
  job.range = {};
  const Timeline timeline(job.film, job.format.size);
  KeyframePlan plan(job, timeline);
  const KeyframePlan::Totals totals = plan.totals();
  const auto sample = [&](int number) {
    const int frame = static_cast<int>((number + 0.5) / sampled_keyframes * timeline.frames());
    return plan.goal_of(plan.shots_of(frame).front().outer);
  };
  double milliseconds = handover->shared_ms(
      totals.exposures * static_cast<double>(job.format.size.area()) * exposed_pixel_ns +
      totals.texels * texel_colouring_ns);
  milliseconds += totals.exposures * exposure_ms + totals.keyframes * keyframe_ms;
  // Kept keyframes may need no orbit at all, so none is computed for a sample.
  const auto is_long = [&] {
    return milliseconds > handover->driver_start_ms() || !job.keyframes.empty();
  };
  for (int number = 0; number < sampled_keyframes && !is_long(); ++number) {
    const Goal goal = sample(number);
    milliseconds += renderer.native_ms(goal, progress, stop) * totals.texels /
                    static_cast<double>(goal.size.area()) / sampled_keyframes *
                    (goal.may_interpolate ? iterated_share : 1);
  }
  renderer.keep_one_engine(is_long() &&
                           handover->has_faster_gpu(sample(sampled_keyframes / 2), nullptr, stop));
}

}  // namespace mscope

#include "bench/frame_timer.h"

#include <fmt/format.h>

#include <span>

#include "engine/self_test.h"
#include "render/limit_search.h"

namespace mscope {

namespace {

constexpr size_t max_runs = 1000;

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - static_cast<double>(below));
}

double stopwatch(const auto& work) {
  const auto start = Clock::now();
  work();
  return milliseconds_since(start);
}

}  // namespace

FrameTimer::FrameTimer(const Choice& choice, GlContext* context, ReferenceCache& references)
    : helpers_(choice.helpers), references_(references) {
  if (context != nullptr) {
    presenter_ = Presenter::open(choice.device, choice.route, *context);
  } else {
    engine_ = make_engine(choice.device);
  }
}

void FrameTimer::prepare(const Workload& workload, const std::stop_token& stop) {
  if (precision_ != workload.precision || workload.fresh_orbit != fresh_references_.has_value())
    renderer_.reset();
  precision_ = workload.precision;
  fresh_references_.reset();
  if (workload.fresh_orbit) fresh_references_.emplace();
  if (!renderer_) {
    renderer_.emplace(engine(), helpers_, precision_,
                      fresh_references_ ? *fresh_references_ : references_);
  }
  renderer_->prepare(workload.request, {}, stop, workload.traces);
}

void FrameTimer::compute(const Workload& workload, int step, const std::stop_token& stop) {
  const Size size = workload.request.size;
  engine().resize({divide_up(size.width, step), divide_up(size.height, step)});
  renderer_->compute({Rect::whole(engine().size())}, Layer::picture, stop,
                     [&](const Job& job) { return workload.apply(job, step); });
}

double FrameTimer::estimate_ms(const Workload& workload, const std::stop_token& stop) {
  int step = 2 * survey_step(workload.request.size);
  prepare(workload, stop);
  compute(workload, step, stop);  // The first launch may compile.
  // A small picture leaves most of a GPU idle, so the picture grows until it takes 30 ms.
  for (;; step /= 2) {
    const auto start = Clock::now();
    compute(workload, step, stop);
    const double milliseconds = milliseconds_since(start);
    if (milliseconds > 30 || step == 1) return milliseconds * step * step;
  }
}

FrameTimer::FrameTime FrameTimer::draw(const Workload& workload, const std::stop_token& stop) {
  texture_.reset();
  engine().resize(workload.request.size);
  engine().take_kernel_time();
  FrameTime time;
  FrameParts& parts = time.parts;
  KernelTime iterating;
  time.whole_ms = stopwatch([&] {
    parts.handover_ms = stopwatch([&] {
      if (presenter_) presenter_->prepare();
    });
    const double preparing_ms = stopwatch([&] { prepare(workload, stop); });
    const bool made_orbit = workload.fresh_orbit && renderer_->job().reference;
    (made_orbit ? parts.orbit_ms : parts.iteration_ms) = preparing_ms;
    parts.iteration_ms += stopwatch([&] { compute(workload, 1, stop); });
    parts.colouring_ms = stopwatch([&] {
      engine().read(Rect::whole(engine().size()), survey_step(engine().size()), survey_);
      shading_ = Shading::of(workload.colouring, fit_to(survey_), max_iterations, engine().size());
    });
    iterating = engine().take_kernel_time();
    parts.handover_ms += stopwatch([&] {
      if (presenter_) {
        texture_ = presenter_->present(shading_);
      } else {
        engine().paint(shading_, [](int, int, const uint32_t*) {});
      }
    });
  });
  // A route paints in the middle of its hand-over, and the engine has timed that.
  time.painting = engine().take_kernel_time();
  parts.colouring_ms += time.painting.wall_ms;
  parts.handover_ms -= time.painting.wall_ms;
  time.kernel = {iterating.wall_ms + time.painting.wall_ms,
                 iterating.event_ms + time.painting.event_ms};
  return time;
}

void FrameTimer::measure(const Workload& workload, double budget_ms, BenchRow& row,
                         const std::stop_token& stop) {
  // The first frames are not timed, since clock speeds and launch sizes are still adapting.
  const auto warming = Clock::now();
  do {
    draw(workload, stop);
  } while (milliseconds_since(warming) < budget_ms / 5);

  std::vector<FrameTime> times;
  const auto start = Clock::now();
  while (times.size() < max_runs &&
         milliseconds_since(start) < budget_ms * (times.size() < 3 ? 4 : 1)) {
    times.push_back(draw(workload, stop));
  }
  const auto at = [&](double share, auto field) {
    std::vector<double> values(times.size());
    std::ranges::transform(times, values.begin(), field);
    return quantile(values, share);
  };
  row.runs = static_cast<int>(times.size());
  const auto less_orbit = [](const FrameTime& time) { return time.whole_ms - time.parts.orbit_ms; };
  const double whole_ms = at(0.5, &FrameTime::whole_ms);
  row.frame_ms = at(0.5, less_orbit);
  row.p99_ms = at(0.99, less_orbit);
  row.spread = (at(0.75, &FrameTime::whole_ms) - at(0.25, &FrameTime::whole_ms)) / whole_ms;
  row.handover_ms = at(0.5, [](const FrameTime& time) { return time.parts.handover_ms; });

  // The parts' own medians would come from different frames, so they are the means of the frames
  // around the median one.
  std::ranges::sort(times, {}, &FrameTime::whole_ms);
  size_t first = (times.size() - 1) / 2;
  const auto is_typical = [&](size_t i) {
    return std::abs(times[i].whole_ms - whole_ms) < 0.05 * whole_ms;
  };
  while (first > 0 && is_typical(first - 1) && is_typical(times.size() - first)) --first;
  const std::span typical = std::span(times).subspan(first, times.size() - 2 * first);
  row.parts = {};
  for (const auto part : {&FrameParts::orbit_ms, &FrameParts::iteration_ms,
                          &FrameParts::colouring_ms, &FrameParts::handover_ms}) {
    for (const FrameTime& time : typical)
      row.parts.*part += time.parts.*part / static_cast<double>(typical.size());
  }
  const Arithmetic arithmetic = renderer_->job().arithmetic;
  row.perturbed = arithmetic.needs_reference();
  row.paired = arithmetic.paired;
  if (workload.fresh_orbit) {
    row.reference_ms = row.parts.orbit_ms;
    row.with_reference_ms = whole_ms;
  } else {
    row.parts.orbit_ms = row.reference_ms;
    row.with_reference_ms = whole_ms + row.reference_ms;
  }

  row.wall_ms = at(0.5, [](const FrameTime& time) { return time.kernel.wall_ms; });
  row.event_ms = at(0.5, [](const FrameTime& time) { return time.kernel.event_ms; });

  std::string clocks = clock_disagreement({row.wall_ms, row.event_ms});
  if (clocks.empty()) clocks = engine().device().clock_problem;
  if (!clocks.empty()) row.warnings.push_back(clocks);
  const auto clock = clocks.empty() ? &KernelTime::event_ms : &KernelTime::wall_ms;
  row.kernel_ms = at(0.5, [&](const FrameTime& time) { return time.kernel.*clock; });
  row.colouring_ms = at(0.5, [&](const FrameTime& time) { return time.painting.*clock; });
  for (const Fallback& loss : renderer_->take_losses()) {
    row.warnings.push_back(fmt::format("{} was lost: {}", loss.device, loss.reason));
  }
}

std::optional<std::string> FrameTimer::fault(const NativeGrid& native_grid) {
  if (auto wrong_counts = native_grid.fault_in(engine())) return wrong_counts;
  if (!texture_) return {};
  std::vector<uint32_t> painted(engine().size().area());
  engine().paint_into(shading_, painted.data());
  if (painted == texture_->download()) return {};
  return "the texture differs from the engine's pixels";
}

double FrameTimer::steps(int64_t limit) {
  EscapeData data;
  engine().read(Rect::whole(engine().size()), 1, data);
  double sum = 0;
  for (const int64_t count : data.counts) sum += static_cast<double>(count < 0 ? limit : count);
  return sum;
}

}  // namespace mscope

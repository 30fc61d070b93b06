#include "bench/frame_timer.h"

#include <fmt/format.h>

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

}  // namespace

FrameTimer::FrameTimer(const Choice& choice, GlContext* context, ReferenceCache& references)
    : helpers_(choice.helpers), references_(references) {
  if (context != nullptr) {
    presenter_ = Presenter::open(choice.device, choice.route, *context);
  } else {
    engine_ = make_engine(choice.device);
  }
}

void FrameTimer::compute(const Workload& workload, int step, const std::stop_token& stop) {
  if (!renderer_ || precision_ != workload.precision) {
    precision_ = workload.precision;
    renderer_.emplace(engine(), helpers_, precision_, references_);
  }
  const Size size = workload.request.size;
  engine().resize({divide_up(size.width, step), divide_up(size.height, step)});
  renderer_->prepare(workload.request, {}, stop, workload.traces);
  renderer_->compute({Rect::whole(engine().size())}, Layer::picture, stop,
                     [&](const Job& job) { return workload.apply(job, step); });
}

double FrameTimer::estimate_ms(const Workload& workload, const std::stop_token& stop) {
  int step = 2 * survey_step(workload.request.size);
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
  const auto start = Clock::now();
  if (presenter_) presenter_->prepare();
  const double preparing_ms = milliseconds_since(start);
  compute(workload, 1, stop);
  engine().read(Rect::whole(engine().size()), survey_step(engine().size()), survey_);
  shading_ = Shading::of(workload.colouring, fit_to(survey_), max_iterations, engine().size());
  const KernelTime iterating = engine().take_kernel_time();

  const auto painting_start = Clock::now();
  if (presenter_) {
    texture_ = presenter_->present(shading_);
  } else {
    engine().paint(shading_, [](int, int, const uint32_t*) {});
  }
  const double presenting_ms = milliseconds_since(painting_start);
  const double frame_ms = milliseconds_since(start);
  const KernelTime painting = engine().take_kernel_time();
  return {frame_ms,
          preparing_ms + presenting_ms - painting.wall_ms,
          painting,
          {iterating.wall_ms + painting.wall_ms, iterating.event_ms + painting.event_ms}};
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
  row.frame_ms = at(0.5, &FrameTime::frame_ms);
  row.p99_ms = at(0.99, &FrameTime::frame_ms);
  row.spread = (at(0.75, &FrameTime::frame_ms) - at(0.25, &FrameTime::frame_ms)) / row.frame_ms;
  row.handover_ms = at(0.5, &FrameTime::handover_ms);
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

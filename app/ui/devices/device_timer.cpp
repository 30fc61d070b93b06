#include "app/ui/devices/device_timer.h"

#include "app/ui/devices/comparison.h"
#include "app/ui/window/frame_pacer.h"

namespace mscope {

namespace {

constexpr const char* current_scene = "current view";

struct CurrentContext {
  explicit CurrentContext(GlContext& shared) : context(shared) { context.make_current(); }
  ~CurrentContext() { context.release_current(); }
  GlContext& context;
};

}  // namespace

DeviceTimer::DeviceTimer(GlContext& context, const DeviceSelector& devices, PaneGrid& panes)
    : window_context_(context), devices_(devices), panes_(panes) {}

void DeviceTimer::run_report(BenchPlan plan) {
  if (job.running() || devices_.probing()) return;
  if (!context_) context_ = window_context_.make_shared_context();
  panes_.stop();
  job.start([this, plan = std::move(plan), machine = devices_.machine(), context = context_.get(),
             view = timed_view_](const Progress& progress,
                                 const std::stop_token& stop) -> BackgroundJob::Finish {
    const CurrentContext current(*context);
    BenchReport result = run_benchmark(plan, machine, context, progress, stop);
    return [this, view, size = plan.size, result = std::move(result),
            stopped = stop.stop_requested()] {
      if (stopped && result.results.empty()) return;
      report = result;
      report_size = size;
      report_is_partial = stopped;
      if (view != timed_view_ || size != timed_size_) return;
      for (const DeviceTime& time : times_for_scene(result, current_scene, size, {})) {
        latest_ms[time.id] = time.milliseconds;
        view_is_compared_ = true;
      }
    };
  });
}

BenchPlan DeviceTimer::current_view_plan() const {
  return {.scenes = {{current_scene, panes_.first().view_with_limit()}},
          .size = panes_.pane_size(),
          .transfers = false};
}

void DeviceTimer::update() {
  const Goal& request = panes_.first().request();
  if (request.view != timed_view_ || request.size != timed_size_) {
    latest_ms.clear();
    view_is_compared_ = false;
  }
  timed_view_ = request.view;
  timed_size_ = request.size;
  for (const auto& pane : panes_.all()) {
    const LiveStatus& status = pane->status();
    // A pane's time includes its rough first pictures, so it must not stand beside a comparison's.
    if (!view_is_compared_ && pane->has_new_time() && pane->up_to_date() && !status.reused &&
        status.choice && pane->rect.size() == timed_size_) {
      const bool alone = status.choice->helpers.empty();
      latest_ms[alone ? status.choice->device.id : "all"] = status.time.frame_ms;
    }
  }
  if (!job.running()) return;
  try {
    job.poll();
  } catch (...) {
    panes_.resume();
    throw;
  }
  if (job.running()) return;
  panes_.follow_timings();
  panes_.resume();
  wake_window();
}

}  // namespace mscope

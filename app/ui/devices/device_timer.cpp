#include "app/ui/devices/device_timer.h"

#include "app/ui/window/frame_pacer.h"

namespace mscope {

namespace {

std::string id_of(const Choice& choice) {
  return choice.helpers.empty() ? choice.device.id : "all";
}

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
  const bool is_shown = plan.scenes.size() == 1 && plan.size == shown_.size && plan.shortcuts &&
                        plan.scenes[0].view == panes_.first().view_with_limit();
  job.start([this, plan = std::move(plan), machine = devices_.machine(), context = context_.get(),
             picture = is_shown ? std::optional(shown_) : std::nullopt](
                const Progress& progress, const std::stop_token& stop) -> BackgroundJob::Finish {
    const CurrentContext current(*context);
    BenchReport result = run_benchmark(plan, machine, context, progress, stop);
    return [this, picture, plan, result = std::move(result), stopped = stop.stop_requested()] {
      if (stopped && result.results.empty()) return;
      report = result;
      report_plan = plan;
      report_is_partial = stopped;
      reported_ = picture;
      take_compared_times();
    };
  });
}

BenchPlan DeviceTimer::current_view_plan() const {
  const View view = panes_.first().view_with_limit();
  Colouring colouring = panes_.first().request().colouring;
  colouring.shader.reset();
  return {.scenes = {{short_name(view), view}},
          .size = panes_.pane_size(),
          .colouring = colouring,
          .transfers = false,
          .fresh_orbits = true};
}

std::vector<DeviceTime> DeviceTimer::times(const BenchScene& scene) const {
  return times_for_scene(*report, scene.name, report_plan.size, devices_.machine().devices());
}

double DeviceTimer::time_of(const Pane& pane) const {
  const LiveStatus& status = pane.status();
  const auto known = status.choice ? latest_ms.find(id_of(*status.choice)) : latest_ms.end();
  // Panes that are side by side share the machine, and may share a device, so each has its own.
  return known != latest_ms.end() && panes_.all().size() == 1 ? known->second
                                                              : status.time.frame_ms;
}

void DeviceTimer::take_compared_times() {
  if (reported_ != shown_) return;
  for (const DeviceTime& time : times(report_plan.scenes.front()))
    latest_ms[time.id] = time.milliseconds;
}

void DeviceTimer::take_time(const Pane& pane) {
  const LiveStatus& status = pane.status();
  if (!pane.has_new_time() || !pane.up_to_date() || status.reused || !status.choice ||
      pane.rect.size() != shown_.size)
    return;
  const std::string id = id_of(*status.choice);
  latest_ms[id] = status.time.frame_ms;
  if (reported_ != shown_) return;
  // A pane's time includes its rough first pictures, so it stands beside a comparison's only when
  // the user has chosen another way to draw.
  const DeviceSelection& chosen = pane.selection();
  for (const DeviceTime& time : times(report_plan.scenes.front())) {
    if (time.id == id &&
        (chosen.precision == Precision::automatic ||
         time.doubles == (status.precision == Precision::f64)) &&
        (!chosen.request.route || time.route == name_of(status.choice->route)))
      latest_ms[id] = time.milliseconds;
  }
}

void DeviceTimer::update() {
  const Goal& request = panes_.first().request();
  if (Picture picture{request.view, request.size, traces_for(request.colouring)};
      picture != shown_) {
    shown_ = std::move(picture);
    latest_ms.clear();
    take_compared_times();
  }
  for (const auto& pane : panes_.all()) take_time(*pane);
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

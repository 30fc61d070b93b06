#include "app/ui/measurer.h"

#include "app/ui/redraw.h"

namespace mscope {

namespace {

struct CurrentContext {
  explicit CurrentContext(GlContext& shared) : context(shared) { context.make_current(); }
  ~CurrentContext() { context.release_current(); }
  GlContext& context;
};

}  // namespace

Measurer::Measurer(GlContext& context, Stage& stage)
    : task(wake_window), window_context_(context), stage_(stage) {}

void Measurer::start(BenchPlan plan, std::function<void(const BenchReport&, bool)> deliver) {
  if (task.running() || stage_.probing()) return;
  if (!context_) context_ = window_context_.make_shared_context();
  stage_.stop();
  task.start([plan = std::move(plan), deliver = std::move(deliver), machine = stage_.machine(),
              context = context_.get()](const Progress& progress,
                                        const std::stop_token& stop) -> Task::Finish {
    const CurrentContext current(*context);
    BenchReport result = run_benchmark(plan, machine, context, progress, stop);
    return [deliver, result = std::move(result), stopped = stop.stop_requested()] {
      deliver(result, stopped);
    };
  });
}

void Measurer::measure(BenchPlan plan) {
  start(std::move(plan), [this](const BenchReport& result, bool stopped) {
    if (stopped && result.results.empty()) return;
    report = result;
    report_is_partial = stopped;
  });
}

BenchScene Measurer::current_scene() const {
  BenchScene scene{"current view", stage_.first().request().view};
  const int64_t limit = stage_.first().status().limit;
  if (!scene.view.iterations && limit > 0) scene.view.iterations = limit;
  return scene;
}

void Measurer::time_all_devices() {
  const BenchPlan plan{.scenes = {current_scene()},
                       .size = timed_size_,
                       .precision = stage_.selection.precision,
                       .best_only = true,
                       .transfers = false};
  start(plan, [this, view = timed_view_, size = timed_size_](const BenchReport& result, bool) {
    if (view != timed_view_ || size != timed_size_) return;
    for (const BenchRow& row : result.results) {
      // A slow device may have been timed on a smaller picture.
      const double scale = static_cast<double>(size.area()) / static_cast<double>(row.size.area());
      if (row.checked) latest_ms[row.device] = row.frame_ms * scale;
    }
  });
}

void Measurer::update() {
  const LiveRequest& request = stage_.first().request();
  if (request.view != timed_view_ || request.size != timed_size_) latest_ms.clear();
  timed_view_ = request.view;
  timed_size_ = request.size;
  for (const auto& pane : stage_.panes()) {
    const LiveStatus& status = pane->status();
    if (pane->has_new_time() && pane->up_to_date() && !status.reused && status.choice) {
      const bool alone = status.choice->helpers.empty();
      latest_ms[alone ? status.choice->device.id : "all"] = status.time.frame_ms;
    }
  }
  if (!task.running()) return;
  try {
    task.poll();
  } catch (...) {
    stage_.resume();
    throw;
  }
  if (task.running()) return;
  stage_.follow_measurements();
  stage_.resume();
  wake_window();
}

}  // namespace mscope

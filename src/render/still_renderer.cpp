#include "render/still_renderer.h"

#include <fmt/format.h>

#include <future>

#include "base/error.h"

namespace mscope {

StillRenderer::StillRenderer(std::vector<Choice> choices,
                             std::function<void(const Fallback&)> on_fallback)
    : on_fallback_(std::move(on_fallback)),
      planner_(Planner::Order::bands, *this, references_, steady_milliseconds) {
  planner_.use(std::move(choices));
}

StillReport StillRenderer::render(const Goal& goal, const StillSink& sink, const Progress& progress,
                                  const std::stop_token& stop) {
  sink_ = &sink;
  progress_ = progress;
  stop_ = stop;
  const auto run_until = [&](Planner::State state) {
    try {
      while (planner_.state() != state) {
        const bool preparing = planner_.state() == Planner::State::preparing;
        planner_.step(progress, stop);
        // This replaces the orbit's progress, since the first rows may be a long time coming.
        if (preparing && progress)
          progress("picture", 1.0 * planner_.picture().first_row / goal.size.height);
      }
    } catch (const DeviceError& error) {
      const DeviceFacts& device = planner_.choice().device;
      throw DeviceError(fmt::format("{} ({}): {}", device.id, device.name, error.what()),
                        error.call, error.code, error.device);
    }
  };
  planner_.aim(goal);
  run_until(Planner::State::filling);
  const StillPlan plan{planner_.limit().limit(),
                       goal.colouring.locked_fit.value_or(planner_.picture().fit),
                       planner_.limit().undecided_share(), classify(planner_.picture().survey)};
  if (sink.begin) sink.begin(plan);
  run_until(Planner::State::done);
  return {plan, engine_->device(), precision_of(planner_.arithmetic())};
}

Engine& StillRenderer::open(const Choice& choice) {
  const Goal& goal = planner_.goal();
  if (goal.precision == Precision::f64 && !choice.device.fp64) {
    throw DeviceError("it has no doubles, which f64 needs", "", 0, choice.device.name);
  }
  // Starting a GPU's driver takes as long as a deep reference orbit, so they run side by side.
  auto starting = std::async(std::launch::async, make_engine, choice.device);
  if (goal.view.iterations &&
      choose_arithmetic(choice.device, goal.precision, goal.view, goal.size).needs_reference()) {
    references_.get({goal.view, goal.size, *goal.view.iterations, {}, goal.least_orbit_bits},
                    progress_, stop_);
  }
  engine_ = starting.get();
  return *engine_;
}

void StillRenderer::close() { engine_.reset(); }

void StillRenderer::note_fallback(const Fallback& fallback) {
  if (on_fallback_ && reported_devices_.insert(fallback.device).second) on_fallback_(fallback);
}

void StillRenderer::paint(const Shading& shading) {
  pixels_.resize(engine_->size().area());
  engine_->paint_into(shading, pixels_.data());
}

void StillRenderer::publish() {
  const Goal& goal = planner_.goal();
  const Rect rows = planner_.picture().new_rows;
  Band band{{}, planner_.picture().first_row, rows.height};
  if (goal.want_escape_data) {
    engine_->read(rows, 1, data_);
    for (int64_t& count : data_.counts) count = count < 0 ? -1 : count;
    for_each_channel([](auto& span, const auto& values) { span = values; }, band, data_);
  }
  if (goal.want_pixels) {
    band.pixels = std::span(pixels_).subspan(Size{rows.width, rows.y}.area(), rows.size().area());
  }
  sink_->band(band);
  if (progress_)
    progress_("picture", static_cast<double>(band.first_row + band.rows) / goal.size.height);
}

}  // namespace mscope

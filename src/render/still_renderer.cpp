#include "render/still_renderer.h"

#include <fmt/format.h>

#include <future>

#include "base/error.h"
#include "engine/orbit_stepper.h"

namespace mscope {

StillRenderer::StillRenderer(std::vector<Choice> choices,
                             std::function<void(const Fallback&)> on_fallback)
    : on_fallback_(std::move(on_fallback)),
      planner_(Planner::Order::bands, *this, references_, steady_milliseconds) {
  planner_.use(std::move(choices));
}

void StillRenderer::run_until(Planner::State state) {
  try {
    while (planner_.state() != state) {
      const bool may_skip = planner_.state() == Planner::State::filling && sink_->rows_to_skip;
      if (const int rows = may_skip ? sink_->rows_to_skip(planner_.picture().first_row) : 0) {
        planner_.skip_rows(rows);
      } else {
        const bool preparing = planner_.state() == Planner::State::preparing;
        planner_.step(progress_, stop_);
        // This replaces the orbit's progress, since the first rows may be a long time coming.
        if (preparing && progress_)
          progress_("picture", 1.0 * planner_.picture().first_row / planner_.goal().size.height);
      }
    }
  } catch (const DeviceError& error) {
    const DeviceFacts& device = planner_.choice().device;
    throw DeviceError(fmt::format("{} ({}): {}", device.id, device.name, error.what()), error.call,
                      error.code, error.device);
  }
}

StillPlan StillRenderer::plan(const Goal& goal, const Progress& progress,
                              const std::stop_token& stop) {
  progress_ = progress;
  stop_ = stop;
  planner_.aim(goal);
  run_until(Planner::State::filling);
  return {planner_.limit().limit(), goal.colouring.locked_fit.value_or(planner_.picture().fit),
          planner_.limit().undecided_share(), classify(planner_.picture().survey)};
}

StillReport StillRenderer::render(const Goal& goal, const StillSink& sink, const Progress& progress,
                                  const std::stop_token& stop) {
  sink_ = &sink;
  const StillPlan settled = plan(goal, progress, stop);
  if (sink.begin) sink.begin(settled);
  run_until(Planner::State::done);
  return {settled, engine_->device(), precision_of(planner_.arithmetic())};
}

EscapeData StillRenderer::escape_data(const Goal& goal, const std::stop_token& stop) {
  EscapeData data;
  data.resize(goal.size, goal.traces());
  const auto keep = [&](const Band& band) {
    const auto copy = [&](auto& to, const auto& from) {
      std::ranges::copy(from, &to[Size{goal.size.width, band.first_row}.area()]);
    };
    for_each_channel(copy, data, band);
  };
  render(goal, {.band = keep}, {}, stop);
  return data;
}

Engine& StillRenderer::open(const Choice& choice) {
  const Goal& goal = planner_.goal();
  if (goal.precision == Precision::f64 && !choice.device.fp64) {
    throw DeviceError("it has no doubles, which f64 needs", "", 0, choice.device.name);
  }
  offer_for_orbits(references_, choice.device);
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

void StillRenderer::close() {
  if (before_closing) before_closing();
  engine_.reset();
}

void StillRenderer::note_fallback(const Fallback& fallback) {
  if (on_fallback_ && reported_devices_.insert(fallback.device).second) on_fallback_(fallback);
}

void StillRenderer::paint(const Shading& shading) {
  const ShadedFrame* const shaded = planner_.shaded();
  if (!planner_.goal().want_light) {
    pixels_.resize(engine_->size().area());
    if (shaded) shaded->paint_into(shading, pixels_.data());
    if (!shaded) engine_->paint_into(shading, pixels_.data());
    return;
  }
  light_.resize(engine_->size().area());
  if (shaded) shaded->read_sums(light_.data());
  if (!shaded) engine_->read_sums(light_.data());
  const float share = 1 / static_cast<float>(shading.parameters.samples);
  for (Light& sum : light_) sum = {sum.r * share, sum.g * share, sum.b * share};
}

void StillRenderer::publish() {
  const Goal& goal = planner_.goal();
  const Rect rows = planner_.picture().new_rows;
  Band band{{}, planner_.picture().first_row, rows.height};
  if (goal.want_escape_data) {
    engine_->read(rows, 1, data_);
    const LimitSearch& limit = planner_.limit();
    const int64_t at_limit =
        goal.undecided_escape && limit.undecided_share() > 0 ? limit.limit() : -1;
    for (int64_t& count : data_.counts)
      count = count == count_at_limit ? at_limit : count < 0 ? -1 : count;
    band.traces = data_.traces;
    for_each_channel([](auto& span, const auto& values) { span = values; }, band, data_);
  }
  const auto new_rows_of = [&](const auto& frame) {
    return std::span(frame).subspan(Size{rows.width, rows.y}.area(), rows.size().area());
  };
  if (goal.want_light) {
    band.light = new_rows_of(light_);
  } else if (goal.want_pixels) {
    band.pixels = new_rows_of(pixels_);
  }
  sink_->band(band);
  if (progress_)
    progress_("picture", static_cast<double>(band.first_row + band.rows) / goal.size.height);
}

}  // namespace mscope

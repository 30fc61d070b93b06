#include "render/still_renderer.h"

#include <fmt/format.h>

#include <future>

#include "base/error.h"
#include "base/parallel.h"
#include "base/system.h"
#include "engine/orbit_stepper.h"
#include "fractal/orbit/long_stepper.h"
#include "render/handover.h"

namespace mscope {

namespace {

/// The system takes longer to find a band's pages for one thread than a GPU takes to draw it.
template <class T>
void make_room(std::vector<T>& values, size_t count) {
  if (count <= values.capacity()) return;
  values = std::vector<T>();
  values.reserve(count);
  const std::span bytes(reinterpret_cast<char*>(values.data()), count * sizeof(T));
  prefer_large_pages(bytes.data(), bytes.size());
  constexpr size_t piece = 1 << 20;
  parallel_for(divide_up(bytes.size(), piece), [&](size_t i) {
    std::ranges::fill(bytes.subspan(i * piece, std::min(piece, bytes.size() - i * piece)), 0);
  });
}

}  // namespace

StillRenderer::StillRenderer(std::vector<Choice> choices,
                             std::function<void(const Fallback&)> on_fallback)
    : on_fallback_(std::move(on_fallback)),
      planner_(Planner::Order::bands, *this, references_, steady_milliseconds) {
  planner_.use(std::move(choices));
}

StillRenderer::StillRenderer(std::unique_ptr<Handover> handover,
                             std::function<void(const Fallback&)> on_fallback)
    : StillRenderer({{native_device()}}, std::move(on_fallback)) {
  handover_ = std::move(handover);
  references_.offer_device("auto", [this] {
    const DeviceFacts& best = handover_->starter().choices({}).front().device;
    return best.type == DeviceType::cpu ? nullptr : make_orbit_stepper(best);
  });
}

// The references wait for their device, which may be waiting for the probe.
StillRenderer::~StillRenderer() {
  if (handover_) handover_->starter().cancel();
}

void StillRenderer::aim(const Goal& goal, const Progress& progress, const std::stop_token& stop) {
  progress_ = progress;
  stop_ = stop;
  if (handover() && engine_ && engine_->device().type == DeviceType::gpu) {
    handover_->starter().put_back(std::move(engine_));
    planner_.use({{native_device()}});
  }
  planner_.aim(goal);
  handover_row_ = handover() ? std::optional(goal.size.height) : std::nullopt;
  weighed_limit_ = native_rows_ = 0;
}

bool StillRenderer::step() {
  const bool preparing = planner_.state() == Planner::State::preparing;
  const std::jthread watcher =
      preparing && handover_row_ ? handover_->watch_orbit(planner_.goal(), planner_.limit().limit())
                                 : std::jthread();
  planner_.step(progress_, stop_);
  // This replaces the orbit's progress, since the first rows may be a long time coming.
  if (preparing && progress_)
    progress_("picture", 1.0 * planner_.picture().first_row / planner_.goal().size.height);
  return preparing;
}

void StillRenderer::hand_over() {
  handover_row_.reset();
  if (!handover_->has_faster_gpu(planner_.goal(), planner_.job().reference.get(), stop_)) return;
  native_rows_ = planner_.picture().first_row;
  planner_.change_devices(handover_->starter().choices(stop_));
}

double StillRenderer::native_ms(const Goal& goal, const Progress& progress,
                                const std::stop_token& stop) {
  aim(goal, progress, stop);
  double milliseconds = 0;
  while (planner_.state() != Planner::State::filling && !std::isinf(milliseconds)) {
    if (step()) milliseconds = handover_->iteration_ms(goal, planner_.job(), stop);
  }
  return milliseconds;
}

void StillRenderer::keep_one_engine(bool chosen_devices) {
  keeps_engine_ = true;
  if (chosen_devices) planner_.use(handover_->starter().choices({}));
}

void StillRenderer::run_until(Planner::State state) {
  try {
    while (planner_.state() != state) {
      const int first_row = planner_.picture().first_row;
      const bool may_skip = planner_.state() == Planner::State::filling && sink_->rows_to_skip;
      if (handover_row_ && first_row >= *handover_row_) {
        hand_over();
      } else if (const int rows = may_skip ? sink_->rows_to_skip(first_row) : 0) {
        planner_.skip_rows(rows);
      } else if (step() && handover_row_ && planner_.job().limit != weighed_limit_) {
        // The search for a limit may itself be long, so each limit that it tries is weighed.
        weighed_limit_ = planner_.job().limit;
        handover_row_ = handover_->first_row(planner_.goal(), planner_.job(), stop_);
        planner_.end_band_at(*handover_row_);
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
  aim(goal, progress, stop);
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
  if (handover()) handover_->finish_picture();
  return {settled, engine_->device(), precision_of(planner_.arithmetic()), native_rows_};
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
  if (!handover_) offer_for_orbits(references_, choice.device);
  if (choice.device.is_native()) return *(engine_ = make_engine(choice.device));
  // Starting a GPU's driver takes as long as a deep reference orbit, so they run side by side.
  auto starting = std::async(std::launch::async, [&] {
    return handover_ ? handover_->starter().take_engine(choice.device) : make_engine(choice.device);
  });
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
  // The planner's own order of devices now says when a failed one is worth another try.
  keeps_engine_ = true;
  if (on_fallback_ && reported_devices_.insert(fallback.device).second) on_fallback_(fallback);
}

void StillRenderer::paint(const Shading& shading) {
  const ShadedFrame* const shaded = planner_.shaded();
  const size_t area = engine_->size().area();
  if (!planner_.goal().want_light) {
    make_room(band_.pixels, area);
    band_.pixels.resize(area);
    if (shaded) shaded->paint_into(shading, band_.pixels.data());
    if (!shaded) engine_->paint_into(shading, band_.pixels.data());
    return;
  }
  make_room(band_.light, area);
  band_.light.resize(area);
  if (shaded) shaded->read_sums(band_.light.data());
  if (!shaded) engine_->read_sums(band_.light.data());
  const float share = 1 / static_cast<float>(shading.parameters.samples);
  for (Light& sum : band_.light) sum = {sum.r * share, sum.g * share, sum.b * share};
}

void StillRenderer::publish() {
  const Goal& goal = planner_.goal();
  const Rect rows = planner_.picture().new_rows;
  Band band{{}, planner_.picture().first_row, rows.height};
  if (goal.want_escape_data) {
    EscapeData& data = band_.data;
    data.traces = goal.traces();
    for_each_channel([&](auto& values) { make_room(values, rows.size().area()); }, data);
    engine_->read(rows, 1, data);
    const LimitSearch& limit = planner_.limit();
    const int64_t at_limit =
        goal.undecided_escape && limit.undecided_share() > 0 ? limit.limit() : -1;
    parallel_for(rows.height, [&](size_t row) {
      for (int64_t& count : std::span(data.counts).subspan(row * rows.width, rows.width))
        count = count == count_at_limit ? at_limit : count < 0 ? -1 : count;
    });
    band.traces = data.traces;
    for_each_channel([](auto& span, const auto& values) { span = values; }, band, data);
  }
  const auto new_rows_of = [&](const auto& frame) {
    return std::span(frame).subspan(Size{rows.width, rows.y}.area(), rows.size().area());
  };
  if (goal.want_light) {
    band.light = new_rows_of(band_.light);
  } else if (goal.want_pixels) {
    band.pixels = new_rows_of(band_.pixels);
  }
  sink_->band(band);
  std::swap(band_, last_band_);
  if (progress_)
    progress_("picture", static_cast<double>(band.first_row + band.rows) / goal.size.height);
}

}  // namespace mscope

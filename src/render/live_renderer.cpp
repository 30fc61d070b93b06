#include "render/live_renderer.h"

#include <utility>

#include "base/error.h"
#include "base/system.h"
#include "engine/orbit_stepper.h"
#include "present/presenter.h"
#include "supervisor/driver_call.h"

namespace mscope {

namespace {

/// While the view moves, a newer request gives the current work this long to publish a picture
/// before cancelling it. Otherwise a stream of views would cancel every picture before it appeared.
/// The time doubles whenever it runs out, and is reset when a picture is published.
constexpr std::chrono::milliseconds least_grace(250);
constexpr std::chrono::milliseconds most_grace(2000);

bool asks_for_the_same(const Goal& a, const Goal& b) {
  return a.view == b.view && a.size == b.size && a.colouring == b.colouring &&
         a.supersample == b.supersample && a.moving == b.moving &&
         a.want_escape_data == b.want_escape_data && a.extra_traces == b.extra_traces;
}

}  // namespace

bool should_interrupt(const WorkInHand& work, bool view_is_moving) {
  if (!work.is_outdated) return work.is_smoothing;
  return work.has_published || !view_is_moving || work.is_overdue;
}

class LiveRenderer::Worker final : private PlannerOutput {
 public:
  Worker(GlContext& window_context, std::shared_ptr<ReferenceCache> references,
         std::function<void()> wake)
      : context_(window_context.make_shared_context()),
        references_(std::move(references)),
        wake_(std::move(wake)),
        thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  ~Worker() override {
    thread_.request_stop();
    const std::lock_guard lock(mutex_);
    interrupt_.request_stop();
  }

  void use(std::vector<Choice> choices, Precision precision) {
    const std::lock_guard lock(mutex_);
    new_choices_ = {std::move(choices), precision};
    status_.fallbacks.clear();
    status_.compiling = false;
    status_.phase = LivePhase::starting;
    interrupt_.request_stop();
    waiting_ = true;
    changed_.notify_all();
  }

  void show(const Goal& request) {
    const std::lock_guard lock(mutex_);
    if (request.size.width <= 0 || request.size.height <= 0) return;
    if (request_ && status_.phase != LivePhase::stopped && asks_for_the_same(*request_, request))
      return;
    const bool new_view =
        !request_ || request_->view != request.view || request_->size != request.size;
    if (new_view) requested_ = Clock::now();
    request_ = request;
    if (!std::exchange(waiting_, true)) waiting_since_ = Clock::now();
    const WorkInHand work{.is_outdated = drawing_requested_ != requested_,
                          .has_published = has_shown_,
                          .is_smoothing = status_.phase == LivePhase::smoothing,
                          .is_overdue = Clock::now() > waiting_since_ + grace_};
    if (should_interrupt(work, request.moving) && interrupt_.request_stop() && work.is_overdue) {
      grace_ = std::min(2 * grace_, most_grace);
    }
    if (status_.phase != LivePhase::starting && status_.phase != LivePhase::reference)
      status_.phase = LivePhase::computing;
    changed_.notify_all();
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    if (status_.phase == LivePhase::done || status_.phase == LivePhase::failed) return;
    interrupt_.request_stop();
    waiting_ = false;
    status_.phase = LivePhase::stopped;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    new_choices_ = Choices{};
    request_.reset();
    picture_ = {};
    status_ = {};
    interrupt_.request_stop();
    waiting_ = true;
    changed_.notify_all();
  }

  LivePicture picture() const {
    const std::lock_guard lock(mutex_);
    return picture_;
  }

  void await_picture(const LivePicture& known, std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    shown_.wait_for(lock, patience, [&] { return picture_.texture != known.texture; });
  }

  LiveStatus status() const {
    const std::lock_guard lock(mutex_);
    return status_;
  }

 private:
  struct Choices {
    std::vector<Choice> list;
    Precision precision = Precision::automatic;
  };

  /// Whether there is a newer request, or one comes within `patience_ms`.
  bool is_superseded(int patience_ms = 0) {
    std::unique_lock lock(mutex_);
    return waiting_ ||
           (patience_ms > 0 && changed_.wait_for(lock, std::chrono::milliseconds(patience_ms),
                                                 [&] { return waiting_; }));
  }

  void report(const std::function<void(LiveStatus&)>& change, LivePicture picture = {}) {
    {
      const std::lock_guard lock(mutex_);
      // Older work must not overwrite newer status. After use(), its reports are dropped. It also
      // may not undo stop(), or report done or failed while a newer request is waiting.
      const LivePhase phase = status_.phase;
      if (!new_choices_) change(status_);
      const bool ended = status_.phase == LivePhase::done || status_.phase == LivePhase::failed;
      if (phase == LivePhase::stopped || (waiting_ && ended)) status_.phase = phase;
      if (picture.texture && !new_choices_) {
        picture.requested = drawing_requested_;
        std::swap(picture_, picture);  // The old texture is released outside the lock.
        has_shown_ = true;
        grace_ = least_grace;
        shown_.notify_one();
      }
    }
    if (wake_) wake_();
  }

  void serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, closing, [&] { return waiting_; }) && !closing.stop_requested()) {
      waiting_ = has_shown_ = false;
      interrupt_ = {};
      drawing_requested_ = requested_;
      std::optional<Choices> choices = std::exchange(new_choices_, {});
      std::optional<Goal> request = request_;
      const std::stop_token stop = interrupt_.get_token();
      lock.unlock();
      if (choices) {
        precision_ = choices->precision;
        planner_.use(std::move(choices->list));
      }
      if (request) {
        request->precision = precision_;
        draw(*request, stop);
      }
      lock.lock();
    }
    lock.unlock();
    planner_.use({});
    if (is_current_) context_->release_current();
  }

  void report_phase(LivePhase phase, double progress, const std::string& problem = "") {
    report([&](LiveStatus& status) {
      status.phase = phase;
      status.progress = progress;
      status.problem = problem;
    });
  }

  void draw(const Goal& request, const std::stop_token& stop) {
    using State = Planner::State;
    bool computed_orbit = false;
    const Progress on_orbit = [&](std::string_view stage, double) {
      computed_orbit = true;
      report([&](LiveStatus& status) { status.orbit_progress = stage; });
      report_phase(LivePhase::reference, 0);
    };
    try {
      for (planner_.aim(request); planner_.state() != State::done; planner_.step(on_orbit, stop)) {
        const State state = planner_.state();
        if ((state == State::refining || state == State::smoothing) && is_superseded()) return;
        const bool is_paced = state == State::fading || state == State::compiling;
        if (is_paced && is_superseded(FitFade::frame_ms)) return;
        if (std::exchange(computed_orbit, false) || state == State::surveying) {
          report_phase(LivePhase::computing, 0);
        }
        if (state == State::smoothing && planner_.picture().samples == 0) {
          report_phase(LivePhase::smoothing, 0);
        }
      }
      report_phase(LivePhase::done, 1);
    } catch (const Cancelled&) {
      return;
    } catch (const std::exception& error) {
      report_phase(LivePhase::failed, 1, error.what());
    }
  }

  Engine& open(const Choice& choice) override {
    if (!is_current_) context_->make_current();
    is_current_ = true;
    presenter_ = Presenter::open(choice.device, choice.route, *context_);
    offer_for_orbits(*references_, choice.device);
    report([&](LiveStatus& status) { status.choice = choice; });
    if (precision_ == Precision::f64 && !choice.device.fp64) {
      note_fallback({choice.device.id, name_of(choice.route),
                     "the device has no doubles, so f32 is used in place of f64"});
    }
    return presenter_->engine();
  }

  void close() override {
    if (!presenter_) return;
    const DriverCall call(presenter_->engine().device());
    presenter_.reset();
    return_free_memory();
  }

  Engine& open_stand_in() override {
    stand_in_ = Presenter::open(native_device(), Route::copy, *context_);
    report([](LiveStatus& status) { status.compiling = true; });
    return stand_in_->engine();
  }

  void close_stand_in() override {
    if (std::exchange(stand_in_, nullptr))
      report([](LiveStatus& status) { status.compiling = false; });
  }

  Presenter& presenter() { return stand_in_ ? *stand_in_ : *presenter_; }

  void note_fallback(const Fallback& fallback) override {
    report([&](LiveStatus& status) { status.fallbacks.push_back(fallback); });
  }

  void note_retry() override {
    report([](LiveStatus& status) { status.fallbacks.clear(); });
  }

  void begin_picture() override { presenter().prepare(); }

  void paint(const Shading& shading) override {
    const Clock::time_point start = Clock::now();
    const Goal& goal = planner_.goal();
    const ShadedFrame* const shaded = planner_.shaded();
    painted_ = {.texture = shaded ? shaded->to_texture(shading) : presenter().present(shading),
                .view = goal.view,
                .complete = planner_.backlog().empty(),
                .block = planner_.backlog().coarsest(),
                .survey = std::make_shared<EscapeData>(planner_.picture().survey),
                .survey_step = survey_step(goal.size),
                .shading = std::make_shared<Shading>(shading)};
    painting_ms_ = milliseconds_since(start);
  }

  void publish() override {
    LivePicture picture = std::exchange(painted_, {});
    const Goal& goal = planner_.goal();
    const PictureState& state = planner_.picture();
    const LimitSearch& limit = planner_.limit();
    std::shared_ptr<EscapeData> whole;
    // A stand-in's counts and times must not pass for the device's.
    const bool is_final = picture.complete && !stand_in_;
    if (is_final && goal.want_escape_data && state.samples == 0) {
      whole = std::make_shared<EscapeData>();
      presenter_->engine().read(Rect::whole(goal.size), 1, *whole);
      trim_to_limit(*whole, limit.limit());
    }
    const bool newly_complete = is_final && !state.finished;
    const auto area = static_cast<double>(goal.size.area());
    const auto update = [&](LiveStatus& status) {
      status.phase = state.samples > 0 ? LivePhase::smoothing : LivePhase::computing;
      status.progress =
          state.samples > 0
              ? static_cast<double>(state.samples) / (goal.supersample * goal.supersample)
              : 1 - static_cast<double>(planner_.backlog().area()) / area;
      status.precision = precision_of(planner_.arithmetic());
      status.method = name_of(planner_.arithmetic().method);
      status.limit = limit.limit();
      status.undecided_share = limit.undecided_share();
      status.fit = goal.colouring.locked_fit.value_or(state.fit);
      if (whole || !goal.want_escape_data) status.escape_data = whole;
      if (state.finished && state.samples == 0) status.recolour_ms = painting_ms_;
      if (!newly_complete) return;
      ++status.frames;
      status.time = state.time;
      status.reused = state.panned;
    };
    report(update, std::move(picture));
  }

  const std::unique_ptr<GlContext> context_;
  const std::shared_ptr<ReferenceCache> references_;
  const std::function<void()> wake_;

  // Shared between the threads.
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::condition_variable shown_;
  std::optional<Choices> new_choices_;
  std::optional<Goal> request_;
  Clock::time_point requested_;          // When the newest view was requested.
  Clock::time_point drawing_requested_;  // When the view being drawn was requested.
  bool waiting_ = false;  // There is a request or a choice that the worker has not seen.
  Clock::time_point waiting_since_;
  std::chrono::milliseconds grace_ = least_grace;
  bool has_shown_ = false;  // The current work has published a picture.
  std::stop_source interrupt_;
  LivePicture picture_;
  LiveStatus status_;

  // Used only by the worker's thread.
  bool is_current_ = false;
  Precision precision_ = Precision::automatic;
  std::unique_ptr<Presenter> presenter_;
  std::unique_ptr<Presenter> stand_in_;
  Planner planner_{Planner::Order::progressive, *this, *references_, steady_milliseconds};
  LivePicture painted_;
  double painting_ms_ = 0;

  std::jthread thread_;
};

LiveRenderer::LiveRenderer(GlContext& window_context, std::shared_ptr<ReferenceCache> references,
                           std::function<void()> wake)
    : worker_(std::make_unique<Worker>(window_context, std::move(references), std::move(wake))) {}

LiveRenderer::~LiveRenderer() = default;

void LiveRenderer::use(std::vector<Choice> choices, Precision precision) {
  worker_->use(std::move(choices), precision);
}
void LiveRenderer::show(const Goal& request) { worker_->show(request); }
void LiveRenderer::stop() { worker_->stop(); }
void LiveRenderer::clear() { worker_->clear(); }
LivePicture LiveRenderer::picture() const { return worker_->picture(); }
void LiveRenderer::await_picture(const LivePicture& known,
                                 std::chrono::milliseconds patience) const {
  worker_->await_picture(known, patience);
}
LiveStatus LiveRenderer::status() const { return worker_->status(); }

}  // namespace mscope

#include "render/progressive_frame.h"

#include <bit>
#include <utility>

#include "base/error.h"
#include "render/still_renderer.h"
#include "render/survey.h"

namespace mscope {

namespace {

/// How long the first picture of a view may take.
constexpr double moving_ms = 20;
constexpr double resting_ms = 60;
constexpr double slow_zoom_ms = 120;
constexpr double cell_ms = 25;
constexpr double publishing_interval_ms = 60;
/// A preview stops here, so that a limit of millions does not hold up the first picture.
constexpr int64_t preview_limit = 1 << 15;

/// A GPU takes no less time for fewer samples than this, and runs well below its speed until it has
/// sixteen times as many.
constexpr double gpu_least_samples = 1 << 14;

double samples_in(Rect rect, int stride) {
  return static_cast<double>(
      Size{divide_up(rect.width, stride), divide_up(rect.height, stride)}.area());
}

/// Whether what was learnt about one view's counts and cost is a good start for the other.
bool is_nearby(const View& a, const View& b) {
  const FloatExp radius = b.radius.approximate();
  return a.julia == b.julia && a.iterations == b.iterations &&
         std::abs((a.radius.approximate() / radius).log2()) < 8 &&
         centre_offset(a, b).abs() < (radius + a.radius.approximate()) * 4.0;
}

}  // namespace

ProgressiveFrame::ProgressiveFrame(Presenter& presenter, const Choice& choice, Precision precision,
                                   ReferenceCache& references, FrameObserver& observer)
    : presenter_(presenter),
      renderer_(presenter.engine(), choice.helpers, precision, references),
      observer_(observer),
      on_gpu_(choice.device.type == DeviceType::gpu) {}

bool ProgressiveFrame::draw(const LiveRequest& request, const std::stop_token& stop) {
  if (request.colouring != request_.colouring || request.supersample != request_.supersample ||
      request.keep_escape_data != request_.keep_escape_data) {
    samples_ = 0;
  }
  request_ = request;
  stop_ = stop;
  follow_view();
  backlog_.drop_finished();
  prepare();
  for (bool shown = false; !shown || !backlog_.empty();) {
    if (!limit_is_known_) find_limit();
    if (!shown || backlog_.coarsest() == 0) {
      fill_blanks();
    } else if (!refine()) {
      return false;
    }
    shown = publish();
  }
  return smooth();
}

void ProgressiveFrame::follow_view() {
  const View& view = request_.view;
  if (view_ == view && size_ == request_.size) return;
  validate(view);
  time_ = {};
  counted_ = false;
  samples_ = 0;
  set_moving_budget();
  panned_ = try_pan();
  if (!panned_) {
    // A search for the limit that one view of a dive leaves unfinished goes on in the next.
    const bool nearby = view_ && is_nearby(*view_, view);
    limit_is_known_ = view.iterations || (limit_is_known_ && nearby);
    if (!nearby) timed_arithmetic_.reset();
    computed_limit_ = view.iterations.value_or(nearby ? shown_limit_ : least_automatic_limit);
    shown_limit_ = computed_limit_;
    size_ = request_.size;
    presenter_.engine().resize(size_);
    backlog_.reset(size_);
  }
  view_ = view;
  presenter_.prepare();
  presenter_.engine().take_kernel_time();
}

// Four times the time halves a picture's blocks, but the zoom magnifies them meanwhile. They are
// smallest on the screen when a picture takes about half an octave.
void ProgressiveFrame::set_moving_budget() {
  const double elapsed = milliseconds_since(std::exchange(followed_, Clock::now()));
  moving_budget_ms_ = moving_ms;
  if (!view_ || on_gpu_ || elapsed > 4 * slow_zoom_ms) return;
  const double octaves = (view_->radius.approximate() / request_.view.radius.approximate()).log2();
  if (octaves > 0) moving_budget_ms_ = std::clamp(0.5 * elapsed / octaves, moving_ms, slow_zoom_ms);
}

bool ProgressiveFrame::try_pan() {
  if (!view_ || size_ != request_.size || backlog_.blank_area() == size_.area()) return false;
  View recentred = *view_;
  recentred.re = request_.view.re;
  recentred.im = request_.view.im;
  if (recentred != request_.view) return false;

  const Point old_centre = point_at(request_.view, size_, centre_offset(request_.view, *view_));
  const double dx = old_centre.x - size_.width / 2.0;
  const double dy = old_centre.y - size_.height / 2.0;
  const auto is_whole = [](double pixels) { return std::abs(pixels - std::round(pixels)) < 1e-4; };
  if (!(std::abs(dx) < size_.width && std::abs(dy) < size_.height && is_whole(dx) &&
        is_whole(dy))) {
    return false;
  }
  presenter_.engine().shift(static_cast<int>(std::lround(dx)), static_cast<int>(std::lround(dy)));
  backlog_.shift(static_cast<int>(std::lround(dx)), static_cast<int>(std::lround(dy)));
  return true;
}

void ProgressiveFrame::prepare() {
  bool reported = false;
  const Progress progress = [&](std::string_view, double done) {
    reported = true;
    report_phase(Phase::reference, done);
  };
  time_.reference_ms +=
      renderer_.prepare({*view_, size_, computed_limit_, request_.focus}, progress, stop_);
  if (reported) report_phase(Phase::computing, 0);
  if (backlog_.blank_area() == size_.area()) warm_up();
}

// A device's first use of a kernel builds it, which is no part of a frame's time or cost.
void ProgressiveFrame::warm_up() {
  const std::pair kernel(renderer_.job().arithmetic, renderer_.job().julia);
  if (std::ranges::find(warm_kernels_, kernel) != warm_kernels_.end()) return;
  time_.kernel_ms += presenter_.engine().take_kernel_time().wall_ms;
  renderer_.compute({{0, 0, 1, 1}}, 0, stop_, [](Job job) {
    job.limit = 1;
    return job;
  });
  presenter_.engine().take_kernel_time();
  warm_kernels_.push_back(kernel);
}

void ProgressiveFrame::report_phase(Phase phase, double progress) {
  observer_.report([&](LiveStatus& status) {
    status.phase = phase;
    status.progress = progress;
  });
}

void ProgressiveFrame::find_limit() {
  const auto start = Clock::now();
  const double reference_before = time_.reference_ms;
  do {
    report_phase(Phase::computing, 0);
    renderer_.compute({Rect::whole(size_), survey_step(size_)}, 0, stop_);
  } while (!take_survey());
  limit_is_known_ = true;
  time_.frame_ms += milliseconds_since(start) - (time_.reference_ms - reference_before);
}

bool ProgressiveFrame::take_survey() {
  presenter_.engine().read(Rect::whole(size_), survey_step(size_), survey_);
  if (!view_->iterations) {
    shown_limit_ = automatic_limit(survey_, computed_limit_, most_automatic_limit(renderer_.job()));
  }
  if (shown_limit_ > computed_limit_) {
    computed_limit_ = shown_limit_;
    limit_is_known_ = panned_ = false;
    backlog_.reset(size_);
    prepare();
    return false;
  }
  trim_survey(survey_, shown_limit_);
  own_fit_ = fit_to(survey_);
  return true;
}

int ProgressiveFrame::useful_stride(size_t area) const {
  const double stride = std::sqrt(static_cast<double>(area) / (on_gpu_ ? gpu_least_samples : 1));
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp<double>(stride, 1, coarsest_block))));
}

int ProgressiveFrame::affordable_stride(size_t area) const {
  const double excess = ms_per_sample_ * static_cast<double>(area) /
                        (request_.moving ? moving_budget_ms_ : resting_ms);
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(
      std::clamp<double>(std::ceil(std::sqrt(excess)), 1, useful_stride(area)))));
}

void ProgressiveFrame::compute(Backlog::Part& part, int stride, int64_t limit) {
  const auto start = Clock::now();
  const double samples = samples_in(part.rect, stride);
  part.block = 0;  // An interrupted engine leaves pending pixels behind.
  try {
    renderer_.compute({part.rect, stride}, 0, stop_, [&](Job job) {
      job.limit = limit;
      return job;
    });
  } catch (const Cancelled&) {
    ms_per_sample_ = std::max(ms_per_sample_, 2 * milliseconds_since(start) / samples);
    throw;
  }
  part.block = stride;
  // A small part says little about the whole frame, unless it took long.
  const double taken = milliseconds_since(start);
  const double share =
      static_cast<double>(part.rect.size().area()) / static_cast<double>(size_.area());
  ms_per_sample_ = std::lerp(ms_per_sample_, taken / samples, std::min(share + taken / 200, 1.0));
  time_.frame_ms += taken;
}

void ProgressiveFrame::fill_blanks() {
  const bool can_curtail = view_->iterations && !renderer_.job().reference;
  const int64_t coarse_limit =
      can_curtail ? std::min(computed_limit_, preview_limit) : computed_limit_;
  // After a jump, the last picture's time says nothing about this one's.
  if (timed_arithmetic_ != renderer_.job().arithmetic && backlog_.blank_area() == size_.area()) {
    Backlog::Part trial{Rect::whole(size_)};
    compute(trial, std::max(useful_stride(size_.area()) / 2, 2), coarse_limit);
    timed_arithmetic_ = renderer_.job().arithmetic;
  }
  // A time that was taken with a curtailed limit cannot vouch for a picture at full detail.
  const int least_stride = coarse_limit < computed_limit_ ? 2 : 1;
  const int stride = std::max(affordable_stride(backlog_.blank_area()), least_stride);
  for (Backlog::Part& part : backlog_.parts()) {
    if (part.block == 0) compute(part, stride, coarse_limit);
  }
  backlog_.drop_finished();
}

// Each pass has a sixteenth of the next one's samples, so all the coarse ones add 7% to the work.
bool ProgressiveFrame::refine() {
  int stride = std::min(std::max(backlog_.coarsest() / 4, 1), affordable_stride(backlog_.area()));
  if (stride == 2) stride = 1;
  const double side =
      stride * std::sqrt(std::max(cell_ms / ms_per_sample_, on_gpu_ ? 16 * gpu_least_samples : 0));
  backlog_.divide(static_cast<int>(std::clamp(side / coarsest_block, 1.0, 256.0)) * coarsest_block,
                  request_.focus);
  bool superseded = false;
  for (Backlog::Part& part : backlog_.parts()) {
    if (part.block <= stride) continue;
    superseded = observer_.is_superseded();
    if (superseded) break;
    compute(part, stride, computed_limit_);
    if (publishing_is_due()) break;
  }
  backlog_.drop_finished();
  return !superseded;
}

bool ProgressiveFrame::publishing_is_due() const {
  return milliseconds_since(published_) > std::max(publishing_interval_ms, 10 * present_ms_);
}

Shading ProgressiveFrame::shading() const {
  return Shading::of(request_.colouring, request_.colouring.locked_fit.value_or(own_fit_),
                     shown_limit_);
}

bool ProgressiveFrame::publish() {
  Engine& engine = presenter_.engine();
  const auto start = Clock::now();
  if (!counted_ && !take_survey()) return false;
  const Fit fit = request_.colouring.locked_fit.value_or(own_fit_);
  const auto colours = std::make_shared<Shading>(shading());
  colours->parameters.samples = samples_;

  time_.kernel_ms += engine.take_kernel_time().wall_ms;
  const auto presenting = Clock::now();
  const LivePicture picture{.texture = presenter_.present(*colours),
                            .view = *view_,
                            .complete = backlog_.empty(),
                            .block = backlog_.coarsest(),
                            .survey = std::make_shared<EscapeData>(survey_),
                            .survey_step = survey_step(size_),
                            .shading = colours};
  present_ms_ = milliseconds_since(presenting);
  const double painting_ms = engine.take_kernel_time().wall_ms;
  time_.kernel_ms += painting_ms;
  time_.handover_ms += std::max(present_ms_ - painting_ms, 0.0);
  const double taken = milliseconds_since(start);
  time_.frame_ms += taken;
  published_ = Clock::now();

  std::shared_ptr<EscapeData> whole;
  if (picture.complete && request_.keep_escape_data && samples_ == 0) {
    whole = std::make_shared<EscapeData>();
    engine.read(Rect::whole(size_), 1, *whole);
    trim_survey(*whole, shown_limit_);
  }
  const std::vector<Fallback> losses = renderer_.take_losses();
  observer_.report(
      [&](LiveStatus& status) {
        status.phase = samples_ > 0 ? Phase::smoothing : Phase::computing;
        status.progress =
            samples_ > 0
                ? static_cast<double>(samples_) / (request_.supersample * request_.supersample)
                : 1 - static_cast<double>(backlog_.area()) / static_cast<double>(size_.area());
        status.precision = precision_of(renderer_.job().arithmetic);
        status.method = name_of(renderer_.job().arithmetic.method);
        status.limit = shown_limit_;
        status.fit = fit;
        status.fallbacks.insert(status.fallbacks.end(), losses.begin(), losses.end());
        if (whole || !request_.keep_escape_data) status.escape_data = whole;
        if (counted_ && samples_ == 0) status.recolour_ms = taken;
        if (counted_ || !picture.complete) return;
        ++status.frames;
        status.time = time_;
        status.reused = panned_;
      },
      picture);
  counted_ = picture.complete;
  return true;
}

bool ProgressiveFrame::smooth() {
  const int side = std::clamp(request_.supersample, 1, max_supersample);
  if (side == 1 || request_.moving) return true;
  const Shading colours = shading();
  if (samples_ == 0) {
    report_phase(Phase::smoothing, 0);
    presenter_.engine().accumulate(colours, 0);
    samples_ = 1;
  }
  while (samples_ < side * side) {
    if (observer_.is_superseded()) return false;
    const Point offset = sample_offset(samples_, side);
    renderer_.compute({Rect::whole(size_)}, 1, stop_,
                      [&](const Job& job) { return job.starting_at(offset.x, offset.y); });
    presenter_.engine().accumulate(colours, 1);
    if (++samples_ == side * side || publishing_is_due()) publish();
  }
  return true;
}

}  // namespace mscope

#include "render/planner.h"

#include <utility>

#include "base/error.h"
#include "colour/estimated_counts.h"

namespace mscope {

namespace {

/// A coarse preview stops here, so that a limit of millions does not hold up the first picture.
constexpr int64_t preview_limit = 1 << 15;

/// Large enough to fill a GPU, and small enough that a band stays in the processor's last cache on
/// its way to the file.
constexpr size_t band_area = size_t{1} << 20;

Size sampled(Size size, int stride) {
  return {divide_up(size.width, stride), divide_up(size.height, stride)};
}

/// Whether what was learnt about one view's counts and cost is a good start for the other. While a
/// Julia set's constant moves, each set is much like the one before.
bool is_nearby(const View& a, const View& b, bool moving) {
  const FloatExp radius = b.radius.approximate();
  const bool morphs = moving && a.julia && b.julia && a.formula == b.formula;
  return (morphs || same_fractal(a, b)) && a.stretch == b.stretch && a.iterations == b.iterations &&
         std::abs((a.radius.approximate() / radius).log2()) < 8 &&
         unstretched(b.stretch, centre_offset(a, b)).abs() <
             (radius + a.radius.approximate()) * 4.0;
}

}  // namespace

Planner::Planner(Order order, PlannerOutput& output, ReferenceCache& references,
                 std::function<double()> now)
    : order_(order), output_(output), references_(references), now_(std::move(now)) {}

void Planner::use(std::vector<Choice> choices) {
  change_devices(std::move(choices));
  state_ = State::done;
}

void Planner::change_devices(std::vector<Choice> choices) {
  close();
  devices_ = DeviceOrder(std::move(choices));
  state_ = State::opening;
}

void Planner::aim(const Goal& wanted) {
  Goal goal = wanted;
  estimate_counts_where_needed(goal.view, goal.colouring.fractint);
  validate(goal.view);
  // Opening a device takes too long to do in the middle of a movement.
  if (!goal.moving && failed_view_ != goal.view &&
      failed_kernel_ != std::pair(goal.view.formula, goal.traces()) && devices_.retry_better()) {
    close();
    output_.note_retry();
  }
  if (goal.precision != goal_.precision) close();
  if (goal.colouring != goal_.colouring || goal.supersample != goal_.supersample ||
      goal.want_escape_data != goal_.want_escape_data || goal.extra_traces != goal_.extra_traces) {
    picture_.samples = 0;
  }
  goal_ = goal;
  if (order_ == Order::bands) {
    picture_ = {};
    limit_.start(goal.view, goal.size, false, goal.limit_guess);
  }
  state_ = renderer_ ? State::placing : State::opening;
}

void Planner::step(const Progress& progress, const std::stop_token& stop) {
  stop_ = stop;
  throw_if_stopped(stop);
  const auto work = [&] {
    const bool may_change = state_ == State::refining || state_ == State::compiling;
    if (stand_in_ && may_change && change_engine()) return State::placing;
    switch (state_) {
      case State::opening:
        return open();
      case State::placing:
        return place();
      case State::preparing:
        return prepare(progress);
      case State::surveying:
        return survey();
      case State::filling:
        return order_ == Order::bands ? fill_band() : fill_blanks();
      case State::refining:
        return refine();
      case State::fading:
        return State::publishing;
      case State::smoothing:
        return smooth();
      case State::publishing:
        return publish();
      case State::compiling:
      case State::done:
        break;
    }
    return state_;
  };
  try {
    state_ = work();
  } catch (const DeviceError& error) {
    state_ = recover(error);
  }
}

void Planner::give_up(const DeviceError& error) { state_ = recover(error); }

Planner::State Planner::recover(const DeviceError& error) {
  Fallback fallback{choice().device.id, name_of(choice().route), error.what()};
  const bool lacks_kernel = dynamic_cast<const UntrustedKernel*>(&error) != nullptr;
  if (lacks_kernel && renderer_ && renderer_->change_precision()) {
    fallback.device += std::string(" in ") + name_of(precision_of(renderer_->job().arithmetic));
    output_.note_fallback(fallback);
    return State::preparing;
  }
  // The device had less memory than it said, and a band can be made again in smaller pieces.
  const bool can_shrink = order_ == Order::bands && renderer_ && picture_.new_rows.height > 1 &&
                          engine().max_frame_area() < engine().size().area();
  if (spares_the_device(error) && !lacks_kernel && can_shrink) return State::preparing;

  close();
  failed_view_ = goal_.view;
  failed_kernel_.reset();
  if (lacks_kernel) failed_kernel_.emplace(goal_.view.formula, goal_.traces());
  if (!devices_.give_up(spares_the_device(error))) throw;
  output_.note_fallback(fallback);
  return State::opening;
}

void Planner::skip_rows(int rows) {
  picture_.first_row += rows;
  if (picture_.first_row >= goal_.size.height) state_ = State::done;
}

void Planner::close() {
  warmer_.reset();
  stand_in_.reset();
  output_.close_stand_in();
  renderer_.reset();
  output_.close();
}

Planner::State Planner::open() {
  renderer_.emplace(output_.open(choice()), choice().helpers, goal_.precision, references_);
  if (order_ == Order::progressive && !choice().device.is_native()) warmer_.emplace(engine());
  device_ = {Pace(choice().device.type == DeviceType::gpu)};
  return State::placing;
}

Planner::State Planner::place() {
  const View& view = goal_.view;
  backlog_.drop_finished();
  if (order_ == Order::bands) return State::preparing;
  const bool has_traces = device_.traces.covers(goal_.traces());
  if (has_traces && device_.view == view && device_.size == goal_.size) return State::preparing;
  const std::optional<View> old_view = device_.view;
  const FloatExp radius = view.radius.approximate();
  device_.pace.note_view(now_(), old_view ? (old_view->radius.approximate() / radius).log2() : 0);
  picture_ = {.panned = old_view && has_traces && try_pan(*old_view)};
  if (!picture_.panned) {
    const bool nearby = old_view && is_nearby(*old_view, view, goal_.moving);
    limit_.start(view, goal_.size, nearby);
    if (!nearby) {
      device_.timed.reset();
      device_.fade = {};
    }
    engine().resize(goal_.size);
    backlog_.reset(goal_.size);
  }
  device_.view = view;
  device_.size = goal_.size;
  device_.traces = goal_.traces();
  output_.begin_picture();
  engine().take_kernel_time();
  return State::preparing;
}

bool Planner::try_pan(const View& old_view) {
  const Size size = goal_.size;
  if (device_.size != size || backlog_.blank_area() == size.area()) return false;
  View recentred = old_view;
  recentred.re = goal_.view.re;
  recentred.im = goal_.view.im;
  if (recentred != goal_.view) return false;

  const Point old_centre = point_at(goal_.view, size, centre_offset(goal_.view, old_view));
  const double dx = old_centre.x - size.width / 2.0;
  const double dy = old_centre.y - size.height / 2.0;
  const auto is_whole = [](double pixels) { return std::abs(pixels - std::round(pixels)) < 1e-4; };
  if (!(std::abs(dx) < size.width && std::abs(dy) < size.height && is_whole(dx) && is_whole(dy))) {
    return false;
  }
  engine().shift(static_cast<int>(std::lround(dx)), static_cast<int>(std::lround(dy)));
  backlog_.shift(static_cast<int>(std::lround(dx)), static_cast<int>(std::lround(dy)));
  return true;
}

ReferenceRequest Planner::reference_request() const {
  ReferenceRequest request{goal_.view, goal_.size, limit_.trial_limit()};
  request.least_bits = goal_.least_orbit_bits;
  if (order_ == Order::progressive) request.focus = goal_.focus;
  // Bands are computed with the picture's own limit, since their counts are handed out.
  if (order_ == Order::bands) request.limit = limit_.limit();
  return request;
}

Planner::State Planner::prepare(const Progress& progress) {
  const double start = now_();
  renderer_->prepare(reference_request(), progress, stop_, goal_.traces());
  if (renderer_->job().reference) picture_.time.reference_ms += now_() - start;
  const bool will_compute = !backlog_.empty() || picture_.samples < samples_wanted();
  if ((will_compute || stand_in_) && change_engine()) return State::placing;
  if (stand_in_) stand_in_->prepare(reference_request(), progress, stop_, goal_.traces());

  if (order_ == Order::progressive && backlog_.blank_area() == goal_.size.area()) warm_up();
  // A progressive picture takes its fit from the frame, each time that it is published.
  const bool lacks_fit = order_ == Order::bands && goal_.want_pixels &&
                         !goal_.colouring.locked_fit && picture_.survey.counts.empty();
  return !limit_.is_settled() || lacks_fit ? State::surveying : State::filling;
}

bool Planner::change_engine() {
  if (!warmer_ || warmer_->ask_for(renderer_->job()) != has_stand_in()) return false;
  if (stand_in_) {
    stand_in_.reset();
    output_.close_stand_in();
  } else {
    stand_in_.emplace(output_.open_stand_in(), std::vector<DeviceFacts>(), goal_.precision,
                      references_);
  }
  device_ = {Pace(engine().device().type == DeviceType::gpu)};
  return true;
}

// A device builds a kernel at its first use, which must not count as the picture's time or cost.
void Planner::warm_up() {
  const std::pair kernel(arithmetic(), job().julia);
  const std::pair program(goal_.view.formula, goal_.traces());
  if (std::exchange(device_.warm_program, program) != program) device_.warm_kernels.clear();
  if (std::ranges::count(device_.warm_kernels, kernel) > 0) return;
  picture_.time.kernel_ms += engine().take_kernel_time().wall_ms;
  renderer().compute({{0, 0, 1, 1}}, Layer::picture, stop_, [](Job job) {
    job.limit = 1;
    return job;
  });
  engine().take_kernel_time();
  device_.warm_kernels.push_back(kernel);
}

Planner::State Planner::survey() {
  const double start = now_();
  const int step = survey_step(goal_.size);
  const Rect small = Rect::whole(sampled(goal_.size, step));
  EscapeData samples;  // A device that fails must leave no survey behind.
  engine().resize(small.size());
  renderer().compute({small}, Layer::picture, stop_,
                     [&](const Job& job) { return job.every(step); });
  engine().read(small, 1, samples);
  picture_.survey = std::move(samples);
  picture_.time.frame_ms += now_() - start;
  accept_survey();
  return State::preparing;
}

bool Planner::should_look_further() const {
  return limit_.has_doubt() && (order_ == Order::bands || (!goal_.moving && backlog_.empty()));
}

bool Planner::accept_survey() {
  if (limit_.accept(picture_.survey, job()) &&
      (!should_look_further() || limit_.look_further(reference_request(), references_, stop_))) {
    picture_.fit = fit_to(picture_.survey);
    return true;
  }
  picture_.panned = picture_.finished = false;
  picture_.samples = 0;
  backlog_.reset(goal_.size);
  return false;
}

void Planner::compute(Backlog::Part& part, int stride, int64_t limit) {
  const double start = now_();
  const auto samples = static_cast<double>(sampled(part.rect.size(), stride).area());
  part.block = 0;                   // An interrupted engine leaves pending pixels behind.
  device_.traces = goal_.traces();  // The frame drops any that the job does not ask for.
  try {
    renderer().compute({part.rect, stride}, Layer::picture, stop_, [&](Job job) {
      job.limit = limit;
      return job;
    });
  } catch (const Cancelled&) {
    device_.pace.note_cancelled_work(samples, now_() - start);
    throw;
  }
  part.block = stride;
  const double taken = now_() - start;
  const double share =
      static_cast<double>(part.rect.size().area()) / static_cast<double>(goal_.size.area());
  device_.pace.note_work(samples, share, taken);
  picture_.time.frame_ms += taken;
}

Planner::State Planner::fill_blanks() {
  const Pace& pace = device_.pace;
  const int64_t limit = limit_.trial_limit();
  const bool can_shorten = goal_.view.iterations && !job().reference;
  const int64_t coarse_limit = can_shorten ? std::min(limit, preview_limit) : limit;
  engine().resize(goal_.size);
  // After a jump, the last picture's time says nothing about this one's, so a small one is timed.
  if (device_.timed != arithmetic() && backlog_.blank_area() == goal_.size.area()) {
    Backlog::Part trial{Rect::whole(goal_.size)};
    compute(trial, std::max(pace.useful_stride(goal_.size.area()) / 2, 2), coarse_limit);
    device_.timed = arithmetic();
  }
  // Pixels with a shortened limit must be computed again, so they never count as full detail.
  const int stride = std::max(pace.affordable_stride(backlog_.blank_area(), goal_.moving),
                              coarse_limit < limit ? 2 : 1);
  for (Backlog::Part& part : backlog_.parts()) {
    if (part.block == 0) compute(part, stride, coarse_limit);
  }
  backlog_.drop_finished();
  return State::publishing;
}

Planner::State Planner::fill_band() {
  const auto [width, height] = goal_.size;
  // Sharing a band among devices has a fixed cost, so a team gets larger bands.
  // So does a film, whose bands go to no file.
  const bool stays = !goal_.want_pixels && !goal_.want_escape_data;
  const size_t area = band_area * (stays ? 8 : choice().helpers.empty() ? 1 : 4);
  const auto most_rows = static_cast<int>(std::min(area, engine().max_frame_area()) / width);
  const int bands = divide_up(height, std::max(most_rows - 2, 1));
  const int first = picture_.first_row;
  const int end = first < picture_.band_end ? picture_.band_end : height;
  const int rows = std::min(divide_up(height, bands), end - first);
  // Relief looks at a pixel's neighbours, so it needs a row beyond the band on each side.
  const int margin = goal_.want_pixels && shading().needs_neighbours() ? 1 : 0;
  const int top = std::max(first - margin, 0);
  picture_.new_rows = {0, first - top, width, rows};
  picture_.samples = 0;
  engine().resize({width, std::min(first + rows + margin, height) - top});
  compute_frame(Layer::picture, {});
  return samples_wanted() > 0 ? State::smoothing : State::publishing;
}

void Planner::compute_frame(Layer layer, Point offset) {
  const int top = picture_.first_row - picture_.new_rows.y;
  renderer().compute({Rect::whole(engine().size())}, layer, stop_, [&](Job job) {
    job.may_interpolate = goal_.may_interpolate;
    return job.starting_at(offset.x, top + offset.y);
  });
}

// Each pass has a sixteenth of the next one's samples, so all the coarse ones add 7% to the work.
Planner::State Planner::begin_refining() {
  const int stride = std::min(std::max(backlog_.coarsest() / 4, 1),
                              device_.pace.affordable_stride(backlog_.area(), goal_.moving));
  device_.refining_stride = stride == 2 ? 1 : stride;
  backlog_.divide(device_.pace.cell_side(device_.refining_stride), goal_.focus);
  return State::refining;
}

Planner::State Planner::refine() {
  const int stride = device_.refining_stride;
  const auto is_coarse = [&](const Backlog::Part& part) { return part.block > stride; };
  std::vector<Backlog::Part>& cells = backlog_.parts();
  const auto cell = std::ranges::find_if(cells, is_coarse);
  compute(*cell, stride, limit_.trial_limit());
  if (std::any_of(cell, cells.end(), is_coarse) && !device_.pace.is_publishing_due(now_())) {
    return State::refining;
  }
  backlog_.drop_finished();
  return State::publishing;
}

int Planner::samples_wanted() const {
  const int side = std::clamp(goal_.supersample, 1, max_supersample);
  // Light is read from the sum of the samples, so it needs a sum even of one.
  const bool needs_sum = side > 1 || goal_.want_light;
  // A stand-in's picture is soon replaced, so it leaves the processor to the compiler.
  return needs_sum && goal_.want_pixels && !goal_.moving && !stand_in_ ? side * side : 0;
}

void Planner::accumulate(Layer layer, Point offset) {
  if (!shaded()) return engine().accumulate(shading(), layer);
  const int top = picture_.first_row - picture_.new_rows.y;
  shaded_.accumulate(engine(), layer,
                     {.colouring = goal_.colouring,
                      .fit = fit(),
                      .picture = goal_.size,
                      .radius = goal_.view.radius.approximate(),
                      .origin = {offset.x, top + offset.y}},
                     shading());
}

Planner::State Planner::smooth() {
  // The first sample is the picture itself.
  const Layer layer = picture_.samples == 0 ? Layer::picture : Layer::sample;
  const Point offset =
      sample_offset(picture_.samples, std::clamp(goal_.supersample, 1, max_supersample));
  if (layer == Layer::sample) compute_frame(layer, offset);
  accumulate(layer, offset);
  const bool is_due = order_ == Order::progressive && layer == Layer::sample &&
                      device_.pace.is_publishing_due(now_());
  return ++picture_.samples == samples_wanted() || is_due ? State::publishing : State::smoothing;
}

const Fit& Planner::fit() const {
  if (goal_.colouring.locked_fit) return *goal_.colouring.locked_fit;
  return device_.fade.shown() ? *device_.fade.shown() : picture_.fit;
}

Shading Planner::shading() const {
  Shading result = Shading::of(goal_.colouring, fit(), limit_.limit(), goal_.size);
  if (limit_.undecided_share() > 0) result.parameters.undecided = count_at_limit;
  result.parameters.first_row = picture_.first_row - picture_.new_rows.y;
  return result;
}

Planner::State Planner::publish() {
  if (order_ == Order::progressive && (!picture_.finished || should_look_further())) {
    const double reading_start = now_();
    engine().read(Rect::whole(goal_.size), survey_step(goal_.size), picture_.survey);
    picture_.time.frame_ms += now_() - reading_start;
    if (!accept_survey()) return State::preparing;
  }
  const double start = now_();
  if (order_ == Order::progressive) {
    device_.fade.advance(goal_.colouring, picture_.fit, goal_.moving, start,
                         device_.pace.painting_time());
  }
  Shading colours = shading();
  colours.parameters.samples = picture_.samples;
  FrameTime& time = picture_.time;
  time.kernel_ms += engine().take_kernel_time().wall_ms;
  const double painting_start = now_();
  if (goal_.want_pixels && shaded() && picture_.samples == 0) accumulate(Layer::picture, {});
  if (goal_.want_pixels) output_.paint(colours);
  const double end = now_();
  const double painting_kernel_ms = engine().take_kernel_time().wall_ms;
  time.kernel_ms += painting_kernel_ms;
  time.handover_ms += std::max(end - painting_start - painting_kernel_ms, 0.0);
  time.frame_ms += end - start;
  device_.pace.note_publishing(end, end - painting_start);
  for (const Fallback& loss : renderer_->take_losses()) output_.note_fallback(loss);
  output_.publish();

  if (order_ == Order::bands) {
    picture_.first_row += picture_.new_rows.height;
    if (picture_.first_row < goal_.size.height) return State::filling;
  } else if (!backlog_.empty()) {
    return begin_refining();
  }
  picture_.finished = true;
  if (!stand_in_) devices_.note_success();
  if (device_.fade.is_fading()) return State::fading;
  if (stand_in_) return State::compiling;
  return picture_.samples < samples_wanted() ? State::smoothing : State::done;
}

Point sample_offset(int index, int side) {
  const int column = index % side;
  const int row = index / side;
  const auto wrapped = [&](int place) {
    const double offset = static_cast<double>(place) / (side * side);
    return offset - std::floor(offset + 0.5);
  };
  return {wrapped(column * side + row), wrapped(row * side + (side - column) % side)};
}

}  // namespace mscope

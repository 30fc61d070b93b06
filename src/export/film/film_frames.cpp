#include "export/film/film_frames.h"

#include "base/error.h"

namespace mscope {

namespace {

/// Adds its own lifetime to a number of seconds.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) {}
  ~Stopwatch() { seconds_ += milliseconds_since(start_) / 1000; }

 private:
  double& seconds_;
  Clock::time_point start_ = Clock::now();
};

void turn_vector(float& x, float& y, std::complex<float> turn) {
  const std::complex<float> turned = std::complex(x, y) * turn;
  x = turned.real();
  y = turned.imag();
}

/// A frame's colours, for a keyframe that lies in it like this.
KeyframeUse use_of(int slot, const kernel::Placement& placement, Shading shading,
                   std::optional<ShaderScene> scene) {
  const std::complex step(placement.step_x, placement.step_y);
  shading = shading.magnified(std::abs(step));
  // The light stays where it is on the screen, so it turns against the keyframe.
  kernel::ShadeParameters& p = shading.parameters;
  turn_vector(p.light_x, p.light_y, std::conj(step) / std::abs(step));
  turn_vector(p.kalles.slope_x, p.kalles.slope_y, step / std::abs(step));
  if (scene) {
    const auto middle = [](int width, int height) {
      return std::complex(width / 2.0, height / 2.0);
    };
    scene->step = 1.0 / std::complex<double>(step);
    scene->origin = middle(scene->picture.width, scene->picture.height) -
                    scene->step * middle(placement.width, placement.height);
  }
  return {slot, shading, std::move(scene)};
}

Shading shading_of(const Colouring& colouring, Size size) {
  return Shading::of(colouring, colouring.locked_fit.value(), max_iterations, size);
}

}  // namespace

FilmFrames::FilmFrames(StillRenderer& renderer, VideoJob job, std::stop_token stop)
    : renderer_(renderer),
      job_(std::move(job)),
      stop_(std::move(stop)),
      timeline_(job_.film, job_.format.size),
      plan_(job_, timeline_),
      load_(plan_.totals().load),
      native_(load_.format),
      // A shader and kept keyframes need the escape data in the processor's memory anyway.
      may_use_device_(!load_.has_shader && job_.keyframes.empty()) {
  if (!job_.keyframes.empty()) kept_.emplace(job_.keyframes);
  renderer_.before_closing = [this] { leave_device(); };
}

FilmFrames::~FilmFrames() {
  renderer_.before_closing = {};
  leave_device();
}

void FilmFrames::leave_device() {
  if (!on_device_) return;
  for (const std::shared_future<void>& frame : writing_) {
    if (frame.valid()) frame.wait();
  }
  on_device_.reset();
  held_ = {};
  has_lost_mixer_ = true;
}

template <class Work>
auto FilmFrames::with_mixer(const Work& work) {
  if (has_lost_mixer_) throw MixerLost();
  try {
    return work(on_device_ ? *on_device_ : native_);
  } catch (const DeviceError& error) {
    const bool is_sound = spares_the_device(error) || error.call == "clCreateBuffer";
    throw MixerLost{is_sound ? nullptr : std::current_exception()};
  }
}

const LegFit& FilmFrames::fit_of(int number, const Progress& progress) {
  if (fits_.contains(number)) return fits_.at(number);
  const Stopwatch watch(times_.colours);
  const Leg& leg = timeline_.legs().at(number);
  const auto survey = [&](double at) {
    if (progress)
      progress("colours",
               (number + leg.covered(at)) / static_cast<double>(timeline_.legs().size()));
    const Goal goal = plan_.survey_goal(number, at);
    return kept_ ? kept_->fit(renderer_, goal, stop_) : renderer_.plan(goal, {}, stop_).fit;
  };
  return fits_.try_emplace(number, leg, leg.seconds() * job_.film.fps.per_second(), survey)
      .first->second;
}

void FilmFrames::fit_colours(std::span<const int> frames, const Progress& progress) {
  for (const int frame : frames) fit_of(timeline_.at(frame).leg, progress);
}

Colouring FilmFrames::colouring_at(const Timeline::Moment& moment, std::optional<int> side) {
  Colouring colouring = timeline_.colouring_at(moment, side);
  colouring.locked_fit =
      fit_of(moment.leg).at(colouring, timeline_.legs().at(moment.leg).covered(moment.progress));
  return colouring;
}

void FilmFrames::draw(const Keyframe& keyframe, int slot) {
  std::optional<Shading> fixed;
  if (keyframe.coloured_at)
    fixed = shading_of(colouring_at({keyframe.leg, *keyframe.coloured_at}), job_.format.size);
  const Stopwatch watch(times_.keyframes);
  const Goal goal = plan_.goal_of(keyframe);
  times_.texels += static_cast<double>(goal.size.area());
  if (kept_) {
    native_.begin_keyframe(slot, goal.size, goal.traces(), fixed);
    return native_.take_rows(slot, 0, cpu::view_of(kept_->escape_data(renderer_, goal, stop_)));
  }
  int64_t undecided = count_at_limit;
  const auto begin = [&](const StillPlan& plan) {
    if (plan.undecided_share > 0) undecided = plan.limit;
    with_mixer([&](Mixer&) {
      if (std::exchange(may_use_device_, false))
        on_device_ = make_device_mixer(renderer_.engine(), load_);
    });
    with_mixer([&](Mixer& mixer) { mixer.begin_keyframe(slot, goal.size, goal.traces(), fixed); });
  };
  const auto take = [&](const Band& band) {
    with_mixer([&](Mixer& mixer) {
      mixer.take_band(slot, band.first_row, renderer_.engine(), undecided);
    });
  };
  renderer_.render(goal, {begin, take}, {}, stop_);
}

int FilmFrames::hold(const Keyframe& keyframe, const std::optional<Keyframe>& other) {
  static_assert(Mixer::slots == 2);
  if (held_[0] == keyframe || held_[1] == keyframe) return held_[0] == keyframe ? 0 : 1;
  // Each side of a dissolve has a slot, so that a view which stands still is drawn only once.
  const bool is_taken = other && held_.at(keyframe.side) == other;
  const int slot = is_taken ? 1 - keyframe.side : keyframe.side;
  held_.at(slot).reset();
  draw(keyframe, slot);
  held_.at(slot) = keyframe;
  return slot;
}

void FilmFrames::expose(const Shot& shot, bool last, int tray) {
  Exposure exposure{.mix = shot.mix, .last = last};
  exposure.outer.slot = hold(shot.outer, shot.inner);
  if (shot.inner) exposure.inner.slot = hold(*shot.inner, shot.outer);
  if (!shot.outer.coloured_at) {
    const Colouring colouring = colouring_at(shot.moment, shot.outer.side);
    const Shading shading = shading_of(colouring, job_.format.size);
    std::optional<ShaderScene> scene;
    if (colouring.shader) {
      scene = {colouring, colouring.locked_fit.value(), job_.format.size,
               shot.view.radius.approximate(), shot.moment.time};
    }
    exposure.outer = use_of(exposure.outer.slot, shot.mix.outer, shading, scene);
    if (shot.inner) exposure.inner = use_of(exposure.inner.slot, shot.mix.inner, shading, scene);
  }
  const Stopwatch watch(times_.mixing);
  with_mixer([&](Mixer& mixer) { mixer.expose(exposure, tray); });
}

void FilmFrames::finish_writing(int tray) {
  const Stopwatch watch(times_.writing);
  if (const auto frame = std::exchange(writing_.at(tray), {}); frame.valid()) frame.get();
}

void FilmFrames::make(std::span<const int> frames, const Sink& sink, const Progress& progress) {
  const auto tray_of = [](size_t index) { return static_cast<int>(index % Mixer::trays); };
  size_t handed_over = 0;
  const auto hand_over = [&] {
    const Stopwatch watch(times_.mixing);
    const int tray = tray_of(handed_over);
    const std::string_view bytes = with_mixer([&](Mixer& mixer) { return mixer.collect(tray); });
    const auto write = [&sink, bytes, frame = frames[handed_over],
                        earlier = writing_.at(tray_of(handed_over + Mixer::trays - 1))]() mutable {
      if (earlier.valid()) std::exchange(earlier, {}).get();
      sink(frame, bytes);
    };
    writing_.at(tray) = std::async(std::launch::async, write);
    ++handed_over;
  };
  // A frame is collected only when the next has been made, so that its way from the device is free.
  const auto make_the_rest = [&] {
    for (size_t i = handed_over; i < frames.size(); ++i) {
      throw_if_stopped(stop_);
      if (progress) progress("frames", static_cast<double>(i) / static_cast<double>(frames.size()));
      finish_writing(tray_of(i));
      const std::vector<Shot> shots = plan_.shots_of(frames[i]);
      for (const Shot& shot : shots) expose(shot, &shot == &shots.back(), tray_of(i));
      if (i > handed_over) hand_over();
    }
    hand_over();
  };
  try {
    while (handed_over < frames.size()) {
      try {
        make_the_rest();
      } catch (const MixerLost& loss) {
        leave_device();
        has_lost_mixer_ = false;
        try {
          if (loss.cause) std::rethrow_exception(loss.cause);
        } catch (const DeviceError& error) {
          renderer_.give_up(error);
        }
      }
    }
    for (int tray = 0; tray < Mixer::trays; ++tray) finish_writing(tray);
  } catch (...) {
    writing_ = {};  // This waits for the sink, which the caller may be about to destroy.
    throw;
  }
}

}  // namespace mscope

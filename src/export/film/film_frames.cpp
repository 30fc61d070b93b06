#include "export/film/film_frames.h"

#include <numbers>

#include "base/error.h"

namespace mscope {

namespace {

constexpr double most_fits_per_leg = 512;

/// The degrees by which a frame's view is turned anticlockwise, as seen in its keyframes.
double frame_turn(const Timeline::Leg& leg, const Timeline::Moment& moment) {
  const double turn = moment.rotation - leg.last_rotation;
  return leg.flight.deeper_end().reflected ? -turn : turn;
}

void turn_vector(float& x, float& y, double degrees) {
  const std::complex<double> turned =
      std::complex<double>(x, y) * std::polar(1.0, degrees * std::numbers::pi / 180);
  x = static_cast<float>(turned.real());
  y = static_cast<float>(turned.imag());
}

}  // namespace

FilmFrames::FilmFrames(StillRenderer& renderer, const VideoJob& job, std::vector<int> frames,
                       const Progress& progress, const std::stop_token& stop)
    : job_(job),
      timeline_(job.film, job.format.size),
      frames_(std::move(frames)),
      source_(renderer, job_, timeline_),
      mixer_(job.format.size),
      on_stop_(stop, [this] { stop_.request_stop(); }) {
  FrameSources last{{-1}, {-1}};
  for (const int frame : frames_) {
    const Timeline::Moment moment = timeline_.at(frame);
    if (!job.film.colouring.locked_fit && !fits_.contains(moment.leg))
      fit_leg(moment.leg, progress, stop);
    const FrameSources next = sources_of(timeline_, moment);
    for (const KeyframeId& id : keyframes_to_add(last, next)) wanted_.push_back(id);
    last = next;
  }
  start_keyframe();
}

FilmFrames::~FilmFrames() { stop_.request_stop(); }

// A fit to each frame would make the colours tremble, since it comes from a few samples. So there
// is one for each doubling, and the frames between blend them.
void FilmFrames::fit_leg(int leg, const Progress& progress, const std::stop_token& stop) {
  const Timeline::Leg& way = timeline_.legs().at(leg);
  const auto steps =
      static_cast<int>(std::clamp(std::ceil(way.flight.length()), 1.0, most_fits_per_leg));
  std::vector<Fit>& fits = fits_[leg];
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    if (progress) progress("colours", (leg + share) / static_cast<double>(timeline_.legs().size()));
    const Fit fit = source_.fit(
        {leg, share * way.flight.length(), std::lerp(way.first_rotation, way.last_rotation, share)},
        stop);
    // A view inside the set has nothing to fit to.
    fits.push_back(fit == Fit{} && step > 0 ? fits.back() : fit);
  }
}

Colouring FilmFrames::colouring_at(const Timeline::Moment& moment) const {
  const Timeline::Leg& leg = timeline_.legs().at(moment.leg);
  Colouring colouring = job_.film.colouring;
  colouring.offset = moment.palette_offset;
  if (!colouring.locked_fit) {
    const std::vector<Fit>& fits = fits_.at(moment.leg);
    const double place = static_cast<double>(fits.size() - 1) * moment.distance /
                         std::max(leg.flight.length(), 1e-300);
    const size_t before = std::min(static_cast<size_t>(place), fits.size() - 2);
    colouring.locked_fit =
        blend(fits[before], fits[before + 1], place - static_cast<double>(before));
  }
  return colouring;
}

void FilmFrames::start_keyframe() {
  if (wanted_.empty()) return;
  coming_ = std::async(std::launch::async,
                       [this, id = wanted_.front(), spent = std::move(spent_)]() mutable {
                         return source_.keyframe(id, std::move(spent), stop_.get_token());
                       });
}

const Keyframe& FilmFrames::keyframe(const KeyframeId& id) {
  for (const auto& [own_id, data] : ready_) {
    if (own_id == id) return data;
  }
  ready_.emplace_back(wanted_.front(), coming_.get());
  wanted_.pop_front();
  start_keyframe();
  return ready_.back().second;
}

std::span<const Light> FilmFrames::next() {
  throw_if_stopped(stop_.get_token());
  const int frame = frames_.at(made_++);
  const Timeline::Moment moment = timeline_.at(frame);
  const FrameSources sources = sources_of(timeline_, moment);
  ready_.remove_if([&](auto& old) {
    if (old.first == sources.outer || old.first == sources.inner) return false;
    spent_ = std::move(old.second);
    return true;
  });
  const Timeline::Leg& leg = timeline_.legs().at(moment.leg);
  const Colouring colouring = colouring_at(moment);
  const Fit& fit = colouring.locked_fit.value();
  Shading shading = Shading::of(colouring, fit, max_iterations, job_.format.size);
  // The light stays where it is on the screen, so it turns against the keyframes.
  const double turn = frame_turn(leg, moment);
  kernel::ShadeParameters& p = shading.parameters;
  turn_vector(p.light_x, p.light_y, turn);
  turn_vector(p.kalles.slope_x, p.kalles.slope_y, -turn);
  std::optional<ShaderScene> scene;
  if (colouring.shader) {
    scene = {colouring, fit, job_.format.size, timeline_.view_at(moment).radius.approximate(),
             frame / job_.film.fps.per_second()};
  }
  const Keyframe& outer = keyframe(sources.outer);
  return mixer_.mix(outer, keyframe(sources.inner), sources.height, shading,
                    canvas_size(leg, job_.format.size), turn, std::move(scene));
}

}  // namespace mscope

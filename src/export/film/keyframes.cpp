#include "export/film/keyframes.h"

#include <algorithm>
#include <numbers>

#include "export/film/path/leg_fit.h"

namespace mscope {

namespace {

/// The samples across a pixel. With fewer, the frames are measurably further from a still's.
constexpr int keyframe_density = 2;
/// The inner keyframe fades in over this share of a doubling, so that its detail does not pop up.
constexpr double fade_in = 0.35;
/// It also fades toward its edge, over this share of the room between that and the frame's.
constexpr double edge_share = 0.15;
/// The most times that a keyframe may have the frame's area, for the sake of memory.
constexpr double most_growth = 3;

/// Motion blur takes exposures this many pixels apart, within these numbers.
constexpr double pixels_per_exposure = 1.5;
constexpr int least_morph_exposures = 4;
constexpr int most_drawn_exposures = 8;
constexpr int most_exposures = 32;

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

kernel::Placement placement_of(const Keyframe& keyframe, const View& view, Size frame) {
  const double step =
      (pixel_size(view, frame) / pixel_size(keyframe.view, keyframe.size)).to_double();
  const double degrees = std::remainder(view.rotation - keyframe.view.rotation, 360);
  // Rows run downward, which reverses the angle.
  const std::complex<double> across =
      std::polar(step, std::abs(degrees) < 1e-6 ? 0 : radians(view.reflected ? degrees : -degrees));
  return {keyframe.size.width, keyframe.size.height, static_cast<float>(across.real()),
          static_cast<float>(across.imag()), static_cast<float>(std::max(step, 1.0))};
}

bool has_relief(const Leg& leg) {
  return depends_on_scale(Shading::of(leg.end(0).location.colouring, {}));
}

}  // namespace

int KeyframePlan::density() const { return keyframe_density * job_.format.supersample; }

const KeyframePlan::Doubling& KeyframePlan::doubling_below(int leg_number, int end, int height) {
  const auto [entry, is_new] = doublings_.try_emplace({leg_number, end, height});
  Doubling& doubling = entry->second;
  if (!is_new) return doubling;
  const Leg& leg = timeline_.legs().at(leg_number);
  const auto magnification = [&](double progress) {
    return leg.flight().magnification_at(leg.covered(progress) * leg.flight().length());
  };
  // This number rises all along a leg: up from the first end, across, and down to the last.
  constexpr double across = 1e8;
  const auto stage_of = [](Flight::Magnification at) {
    return at.end == 0 ? std::ceil(at.height) : 2 * across - std::ceil(at.height);
  };
  const auto start_of = [&](double stage) {
    return first_progress([&](double progress) {
      const auto at = magnification(progress);
      return (at ? stage_of(*at) : across) >= stage;
    });
  };
  const double stage = stage_of({end, static_cast<double>(height)});
  const double first = start_of(stage);
  const double last = start_of(stage + 1);
  doubling.top = height == 0 ? end : end == 0 ? last : first;
  doubling.frames = (last - first) * leg.seconds() * job_.film.fps.per_second();

  // The keyframe is turned as the frame that is nearest it. Later frames have shrunk by the time
  // that they have turned, so only a fast spin needs a keyframe beyond the frame's own shape.
  const auto [width, tall] = job_.format.size;
  Point covers{static_cast<double>(width), static_cast<double>(tall)};
  constexpr int samples = 64;
  for (int i = 0; i <= samples; ++i) {
    const double progress = std::lerp(first, last, static_cast<double>(i) / samples);
    const double angle = radians(leg.rotation_at(progress) - leg.rotation_at(doubling.top));
    const auto at = magnification(progress);
    if (!at || std::abs(angle) < 1e-8) continue;
    const double scale = std::exp2(std::min(at->height - height, 0.0));
    const auto extent = [&](double own, double other) {
      // The corner may have come further out between two samples.
      const double widest = std::atan2(other, own);
      return scale * std::hypot(own, other) * std::cos(std::max(widest - std::abs(angle), 0.0));
    };
    covers = {std::max(covers.x, extent(width, tall)), std::max(covers.y, extent(tall, width))};
  }
  const double exposures = doubling.frames * (job_.film.shutter > 0 ? most_drawn_exposures : 1);
  doubling.is_blended = covers.x * covers.y < std::min(exposures, most_growth) * width * tall;
  if (!doubling.is_blended) covers = {static_cast<double>(width), static_cast<double>(tall)};
  doubling.size = {static_cast<int>(std::ceil(covers.x * density())),
                   static_cast<int>(std::ceil(covers.y * density()))};
  return doubling;
}

Keyframe KeyframePlan::with_colours(Keyframe keyframe, double progress) const {
  const Leg& leg = timeline_.legs().at(keyframe.leg);
  if (!timeline_.cycles() && !leg.morph().changes_the_colours() && LegFit::is_fixed(leg) &&
      !leg.end(0).location.colouring.shader && !(leg.turns() && has_relief(leg))) {
    keyframe.coloured_at = progress;
  }
  return keyframe;
}

Keyframe KeyframePlan::keyframe_at(int leg_number, int side, int end, int height) {
  const Leg& leg = timeline_.legs().at(leg_number);
  const Doubling& doubling = doubling_below(leg_number, end, height);
  View view = leg.flight().view_of({end, static_cast<double>(height)});
  view.rotation = leg.rotation_at(doubling.top);
  view.reflected = leg.end(side).location.view.reflected;
  if (const double scale = doubling.size.height / (1.0 * density() * job_.format.size.height);
      scale != 1)
    view.radius = Decimal::from(view.radius.approximate() * scale);
  return with_colours({leg_number, side, view, doubling.size}, doubling.top);
}

Shot KeyframePlan::shot_at(const Timeline::Moment& moment, int side) {
  const Leg& leg = timeline_.legs().at(moment.leg);
  const Size frame = job_.format.size;
  Shot shot{moment, leg.view_at(moment.progress, side)};
  const auto at = leg.magnification_at(moment.progress);
  const int above = at ? static_cast<int>(std::ceil(at->height)) : 0;
  // A dissolve would need four keyframes at once.
  const double dissolved = leg.dissolved(moment.progress);
  if (at && (dissolved == side || above == 0) &&
      doubling_below(moment.leg, at->end, above).is_blended) {
    shot.outer = keyframe_at(moment.leg, side, at->end, above);
    shot.frames_served = doubling_below(moment.leg, at->end, above).frames;
    if (const double below = above - at->height; below > 0) {
      shot.inner = keyframe_at(moment.leg, side, at->end, above - 1);
      shot.mix.inner = placement_of(*shot.inner, shot.view, frame);
      shot.mix.inner_share = static_cast<float>(std::min(below / fade_in, 1.0));
      // The slope at its edge narrows as that nears the frame's, and is gone when they meet.
      shot.mix.edge_steepness =
          static_cast<float>(1 / std::max(edge_share * (std::exp2(1 - below) - 1), 1e-9));
    }
  } else {
    shot.outer = with_colours(
        {moment.leg, side, shot.view, {frame.width * density(), frame.height * density()}},
        moment.progress);
  }
  shot.mix.outer = placement_of(shot.outer, shot.view, frame);
  return shot;
}

int KeyframePlan::exposures_of(int frame) const {
  if (job_.film.shutter == 0) return 1;
  const Size size = job_.format.size;
  const Timeline::Moment opening = timeline_.at(frame - job_.film.shutter / 720);
  const Timeline::Moment closing = timeline_.at(frame + job_.film.shutter / 720);
  const View from = timeline_.view_at(opening);
  const View to = timeline_.view_at(closing);
  double pixels = 0;
  for (const Point corner : {Point{0, 0}, Point{1.0 * size.width, 1.0 * size.height}}) {
    const Point moved_to =
        point_at(to, size, centre_offset(to, from) + offset_of(from, size, corner));
    pixels = std::max(pixels, std::hypot(moved_to.x - corner.x, moved_to.y - corner.y));
  }
  const Timeline::Moment now = timeline_.at(frame);
  const bool is_drawn = !timeline_.legs().at(now.leg).magnification_at(now.progress);
  const bool morphs =
      !same_fractal(from, to) || timeline_.colouring_at(opening) != timeline_.colouring_at(closing);
  return static_cast<int>(std::clamp<double>(std::ceil(pixels / pixels_per_exposure),
                                             morphs       ? least_morph_exposures
                                             : from != to ? 2
                                                          : 1,
                                             is_drawn ? most_drawn_exposures : most_exposures));
}

std::vector<Shot> KeyframePlan::shots_of(int frame) {
  std::vector<Shot> shots;
  const int exposures = exposures_of(frame);
  for (int i = 0; i < exposures; ++i) {
    const Timeline::Moment moment =
        timeline_.at(frame + job_.film.shutter / 360 * ((i + 0.5) / exposures - 0.5));
    const double later = timeline_.legs().at(moment.leg).dissolved(moment.progress);
    for (const int side : {0, 1}) {
      const double share = side == 0 ? 1 - later : later;
      if (share == 0) continue;
      shots.push_back(shot_at(moment, side));
      shots.back().mix.weight = static_cast<float>(share / exposures);
    }
  }
  shots.front().mix.first = 1;
  return shots;
}

// All of a leg's pictures ask for the orbit that its deepest needs, so that they share one.
Goal KeyframePlan::goal_on_leg(int leg, const View& view, Size size) const {
  const View& deepest = timeline_.legs().at(leg).flight().deeper_end();
  return {.view = view,
          .size = size,
          .precision = job_.precision,
          .least_orbit_bits = reference_bits(deepest, {2 * job_.format.size.width * density(),
                                                       2 * job_.format.size.height * density()}),
          .limit_guess = deepest.iterations.value_or(0),
          .undecided_escape = true};
}

Goal KeyframePlan::goal_of(const Keyframe& keyframe) const {
  const Leg& leg = timeline_.legs().at(keyframe.leg);
  Goal goal = goal_on_leg(keyframe.leg, keyframe.view, keyframe.size);
  goal.want_pixels = false;
  goal.extra_traces = all_traces_for(leg.colouring_at(0, keyframe.side))
                          .with(all_traces_for(leg.colouring_at(1, keyframe.side)));
  // A shader, or another program's method, may make a colour of the least difference between
  // counts.
  const Colouring& colouring = leg.end(keyframe.side).location.colouring;
  goal.may_interpolate = !colouring.shader && PaletteCurve::exists_for(colouring);
  return goal;
}

Goal KeyframePlan::survey_goal(int leg, double progress) const {
  return goal_on_leg(leg, timeline_.view_at({leg, progress}), job_.format.size);
}

KeyframePlan::Totals KeyframePlan::totals() {
  Totals totals{{frame_format_of(job_)}};
  MixerLoad& load = totals.load;
  const auto note = [&](const Keyframe& keyframe) {
    load.keyframe_area = std::max(load.keyframe_area, keyframe.size.area());
    const bool scales = has_relief(timeline_.legs().at(keyframe.leg));
    if (keyframe.coloured_at) load.paintings = std::max(load.paintings, scales ? 2 : 1);
    if (!keyframe.coloured_at || scales)
      load.channel_bytes = std::max(load.channel_bytes, channel_bytes(goal_of(keyframe).traces()));
  };
  for (int number = 0; const Leg& leg : timeline_.legs()) {
    for (const int side : {0, 1}) {
      note(shot_at({number, static_cast<double>(side)}, side).outer);
      load.has_shader |= leg.end(side).location.colouring.shader.has_value();
    }
    load.has_several_exposures |= leg.morph().has_sides() || job_.film.shutter > 0;
    ++number;
  }
  const auto [first, end] = frames_of(job_, timeline_);
  const int samples = std::min(end - first, 200);
  const double each = static_cast<double>(end - first) / samples;
  for (int i = 0; i < samples; ++i) {
    const int frame = first + static_cast<int>((i + 0.5) * each);
    const std::vector<Shot> shots = shots_of(frame);
    const bool stands = frame > first && shots_of(frame - 1).back().outer == shots.back().outer;
    for (const Shot& shot : shots) {
      note(shot.outer);
      const double made = shot.frames_served > 0 ? shot.mix.weight / shot.frames_served : !stands;
      totals.keyframes += each * made;
      totals.texels += each * made * static_cast<double>(shot.outer.size.area());
      totals.exposures += each;
    }
  }
  return totals;
}

}  // namespace mscope

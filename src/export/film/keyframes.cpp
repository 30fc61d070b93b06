#include "export/film/keyframes.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "base/files.h"
#include "base/hash.h"
#include "io/pictures/escape_data_file.h"

namespace mscope {

namespace {

/// All of a leg's pictures ask for the orbit that its deepest needs, so that they share one.
Goal goal_on_leg(const VideoJob& job, const Timeline::Leg& leg, const View& view, Size size) {
  const int density = keyframe_density(job);
  return {.view = view,
          .size = size,
          .precision = job.precision,
          .least_orbit_bits = reference_bits(
              leg.flight.deeper_end(),
              {2 * job.format.size.width * density, 2 * job.format.size.height * density}),
          .limit_guess = leg.flight.deeper_end().iterations.value_or(0),
          .undecided_escape = true};
}

}  // namespace

FrameSources sources_of(const Timeline& timeline, const Timeline::Moment& moment) {
  const auto magnified = timeline.legs().at(moment.leg).flight.magnification_at(moment.distance);
  if (!magnified) {
    const KeyframeId own{moment.leg, std::nullopt, moment.distance};
    return {own, own};
  }
  const auto [end, height] = *magnified;
  return {{moment.leg, end, std::ceil(height)},
          {moment.leg, end, std::floor(height)},
          height - std::floor(height)};
}

std::vector<KeyframeId> keyframes_to_add(const FrameSources& last, const FrameSources& next) {
  std::vector<KeyframeId> ids{next.outer};
  if (next.inner != next.outer) ids.push_back(next.inner);
  std::erase(ids, last.outer);
  std::erase(ids, last.inner);
  return ids;
}

int count_keyframes(const Timeline& timeline) {
  size_t count = 0;
  FrameSources last{{-1}, {-1}};
  for (int frame = 0; frame < timeline.frames(); ++frame) {
    const FrameSources next = sources_of(timeline, timeline.at(frame));
    count += keyframes_to_add(std::exchange(last, next), next).size();
  }
  return static_cast<int>(count);
}

Size canvas_size(const Timeline::Leg& leg, Size frame) {
  if (!leg.turns()) return frame;
  // The side is even, like the frame's, so that their pixels line up. Turning needs a margin.
  const int side = 2 * static_cast<int>(std::ceil(std::hypot(frame.width, frame.height) / 2)) + 6;
  return {side, side};
}

Goal keyframe_goal(const VideoJob& job, const Timeline& timeline, const KeyframeId& id) {
  const Timeline::Leg& leg = timeline.legs().at(id.leg);
  View view = id.end ? leg.flight.view_of({*id.end, id.place}) : leg.flight.view_at(id.place);
  view.rotation = leg.last_rotation;
  const Size canvas = canvas_size(leg, job.format.size);
  if (canvas != job.format.size) {
    view.radius = Decimal::from(view.radius.approximate() *
                                (static_cast<double>(canvas.height) / job.format.size.height));
  }
  const int density = keyframe_density(job);
  Goal goal = goal_on_leg(job, leg, view, {canvas.width * density, canvas.height * density});
  goal.want_pixels = false;
  goal.want_escape_data = true;
  goal.extra_traces = all_traces_for(job.film.colouring);
  return goal;
}

KeyframeSource::KeyframeSource(StillRenderer& renderer, const VideoJob& job,
                               const Timeline& timeline)
    : renderer_(renderer), job_(job), timeline_(timeline) {
  if (job.keyframes.empty()) return;
  std::error_code error;
  std::filesystem::create_directories(job.keyframes, error);
  if (error) {
    throw std::runtime_error(
        fmt::format("cannot make {}: {}", job.keyframes.string(), error.message()));
  }
}

std::filesystem::path KeyframeSource::file_for(const Goal& goal, const char* ending) const {
  if (job_.keyframes.empty()) return {};
  const std::string key =
      fmt::format("{} {} {}x{} {}", MANDELSCOPE_VERSION, name_of(goal.precision), goal.size.width,
                  goal.size.height, view_to_line(goal.view));
  return job_.keyframes / stable_hash(key).append(ending);
}

Keyframe KeyframeSource::keyframe(const KeyframeId& id, Keyframe spent,
                                  const std::stop_token& stop) {
  const Goal goal = keyframe_goal(job_, timeline_, id);
  const auto render_into = [&](Keyframe& target) {
    renderer_.render(
        goal, {.band = [&](const Band& band) { target.set_rows(band.first_row, band); }}, {}, stop);
  };
  const Colouring& colouring = job_.film.colouring;
  const bool compact = !colouring.shader && Shading::of(colouring, {}).parameters.steps == 0;
  Keyframe keyframe = std::move(spent);
  keyframe.resize(goal.size, goal.traces(), compact);
  const std::filesystem::path file = file_for(goal, "");
  if (file.empty()) {
    render_into(keyframe);
    return keyframe;
  }
  // The files have the channels whole, so that they serve any colouring.
  Keyframe spare;
  Keyframe& whole = compact ? spare : keyframe;
  whole.resize(goal.size, goal.traces(), false);
  if (!load_escape_data(file, whole.channels)) {
    render_into(whole);
    save_escape_data(file, whole.channels);
  }
  if (compact) keyframe.set_rows(0, whole.channels);
  return keyframe;
}

Fit KeyframeSource::fit(const Timeline::Moment& moment, const std::stop_token& stop) {
  static_assert(std::is_trivially_copyable_v<Fit>);
  const Goal goal = goal_on_leg(job_, timeline_.legs().at(moment.leg), timeline_.view_at(moment),
                                job_.format.size);
  const std::filesystem::path file = file_for(goal, ".fit");
  Fit fit;
  if (std::error_code ignored; std::filesystem::file_size(file, ignored) == sizeof fit) {
    std::memcpy(&fit, read_file(file, sizeof fit).data(), sizeof fit);
    return fit;
  }
  fit = renderer_.plan(goal, {}, stop).fit;
  if (!file.empty()) write_file_atomically(file, {reinterpret_cast<const char*>(&fit), sizeof fit});
  return fit;
}

}  // namespace mscope

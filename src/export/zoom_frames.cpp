#include "export/zoom_frames.h"

#include "base/error.h"

namespace mscope {

namespace {

Goal keyframe_request(const VideoJob& job) {
  const int density = keyframe_density(job);
  const Size size{job.size.width * density, job.size.height * density};
  return {.colouring = job.location.colouring,
          .size = size,
          .precision = job.precision,
          .want_pixels = false,
          .want_escape_data = true,
          .least_orbit_bits = reference_bits(job.location.view, size)};
}

}  // namespace

ZoomPath path_of(const VideoJob& job) {
  const int frames = std::max(1, static_cast<int>(std::lround(job.seconds * job.fps)));
  return {job.location.view, job.size, frames, job.fps};
}

ZoomFrames::ZoomFrames(StillRenderer& renderer, const VideoJob& job, std::vector<int> frames,
                       const Progress& progress, const std::stop_token& stop)
    : path_(path_of(job)),
      frames_(std::move(frames)),
      maker_(renderer, keyframe_request(job),
             ZoomColours::along(path_, renderer, keyframe_request(job), progress, stop),
             keyframe_density(job)),
      mixer_(job.size),
      on_stop_(stop, [this] { stop_.request_stop(); }) {
  for (const int frame : frames_) {
    for (const double height : path_.keyframe_heights(frame)) {
      if (wanted_.empty() || height < wanted_.back()) wanted_.push_back(height);
    }
  }
  start_keyframe();
}

ZoomFrames::~ZoomFrames() { stop_.request_stop(); }

void ZoomFrames::start_keyframe() {
  if (wanted_.empty()) return;
  coming_ = std::async(std::launch::async, [this, view = path_.keyframe_view(wanted_.front()),
                                            spent = std::move(spent_)]() mutable {
    return maker_.make(view, std::move(spent), stop_.get_token());
  });
}

const Keyframe& ZoomFrames::keyframe(double height) {
  if (!ready_.contains(height)) {
    ready_.emplace(wanted_.front(), coming_.get());
    wanted_.pop_front();
    start_keyframe();
  }
  return ready_.at(height);
}

std::string_view ZoomFrames::next() {
  throw_if_stopped(stop_.get_token());
  const int frame = frames_.at(made_++);
  const auto [above, below] = path_.keyframe_heights(frame);
  for (auto old = ready_.upper_bound(above); old != ready_.end(); old = ready_.erase(old)) {
    spent_ = std::move(old->second);
  }
  const Keyframe& outer = keyframe(above);
  return mixer_.mix(outer, keyframe(below), path_.height(frame) - below);
}

}  // namespace mscope

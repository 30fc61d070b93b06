#pragma once

#include <deque>
#include <future>
#include <list>
#include <map>

#include "export/film/frame_mixer.h"
#include "export/film/keyframes.h"

namespace mscope {

/// Makes some of a film's frames, in order. The device renders the next keyframe while the
/// processor colours and mixes frames from the last two.
class FilmFrames {
 public:
  /// Fits the palette along the film first. Throws Cancelled.
  FilmFrames(StillRenderer& renderer, const VideoJob& job, std::vector<int> frames,
             const Progress& progress, const std::stop_token& stop);
  ~FilmFrames();

  /// The frame's light, which lasts until the next call. Throws Cancelled.
  std::span<const Light> next();

 private:
  void fit_leg(int leg, const Progress& progress, const std::stop_token& stop);
  /// Its fit is always locked.
  Colouring colouring_at(const Timeline::Moment& moment) const;
  void start_keyframe();
  const Keyframe& keyframe(const KeyframeId& id);

  VideoJob job_;
  Timeline timeline_;
  std::vector<int> frames_;
  size_t made_ = 0;
  std::map<int, std::vector<Fit>> fits_;  ///< For each leg, at equal steps from end to end.
  std::deque<KeyframeId> wanted_;         ///< The first is the one that `coming_` holds.
  std::list<std::pair<KeyframeId, Keyframe>> ready_;
  Keyframe spent_;
  KeyframeSource source_;
  FrameMixer mixer_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> on_stop_;
  std::future<Keyframe> coming_;
};

}  // namespace mscope

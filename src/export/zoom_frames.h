#pragma once

#include <deque>
#include <future>
#include <map>

#include "export/frame_mixer.h"
#include "export/video.h"
#include "export/zoom_path.h"

namespace mscope {

/// A keyframe has this many texels across each pixel of the video.
inline int keyframe_density(const VideoJob& job) { return 2 * job.supersample; }

ZoomPath path_of(const VideoJob& job);

/// Makes some of a video's frames, in order. The device renders the next keyframe while the
/// processor mixes frames from the last two.
class ZoomFrames {
 public:
  /// Surveys the whole zoom for its colours first. Throws Cancelled.
  ZoomFrames(StillRenderer& renderer, const VideoJob& job, std::vector<int> frames,
             const Progress& progress, const std::stop_token& stop);
  ~ZoomFrames();

  /// As FrameMixer::mix() gives it. Throws Cancelled.
  std::string_view next();

 private:
  void start_keyframe();
  const Keyframe& keyframe(double height);

  ZoomPath path_;
  std::vector<int> frames_;
  size_t made_ = 0;
  std::deque<double> wanted_;  ///< Heights. The first is the one that `coming_` holds.
  std::map<double, Keyframe> ready_;
  Keyframe spent_;
  KeyframeMaker maker_;
  FrameMixer mixer_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> on_stop_;
  std::future<Keyframe> coming_;
};

}  // namespace mscope

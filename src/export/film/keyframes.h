#pragma once

#include "export/film/keyframe.h"
#include "export/film/timeline.h"
#include "export/film/video.h"

namespace mscope {

/// Names a keyframe. A frame that only magnifies an end of its leg is mixed from that end's
/// keyframes at the whole heights above and below it. Any other frame is a keyframe of its own.
struct KeyframeId {
  int leg = 0;
  std::optional<int> end;  ///< As in Flight::Magnification; absent for a frame's own keyframe.
  double place = 0;        ///< The height above that end, or else the distance along the flight.

  bool operator==(const KeyframeId&) const = default;
};

struct FrameSources {
  KeyframeId outer;
  KeyframeId inner;   ///< The same as `outer` when one is enough.
  double height = 0;  ///< As for FrameMixer::mix().
};

FrameSources sources_of(const Timeline& timeline, const Timeline::Moment& moment);

/// Those that `next` needs and `last` lacks, the outer one first.
std::vector<KeyframeId> keyframes_to_add(const FrameSources& last, const FrameSources& next);

/// How many keyframes the whole film needs.
int count_keyframes(const Timeline& timeline);

/// A keyframe has this many samples across each pixel of the video.
inline int keyframe_density(const VideoJob& job) { return 2 * job.format.supersample; }

/// What a leg's keyframes cover, in the video's pixels. In a leg that turns, it is a square around
/// the frame's diagonal.
Size canvas_size(const Timeline::Leg& leg, Size frame);

Goal keyframe_goal(const VideoJob& job, const Timeline& timeline, const KeyframeId& id);

/// Computes what a film needs of the fractal, or takes it from the job's keyframe folder.
class KeyframeSource {
 public:
  KeyframeSource(StillRenderer& renderer, const VideoJob& job, const Timeline& timeline);

  /// Reuses the memory of `spent`, which may be empty.
  Keyframe keyframe(const KeyframeId& id, Keyframe spent, const std::stop_token& stop);

  /// The fit that `render` would give this moment's view.
  Fit fit(const Timeline::Moment& moment, const std::stop_token& stop);

 private:
  /// Empty when the job keeps no keyframes.
  std::filesystem::path file_for(const Goal& goal, const char* ending) const;

  StillRenderer& renderer_;
  const VideoJob& job_;
  const Timeline& timeline_;
};

}  // namespace mscope

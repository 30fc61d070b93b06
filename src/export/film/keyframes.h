#pragma once

#include <map>

#include "export/film/mixer/mixer.h"
#include "export/film/path/timeline.h"
#include "export/film/video.h"

namespace mscope {

/// A picture that frames are made from.
struct Keyframe {
  int leg = 0;
  int side = 0;
  View view;
  Size size;
  /// When its colours never change: the leg's progress at which they are taken.
  std::optional<double> coloured_at;

  bool operator==(const Keyframe&) const = default;
};

/// One exposure of a frame, before it has its colours.
struct Shot {
  Timeline::Moment moment;
  View view;
  Keyframe outer;
  std::optional<Keyframe> inner;
  kernel::MixParameters mix{};
  double frames_served = 0;  ///< By `outer`, when frames are blended from it; otherwise 0.
};

/// Decides what each frame is made from. That depends on the job alone, so that shards agree.
///
/// While a film only magnifies and turns a view, it has a keyframe for each doubling, and a frame
/// blends the two around it. Where that would take more samples than drawing each frame, and
/// everywhere else, a frame is a keyframe of its own.
class KeyframePlan {
 public:
  /// Both must outlive it.
  KeyframePlan(const VideoJob& job, const Timeline& timeline) : job_(job), timeline_(timeline) {}

  /// In order of time.
  std::vector<Shot> shots_of(int frame);

  Goal goal_of(const Keyframe& keyframe) const;
  /// For the fit of the view at that progress.
  Goal survey_goal(int leg, double progress) const;

  /// What the film asks of a mixer, and how many keyframes and texels it needs, from a sample of
  /// its frames.
  struct Totals {
    MixerLoad load;
    double keyframes = 0;
    double texels = 0;
    double exposures = 0;
  };
  Totals totals();

 private:
  /// The part of a leg that lies within one doubling below a keyframe.
  struct Doubling {
    double top = 0;  ///< The progress at which it is nearest the keyframe.
    Size size;       ///< The keyframe's.
    double frames = 0;
    bool is_blended = false;
  };

  int density() const;
  const Doubling& doubling_below(int leg, int end, int height);
  Keyframe keyframe_at(int leg, int side, int end, int height);
  Keyframe with_colours(Keyframe keyframe, double progress) const;
  Shot shot_at(const Timeline::Moment& moment, int side);
  int exposures_of(int frame) const;
  Goal goal_on_leg(int leg, const View& view, Size size) const;

  const VideoJob& job_;
  const Timeline& timeline_;
  std::map<std::array<int, 3>, Doubling> doublings_;
};

}  // namespace mscope

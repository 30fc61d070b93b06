#pragma once

#include "present/presenter.h"
#include "render/backlog.h"
#include "render/live_renderer.h"
#include "render/renderer.h"

namespace mscope {

/// Where a ProgressiveFrame sends what it makes.
class FrameObserver {
 public:
  virtual ~FrameObserver() = default;
  /// Whether a newer request waits, so that work should end at the next convenient point.
  virtual bool is_superseded() = 0;
  /// Applies `change` to the status, together with a new picture if that has a texture.
  virtual void report(const std::function<void(LiveStatus&)>& change, LivePicture picture = {}) = 0;
};

/// One engine's frame, which it keeps up with a changing request: coarse at first, finer from the
/// focus outward, then anti-aliased. Whatever interrupts it, the next call carries on from there.
class ProgressiveFrame {
 public:
  ProgressiveFrame(Presenter& presenter, const Choice& choice, Precision precision,
                   ReferenceCache& references, FrameObserver& observer);

  /// Returns whether it got to the end. Throws Cancelled and DeviceError.
  bool draw(const LiveRequest& request, const std::stop_token& stop);

 private:
  void follow_view();
  void set_moving_budget();
  bool try_pan();
  void prepare();
  void warm_up();
  void find_limit();
  /// The largest stride that still saves time.
  int useful_stride(size_t area) const;
  int affordable_stride(size_t area) const;
  void compute(Backlog::Part& part, int stride, int64_t limit);
  void fill_blanks();
  bool refine();
  bool smooth();
  /// Reads the survey. Returns false if that shows the limit to be too low, and raises it.
  bool take_survey();
  /// Returns false, having published nothing, if the limit was raised and the frame starts over.
  bool publish();
  bool publishing_is_due() const;
  Shading shading() const;
  void report_phase(Phase phase, double progress);

  Presenter& presenter_;
  Renderer renderer_;
  FrameObserver& observer_;
  const bool on_gpu_;
  LiveRequest request_;
  std::stop_token stop_;

  // What the engine's frame holds.
  std::optional<View> view_;
  Size size_;
  Backlog backlog_;
  int64_t computed_limit_ = 0;
  int64_t shown_limit_ = 0;  // The automatic limit may turn out lower than the one computed with.
  bool limit_is_known_ = false;
  EscapeData survey_;
  Fit own_fit_;      // To the survey, whether or not the colours are locked.
  int samples_ = 0;  // In the anti-aliasing sum.

  std::vector<std::pair<Arithmetic, bool>> warm_kernels_;  // With whether they are for Julia sets.
  double ms_per_sample_ = 0;
  std::optional<Arithmetic> timed_arithmetic_;  // Absent when that time is of somewhere else.
  double moving_budget_ms_ = 0;
  Clock::time_point followed_;
  double present_ms_ = 0;
  Clock::time_point published_;
  FrameTime time_;  // Of the view so far.
  bool counted_ = false;
  bool panned_ = false;
};

}  // namespace mscope

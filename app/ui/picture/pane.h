#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "app/ui/devices/device_selector.h"
#include "app/ui/picture/picture_painter.h"
#include "render/live_renderer.h"

namespace mscope {

/// Lends renderers to panes. A closed pane's renderer waits here for the next pane, so that the
/// window never has to wait for a thread to end.
class RendererPool {
 public:
  explicit RendererPool(GlContext& context) : context_(context) {}
  RendererPool(const RendererPool&) = delete;
  RendererPool& operator=(const RendererPool&) = delete;
  /// Waits for the renderers. If that would mean waiting for a compiler, it ends the process.
  ~RendererPool();

  std::unique_ptr<LiveRenderer> borrow();
  void give_back(std::unique_ptr<LiveRenderer> renderer);

 private:
  GlContext& context_;
  std::shared_ptr<ReferenceCache> references_ =
      std::make_shared<ReferenceCache>(ReferenceCache::Storage::disk);
  std::vector<std::unique_ptr<LiveRenderer>> idle_;
};

/// A rectangle of the window that one device draws.
class Pane {
 public:
  static constexpr size_t max_times = 64;

  explicit Pane(RendererPool& renderers) : renderers_(renderers), renderer_(renderers.borrow()) {}
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
  ~Pane() { renderers_.give_back(std::move(renderer_)); }

  /// Must come before any other call.
  void use(const DeviceSelection& selection, Ranking ranking);

  /// Passes the request on if it is new, and takes the renderer's latest picture and status.
  void update(const Goal& request);

  /// Holds until resume(), or a request for another picture. Returns whether there was work to
  /// stop.
  bool stop();
  void resume();

  void draw(PicturePainter& painter) const;

  const DeviceSelection& selection() const { return selection_; }
  const Choice& first_choice() const { return ranking_.choices.front(); }
  const Goal& request() const { return request_; }
  const LiveStatus& status() const { return status_; }
  const LivePicture& picture() const { return picture_; }
  const std::deque<FrameTime>& times() const { return times_; }
  std::vector<Fallback> fallbacks() const;
  /// Why the device in use was chosen, to follow the word "because".
  std::string reason() const;
  bool request_granted() const { return ranking_.request_granted; }

  /// The requested view, with an automatic limit replaced by the one in use.
  View view_with_limit() const;

  /// Whether the newest picture, however coarse, is of the requested view.
  bool up_to_date() const;
  bool done() const { return status_.phase == LivePhase::done && up_to_date() && !request_.moving; }
  /// Whether the last update() brought a picture, and whether it brought a frame's time.
  bool has_new_picture() const { return new_picture_; }
  bool has_new_time() const { return new_time_; }

  Rect rect;

 private:
  std::optional<Placement> placed(const LivePicture& picture) const;
  void take(LivePicture picture);

  RendererPool& renderers_;
  std::unique_ptr<LiveRenderer> renderer_;
  DeviceSelection selection_;
  Ranking ranking_;
  Goal request_;
  bool request_sent_ = false;
  bool stopped_ = false;
  Clock::time_point awaited_since_;  ///< When a request first went beyond the newest picture.
  LiveStatus status_;
  LivePicture picture_;
  LivePicture backdrop_;
  bool new_picture_ = false;
  bool new_time_ = false;
  std::deque<FrameTime> times_;
};

}  // namespace mscope

#pragma once

#include "app/ui/model/difference.h"
#include "app/ui/model/notices.h"
#include "app/ui/model/task.h"
#include "app/ui/pane.h"

namespace mscope {

/// The machine's devices, and the panes in which they draw: one, or several side by side.
class Stage {
 public:
  /// Starts the probe. Until that ends, the native engine draws.
  Stage(Renderers& renderers, Notices& notices, GlApi api);

  /// Lays the panes out in `area`. The request's size is theirs to set.
  void arrange(Rect area, int gap);
  void update(LiveRequest request);
  void draw(PicturePainter& painter) const;

  bool stop();
  void resume();
  /// Moves each pane whose automatic device or route the latest measurements have changed.
  void follow_measurements();
  void shut_down();

  const Machine& machine() const { return machine_; }
  bool probing() const { return probe_.running(); }
  const std::vector<std::unique_ptr<Pane>>& panes() const { return panes_; }
  const Pane& first() const { return *panes_.front(); }
  /// A point of the window, from the corner of the pane that it lies in.
  Point within_pane(Point point) const;

  /// Every pane has its finished picture, from the device that it will keep.
  bool done() const;

  /// Gives each device a pane, once the probe has told what they are.
  void compare_all() { wants_all_ = true; }

  /// Between the first pane and `difference_with`. Absent until both have finished.
  const std::optional<Difference>& difference() const { return difference_; }
  const std::optional<Rect>& difference_rect() const { return difference_rect_; }

  Selection selection;
  std::vector<Selection> side_by_side;  ///< Empty for the one pane of `selection`.
  bool show_difference = false;
  size_t difference_with = 1;

 private:
  std::vector<Selection> selections() const {
    return side_by_side.empty() ? std::vector{selection} : side_by_side;
  }
  void choose_devices();
  void report_trouble(const Pane& pane, size_t known_fallbacks, Phase known_phase);
  void update_difference();

  Renderers& renderers_;
  Notices& notices_;
  Machine machine_ = Machine::native_only();
  Task probe_;
  Clock::time_point head_start_ends_ = Clock::now() + std::chrono::milliseconds(500);
  bool machine_is_new_ = false;
  bool wants_all_ = false;
  std::vector<std::unique_ptr<Pane>> panes_;

  std::optional<Rect> difference_rect_;
  std::optional<Difference> difference_;
  std::array<std::shared_ptr<const EscapeData>, 2> compared_;
  std::unique_ptr<Texture> difference_texture_;
};

}  // namespace mscope

#pragma once

#include "app/ui/picture/pane.h"
#include "fractal/analysis/count_difference.h"

namespace mscope {

/// The panes that show the picture: one for each selected device, and one for their differences.
class PaneGrid {
 public:
  PaneGrid(RendererPool& renderers, DeviceSelector& devices, Notices& notices)
      : renderers_(renderers), devices_(devices), notices_(notices) {}

  /// Sets the part of the window that the panes share, and the gap between them.
  void set_area(Rect area, int gap) {
    area_ = area;
    gap_ = gap;
  }
  /// Makes the panes match the selected devices, and lays them out.
  void arrange();
  /// Asks every pane for this picture, at the panes' own size.
  void update(Goal request);
  void draw(PicturePainter& painter) const;

  /// Returns whether there was work to stop.
  bool stop();
  void resume();
  /// Switches each pane whose automatic device or route the latest timings have changed.
  void follow_timings();
  void shut_down() { panes_.clear(); }

  const std::vector<std::unique_ptr<Pane>>& all() const { return panes_; }
  const Pane& first() const { return *panes_.front(); }
  Size pane_size() const { return first().rect.size(); }
  /// Converts a point of the window to the coordinates of the pane that it lies in.
  Point within_pane(Point point) const;
  /// Where those coordinates start. A cell of the last row may be wider than the first pane, and
  /// then shows more on both sides.
  Point origin_of(Rect cell) const;

  /// Whether every pane has its finished picture, from the device that it will keep.
  bool done() const;

  /// Compares the first pane with pane `difference_with`. Absent until both have finished.
  const std::optional<CountDifference>& difference() const { return difference_; }
  const std::optional<Rect>& difference_rect() const { return difference_rect_; }

  bool show_difference = false;
  size_t difference_with = 1;

 private:
  void assign_devices();
  void update_difference();

  RendererPool& renderers_;
  DeviceSelector& devices_;
  Notices& notices_;
  Clock::time_point head_start_ends_ = Clock::now() + std::chrono::milliseconds(500);
  Rect area_;
  int gap_ = 0;
  std::vector<std::unique_ptr<Pane>> panes_;

  std::optional<Rect> difference_rect_;
  std::optional<CountDifference> difference_;
  std::array<std::shared_ptr<const EscapeData>, 2> compared_;
  std::unique_ptr<Texture> difference_texture_;
};

}  // namespace mscope

#pragma once

#include "app/ui/commands/commands.h"
#include "app/ui/frame/work_list.h"
#include "app/ui/navigation/view_fields.h"
#include "app/ui/picture/pane_grid.h"

namespace mscope {

/// Shows the view as numbers that can be edited, and makes the commands' changes to it.
class LocationPanel {
 public:
  LocationPanel(Navigation& navigation, const PaneGrid& panes, ui::Commands& commands,
                WorkList& work, Notices& notices);

  /// By a tenth of the picture's height.
  void pan(int right, int down);
  void zoom(double octaves);
  void scale_limit(double factor);
  void reflect();
  void unskew();
  void remove_stretch();
  /// Returns whether the view was being unskewed.
  bool cancel() { return unskew_job_.cancel(); }

  void update();
  void draw();
  void draw_shape();

 private:
  Navigation& navigation_;
  const PaneGrid& panes_;
  ui::Commands& commands_;
  Notices& notices_;
  ViewFields fields_{navigation_, notices_};
  BackgroundJob unskew_job_;
};

}  // namespace mscope

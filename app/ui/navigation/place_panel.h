#pragma once

#include "app/ui/navigation/view_fields.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/widgets/shortcuts.h"

namespace mscope {

/// The Place section, which shows the view as editable numbers, and the keys that move the view.
class PlacePanel {
 public:
  PlacePanel(Navigation& navigation, const PaneGrid& panes, Notices& notices)
      : navigation_(navigation), panes_(panes), notices_(notices), fields_(navigation, notices) {}

  ShortcutGroup shortcuts();
  void draw();

 private:
  Navigation& navigation_;
  const PaneGrid& panes_;
  Notices& notices_;
  ViewFields fields_;
};

}  // namespace mscope

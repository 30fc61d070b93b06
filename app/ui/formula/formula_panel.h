#pragma once

#include "app/ui/formula/formula_dialog.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/widgets/dialogs.h"
#include "app/ui/widgets/shortcuts.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

/// The Formula section and its keys: the way to the formula dialog, and the view's stretch.
class FormulaPanel {
 public:
  FormulaPanel(Navigation& navigation, const PaneGrid& panes, Dialogs& dialogs, Notices& notices)
      : navigation_(navigation), panes_(panes), dialogs_(dialogs), notices_(notices) {}

  ShortcutGroup shortcuts();
  /// Returns whether the view was being unskewed.
  bool cancel() { return unskew_job_.cancel(); }

  /// Call once a frame.
  void update();
  void draw();
  void draw_card(ui::CardColumn& cards);

 private:
  void unskew();
  void reset_stretch();

  Navigation& navigation_;
  const PaneGrid& panes_;
  Dialogs& dialogs_;
  Notices& notices_;
  ViewFields fields_{navigation_, notices_};
  FormulaDialog formulas_{navigation_, notices_};
  const Dialog formulas_dialog_{"formulas", [this] { return formulas_.draw(); }};
  BackgroundJob unskew_job_;
};

}  // namespace mscope

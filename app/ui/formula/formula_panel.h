#pragma once

#include "app/ui/formula/formula_editor.h"
#include "app/ui/formula/formula_shelf.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/widgets/dialogs.h"
#include "app/ui/widgets/shortcuts.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

/// The Formula section and its keys: the dialog with the editor and the shelf, and the view's
/// stretch.
class FormulaPanel {
 public:
  FormulaPanel(Navigation& navigation, const PaneGrid& panes, Dialogs& dialogs, Notices& notices)
      : navigation_(navigation), panes_(panes), dialogs_(dialogs), notices_(notices) {}

  ShortcutGroup shortcuts();
  /// Returns whether the view was being unskewed.
  bool cancel() { return unskew_job_.cancel(); }

  /// As FormulaEditor::update().
  void update_editor() {
    notices_.attempt([&] { editor_.update(); });
  }
  /// Call once a frame.
  void update();
  void draw();
  void draw_card(ui::CardColumn& cards);

  const FormulaEditor& editor() const { return editor_; }
  /// The width of the dialog, which takes the side panel's place. It is 0 while that is closed.
  float dialog_width() const;

 private:
  bool draw_dialog();
  void unskew();
  void reset_stretch();

  Navigation& navigation_;
  const PaneGrid& panes_;
  Dialogs& dialogs_;
  Notices& notices_;
  ViewFields fields_{navigation_, notices_};
  FormulaEditor editor_{navigation_};
  FormulaShelf shelf_{navigation_, notices_};
  const Dialog formulas_dialog_{"formulas", [this] { return draw_dialog(); }};
  BackgroundJob unskew_job_;
};

}  // namespace mscope

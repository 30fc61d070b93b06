#pragma once

#include "app/ui/formula/formula_editor.h"
#include "app/ui/formula/formula_shelf.h"
#include "app/ui/picture/pane_grid.h"

namespace mscope {

/// The Formula tab: the editor, above the shelf.
class FormulaPanel {
 public:
  FormulaPanel(Navigation& navigation, const PaneGrid& panes, Notices& notices)
      : panes_(panes), notices_(notices), editor_(navigation), shelf_(navigation, notices) {}

  /// As FormulaEditor::update().
  void update_editor() {
    notices_.attempt([&] { editor_.update(); });
  }
  /// Call once a frame.
  void update(bool is_shown) {
    // The first picture of what was typed comes before any thumbnail.
    const Pane& pane = panes_.first();
    const bool is_awaited = !pane.up_to_date() && pane.status().phase == LivePhase::computing;
    notices_.attempt([&] { shelf_.update(is_shown && !is_awaited); });
  }
  void draw() {
    editor_.draw();
    shelf_.draw(editor_.keep_place);
  }

  const FormulaEditor& editor() const { return editor_; }
  FormulaShelf& shelf() { return shelf_; }

 private:
  const PaneGrid& panes_;
  Notices& notices_;
  FormulaEditor editor_;
  FormulaShelf shelf_;
};

}  // namespace mscope

#pragma once

#include "app/ui/colour/gradient_editor.h"
#include "app/ui/colour/looks_dialog.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/widgets/dialogs.h"
#include "app/ui/widgets/shortcuts.h"

namespace mscope {

/// The Colour section, its keys, and colour cycling.
class ColourPanel {
 public:
  ColourPanel(Navigation& navigation, const PaneGrid& panes, Dialogs& dialogs, FileChooser& chooser,
              Notices& notices)
      : navigation_(navigation),
        panes_(panes),
        dialogs_(dialogs),
        notices_(notices),
        gradient_(navigation, shelf_, chooser, notices) {}

  ShortcutGroup shortcuts();
  void update(double seconds);
  void draw();
  void shut_down() { shelf_.save_edits(); }

  bool cycling() const { return cycling_; }
  void set_cycling(bool on);

 private:
  void step_palette(int step);
  void shuffle_palette();
  void toggle_lock();
  void draw_palettes();
  void draw_switches();

  Navigation& navigation_;
  const PaneGrid& panes_;
  Dialogs& dialogs_;
  Notices& notices_;
  bool cycling_ = false;
  float turns_per_second_ = 0.1F;
  PaletteShelf shelf_{notices_};
  GradientEditor gradient_;
  const Dialog gradient_dialog_{"gradient", [this] { return gradient_.draw(); }};
  LooksDialog looks_{navigation_};
  const Dialog looks_dialog_{"looks", [this] { return looks_.draw(); }};
};

}  // namespace mscope

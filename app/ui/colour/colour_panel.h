#pragma once

#include "app/ui/colour/gradient_editor.h"
#include "app/ui/colour/looks_dialog.h"
#include "app/ui/colour/variations_dialog.h"
#include "app/ui/commands/commands.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/widgets/dialogs.h"

namespace mscope {

/// The Colour tab, its pages, and colour cycling.
class ColourPanel {
 public:
  ColourPanel(Navigation& navigation, const PaneGrid& panes, ui::Commands& commands,
              Dialogs& dialogs, FileChooser& chooser, Notices& notices)
      : navigation_(navigation),
        panes_(panes),
        commands_(commands),
        dialogs_(dialogs),
        notices_(notices),
        gradient_(navigation, shelf_, chooser, notices) {}

  void update(double seconds);
  void draw();
  void shut_down() { shelf_.save_edits(); }

  bool cycling() const { return cycling_; }
  void set_cycling(bool on);
  void step_palette(int step);
  void shuffle_palette();
  void toggle_lock();
  void toggle_looks() { dialogs_.toggle(looks_dialog_); }
  void toggle_variations() { dialogs_.toggle(variations_dialog_); }
  void toggle_gradient() { dialogs_.toggle(gradient_dialog_); }
  const PaletteShelf& shelf() const { return shelf_; }

 private:
  void draw_palettes();

  Navigation& navigation_;
  const PaneGrid& panes_;
  ui::Commands& commands_;
  Dialogs& dialogs_;
  Notices& notices_;
  bool cycling_ = false;
  float turns_per_second_ = 0.1F;
  PaletteShelf shelf_{notices_};
  GradientEditor gradient_;
  const Dialog gradient_dialog_{"gradient", [this] { return gradient_.draw(); }, "Edit gradient"};
  LooksDialog looks_{navigation_, panes_, notices_};
  const Dialog looks_dialog_{"looks", [this] { return looks_.draw(); }, "Looks"};
  VariationsDialog variations_{navigation_, panes_, notices_};
  const Dialog variations_dialog_{"variations", [this] { return variations_.draw(); }};
};

}  // namespace mscope

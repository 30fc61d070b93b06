#pragma once

#include "app/ui/colour/colour_panel.h"
#include "app/ui/colour/shader_panel.h"
#include "app/ui/commands/command_palette.h"
#include "app/ui/commands/help_dialog.h"
#include "app/ui/devices/devices_panel.h"
#include "app/ui/files/files_panel.h"
#include "app/ui/find/find_panel.h"
#include "app/ui/formula/formula_panel.h"
#include "app/ui/frame/layout.h"
#include "app/ui/frame/side_panel.h"
#include "app/ui/frame/toolbar.h"
#include "app/ui/inspect/inspector.h"
#include "app/ui/julia/julia_panel.h"
#include "app/ui/navigation/location_panel.h"
#include "app/ui/window/work_keeper.h"

namespace mscope {

/// Everything that the user operates. It makes the features, gives each the parts that it uses,
/// routes input to them and lays them out. What spans several features, such as Esc, is here too.
class Controls {
 public:
  Controls(GlContext& context, RendererPool& renderers, Navigation& navigation,
           DeviceSelector& devices, PaneGrid& panes, Preferences& preferences, Notices& notices);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;

  /// Acts on one frame's input. Returns how many shortcuts were pressed.
  int handle(const InputFrame& input, double seconds);
  /// Divides the window, and gives the panes their part of it.
  void arrange(Size window, float scale);
  /// As ShaderPanel::update().
  bool update_shader() { return shader_.update(); }
  /// Call once a frame, after the panes' update.
  void update(double seconds);
  /// With `always_notices`, notices are drawn even while the picture is alone.
  void draw(bool always_notices);

  /// Whether the arrows, Tab, Enter and Space work controls, in place of moving the picture.
  bool navigating() const;
  /// Whether the mouse is changing the picture, by any control.
  bool dragging() const;
  /// Whether a small picture, or the reading of a formula, is still to come.
  bool is_busy() const;
  void list_file(const std::filesystem::path& path) { files_.list(path); }
  void compare_devices() { commands_.run(commands_.named("Compare")); }

  /// Restores the last window's undo history and film plan, and keeps this one's.
  void keep_work() {
    notices_.attempt([&] { keeper_.emplace(navigation_, timeline_.draft()).restore(); });
  }

  /// Asks first when an unfinished picture or video would be lost.
  void request_quit();
  bool quitting() const { return quitting_; }
  /// Saves the work and the edited palettes, and closes the Julia preview.
  void shut_down();

  const Layout& layout() const { return layout_; }
  const ui::Commands& commands() const { return commands_; }
  const CommandPalette& command_palette() const { return palette_; }
  const WorkList& work() const { return work_; }
  const MouseGestures& gestures() const { return gestures_; }
  const ColourPanel& colour() const { return colour_; }
  const FormulaEditor& formula_editor() const { return formula_.editor(); }
  const FindPanel& find() const { return find_; }
  const Inspector& inspector() const { return inspector_; }
  const DevicesPanel& devices_panel() const { return devices_panel_; }
  const DeviceTimer& timer() const { return timer_; }
  const Exports& exports() const { return exports_; }
  const TimelinePanel& timeline() const { return timeline_; }
  const char* open_dialog() const { return chooser_.is_open() ? "file" : dialogs_.open_name(); }

 private:
  // These are in commands/command_table.cpp, with a function for each menu.
  std::vector<ui::CommandGroup> command_table();
  ui::CommandGroup file_commands();
  ui::CommandGroup edit_commands();
  ui::CommandGroup view_commands();
  ui::CommandGroup explore_commands();
  ui::CommandGroup colour_commands();
  ui::CommandGroup device_commands();
  ui::CommandGroup film_commands();
  ui::CommandGroup window_commands();
  ui::CommandGroup help_commands();
  /// All else that the command palette finds. It is in commands/palette_entries.cpp.
  std::vector<ui::CommandGroup> palette_entries();

  std::vector<Tab> tabs();
  /// Returns whether the key was used.
  bool press(const InputEvent& event);
  void escape();
  void toggle_picture_alone();
  void draw_location_tab();
  void draw_cards();
  bool draw_quit_question();

  Navigation& navigation_;
  DeviceSelector& devices_;
  PaneGrid& panes_;
  Preferences& preferences_;
  Notices& notices_;

  ui::Commands commands_{notices_};
  WorkList work_{notices_};
  Dialogs dialogs_;
  FileChooser chooser_{preferences_};
  DeviceTimer timer_;
  Exports exports_{devices_, work_, notices_};
  MouseGestures gestures_{navigation_, panes_, preferences_};
  LocationPanel location_{navigation_, panes_, commands_, work_, notices_};
  FormulaPanel formula_{navigation_, panes_, notices_};
  ColourPanel colour_{navigation_, panes_, commands_, dialogs_, chooser_, notices_};
  ShaderPanel shader_{navigation_, dialogs_, chooser_, notices_};
  FindPanel find_;
  JuliaPanel julia_{navigation_, find_.julia(), commands_, notices_};
  Inspector inspector_{navigation_, panes_, gestures_, preferences_};
  DevicesPanel devices_panel_{navigation_, devices_, panes_,   timer_,
                              commands_,   dialogs_, chooser_, notices_};
  TimelinePanel timeline_{navigation_, commands_, chooser_, notices_};
  FilesPanel files_{navigation_, panes_,       devices_, exports_, dialogs_,
                    chooser_,    preferences_, notices_, timeline_};
  std::optional<WorkKeeper> keeper_;

  Layout layout_;
  Toolbar toolbar_{commands_};
  SidePanel panel_{preferences_, dialogs_, tabs()};
  CommandPalette palette_{commands_};
  const Dialog help_dialog_{"help", [this] { return draw_help_dialog(commands_); }};
  const Dialog quit_dialog_{"quit", [this] { return draw_quit_question(); }};
  bool had_popup_ = false;
  bool quitting_ = false;
};

}  // namespace mscope

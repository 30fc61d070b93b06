#pragma once

#include "app/ui/colour/colour_panel.h"
#include "app/ui/colour/shader_panel.h"
#include "app/ui/devices/devices_panel.h"
#include "app/ui/files/files_panel.h"
#include "app/ui/find/find_panel.h"
#include "app/ui/formula/formula_panel.h"
#include "app/ui/inspect/inspector.h"
#include "app/ui/navigation/place_panel.h"
#include "app/ui/window/work_keeper.h"

namespace mscope {

/// Everything that the user operates. It makes the panels, gives each the parts that it uses,
/// routes input to them and lays them out. What spans several features, such as Esc, is here too.
class Controls {
 public:
  Controls(GlContext& context, RendererPool& renderers, Navigation& navigation,
           DeviceSelector& devices, PaneGrid& panes, Preferences& preferences, Notices& notices);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;

  /// Acts on one frame's input. Returns how many shortcuts were pressed.
  int handle(const InputFrame& input, double seconds);
  /// As ShaderPanel::update().
  bool update_shader() { return shader_.update(); }
  /// Call once a frame, after the panes' update.
  void update(double seconds);
  /// With `always_notices`, notices are drawn even while the panel is hidden.
  void draw(bool always_notices);

  /// The whole window, less the timeline and the formula's editor, or the panel when that would
  /// cover one of several panes.
  Rect picture_area() const;

  /// Whether the arrows, Tab, Enter and Space work controls, in place of moving the picture.
  bool navigating() const;
  void list_file(const std::filesystem::path& path) { files_.list(path); }
  void compare_devices() {
    notices_.attempt([&] { devices_panel_.compare(); });
  }

  /// Restores the last window's undo history and film plan, and keeps this one's.
  void keep_work() {
    notices_.attempt([&] { work_.emplace(navigation_, timeline_.draft()).restore(); });
  }

  /// Asks first when an unfinished picture or video would be lost.
  void request_quit();
  bool quitting() const { return quitting_; }
  /// Saves the work and the edited palettes, and closes the Julia preview.
  void shut_down();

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
  ShortcutGroup window_shortcuts();
  /// The window's height, less the timeline's.
  float foot() const;
  void escape();
  void toggle_panel();
  /// Of the side panel, or of the formula's editor in its place.
  float side_width() const;
  void draw_side_panel();
  void draw_toolbar();
  void draw_window_section();
  void draw_cards();
  bool draw_quit_question();

  Navigation& navigation_;
  DeviceSelector& devices_;
  PaneGrid& panes_;
  Preferences& preferences_;
  Notices& notices_;

  Dialogs dialogs_;
  FileChooser chooser_{preferences_};
  DeviceTimer timer_;
  Exports exports_{devices_, notices_};
  MouseGestures gestures_{navigation_, panes_, preferences_};
  PlacePanel place_{navigation_, panes_, notices_};
  FormulaPanel formula_{navigation_, panes_, dialogs_, notices_};
  ColourPanel colour_{navigation_, panes_, dialogs_, chooser_, notices_};
  ShaderPanel shader_{navigation_, dialogs_, chooser_, notices_};
  FindPanel find_;
  Inspector inspector_{navigation_, panes_, gestures_, preferences_};
  DevicesPanel devices_panel_{navigation_, devices_, panes_, timer_, dialogs_, chooser_, notices_};
  TimelinePanel timeline_{navigation_, chooser_, notices_};
  FilesPanel files_{navigation_, panes_,       devices_, exports_, dialogs_,
                    chooser_,    preferences_, notices_, timeline_};
  std::optional<WorkKeeper> work_;
  const std::vector<ShortcutGroup> shortcuts_{
      place_.shortcuts(),     find_.shortcuts(),     formula_.shortcuts(),
      inspector_.shortcuts(), colour_.shortcuts(),   devices_panel_.shortcuts(),
      files_.shortcuts(),     timeline_.shortcuts(), window_shortcuts()};
  const Dialog help_dialog_{"help", [this] { return draw_help_dialog(shortcuts_); }};
  const Dialog quit_dialog_{"quit", [this] { return draw_quit_question(); }};
  bool had_popup_ = false;
  bool quitting_ = false;
};

}  // namespace mscope

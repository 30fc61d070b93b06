#pragma once

#include "app/ui/commands/commands.h"
#include "app/ui/devices/compare_dialog.h"
#include "app/ui/navigation/navigation.h"
#include "app/ui/widgets/dialogs.h"

namespace mscope {

/// The Devices tab with its dialogs, and the labels of panes that are side by side.
class DevicesPanel {
 public:
  DevicesPanel(Navigation& navigation, DeviceSelector& devices, PaneGrid& panes, DeviceTimer& timer,
               ui::Commands& commands, Dialogs& dialogs, FileChooser& chooser, Notices& notices)
      : navigation_(navigation),
        devices_(devices),
        panes_(panes),
        timer_(timer),
        commands_(commands),
        dialogs_(dialogs),
        notices_(notices),
        compare_(devices, timer, chooser, notices) {}

  void draw();
  void draw_explanation(const Pane& pane);
  void draw_pane_labels();
  void toggle_doctor() { dialogs_.toggle(doctor_dialog_); }

  /// Opens the comparison, and starts it unless one is running.
  void compare();
  std::string verdict() const { return compare_.verdict(); }
  /// The sentence that says which device draws a pane, and why.
  std::string explanation(const Pane& pane) const;

 private:
  /// Draws the devices to choose from, and marks what `pane` uses.
  void draw_picker(DeviceSelection& selection, const Pane& pane);
  void draw_route_and_precision(DeviceSelection& selection, const Pane& pane);
  void draw_side_by_side();
  bool draw_doctor();
  void draw_pane_label(size_t index);
  void draw_pane_menu(size_t index);

  Navigation& navigation_;
  DeviceSelector& devices_;
  PaneGrid& panes_;
  DeviceTimer& timer_;
  ui::Commands& commands_;
  Dialogs& dialogs_;
  Notices& notices_;
  CompareDialog compare_;
  float explanation_lines_ = 2;
  const Dialog compare_dialog_{"compare", [this] { return compare_.draw(); }};
  const Dialog doctor_dialog_{"doctor", [this] { return draw_doctor(); }};
};

}  // namespace mscope

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/ui/widgets/dialogs.h"
#include "app/ui/widgets/icons.h"
#include "base/geometry.h"
#include "io/store/settings.h"

namespace mscope {

struct Tab {
  std::string title;
  Icon icon;
  std::string key;  ///< The chord that shows it.
  std::string help;
  std::function<void()> draw;
};

/// The panel beside the picture. It shows one of its tabs, or a dialog that is a page.
class SidePanel {
 public:
  static constexpr const char* window_name = "panel";

  SidePanel(Preferences& preferences, Dialogs& dialogs, std::vector<Tab> tabs)
      : preferences_(preferences), dialogs_(dialogs), tabs_(std::move(tabs)) {}

  const std::vector<Tab>& tabs() const { return tabs_; }
  /// Whether the user can see that tab now.
  bool shows(std::string_view title) const;
  /// Brings it into sight. With a `control`, it also hands the keyboard to that.
  void show(const std::string& title, const std::string& control = {});
  /// By that many font heights.
  void widen(double ems);

  void draw(Rect rect);

 private:
  const Tab& chosen_tab() const;
  void draw_tabs(Rect rect);
  void draw_page();
  void draw_edge(Rect rect);

  Preferences& preferences_;
  Dialogs& dialogs_;
  std::vector<Tab> tabs_;
  const char* last_page_ = nullptr;
};

}  // namespace mscope

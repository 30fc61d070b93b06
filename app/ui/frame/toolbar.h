#pragma once

#include "app/ui/commands/commands.h"

namespace mscope {

/// The bar at the top of the window: the menus, the commands that have icons, and the way to the
/// command palette.
class Toolbar {
 public:
  explicit Toolbar(ui::Commands& commands) : commands_(commands) {}

  void open_menus() { menu_by_keyboard_ = 0; }
  /// Lets Left and Right go from one open menu to the next.
  void press(const std::string& chord);
  void draw(Rect rect);

 private:
  void draw_menu_titles();
  void draw_menu_button();
  void draw_items(const ui::CommandGroup& group);
  void draw_submenu(const std::string& title, const std::function<void()>& draw_contents);
  void draw_item(const ui::Command& command);
  void draw_icons(float right);
  void draw_palette_button(float width);

  ui::Commands& commands_;
  std::optional<size_t> menu_by_keyboard_;  ///< The one that is to be opened.
  size_t open_menu_ = 0;
  bool menu_takes_arrows_ = false;  ///< One is open, and the keyboard is on no submenu.
  /// What was picked in this frame. It runs once no menu is being drawn.
  const ui::Command* picked_ = nullptr;
};

}  // namespace mscope

#pragma once

#include "app/ui/commands/commands.h"

namespace mscope {

/// A field that finds commands, settings, places, looks and formulas as the user types.
class CommandPalette {
 public:
  explicit CommandPalette(ui::Commands& commands) : commands_(commands) {}

  /// `others` is what it offers besides the table of commands.
  void open(const std::vector<ui::CommandGroup>& others);
  bool is_open() const { return open_; }

  /// Acts on the keys that choose an entry or close it. The field takes the rest by itself.
  void press(const std::string& chord);
  /// It hangs from `top`.
  void draw(float top);

  const std::string& query() const { return query_; }
  /// The names of what it lists, the best first.
  std::vector<std::string> matches() const;

 private:
  struct Entry {
    ui::Command command;
    std::string group;
  };

  void close();
  void search();
  void run_chosen();
  /// Returns whether it was clicked.
  bool draw_entry(size_t index) const;

  ui::Commands& commands_;
  bool open_ = false;
  std::vector<Entry> entries_;
  std::string query_;
  std::vector<const Entry*> matches_;
  size_t chosen_ = 0;
  bool scrolls_to_chosen_ = false;
};

}  // namespace mscope

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/ui/widgets/icons.h"
#include "app/ui/widgets/notices.h"
#include "app/ui/window/input.h"

namespace mscope::ui {

/// Something that the user can ask for: by its menu, its key, a button or the command palette.
struct Command {
  std::string name;
  /// Chords, as InputEvent::chord() spells them. The first is the one that is shown.
  std::vector<std::string> keys;
  std::string help;
  std::function<void()> run;
  Icon icon;                      ///< With one, the command is in the toolbar.
  std::function<bool()> is_on;    ///< For a switch, or for one of a set of choices.
  std::function<bool()> can_run;  ///< When absent, it always can.
  std::string family;    ///< Commands of one family share a submenu and a line of the help.
  bool repeats = false;  ///< Holding the key acts again, which suits only movement.

  /// "Theme: Light", or just the name.
  std::string full_name() const { return family.empty() ? name : family + ": " + name; }
  /// As the user reads it, or empty.
  std::string key() const;
  /// The help, followed by the key.
  std::string explanation() const;
  bool on() const { return is_on && is_on(); }
  bool enabled() const { return !can_run || can_run(); }
};

/// A menu, or a kind of entry in the command palette.
struct CommandGroup {
  std::string title;
  std::vector<Command> commands;
};

/// Holds the table of commands, which command_table.cpp fills, and runs them.
class Commands {
 public:
  explicit Commands(Notices& notices) : notices_(notices) {}

  std::vector<CommandGroup> groups;

  /// By its full name, which must be in the table.
  const Command& named(std::string_view name) const;
  /// Null when the key is not bound, or is being held and does not repeat.
  const Command* bound_to(const InputEvent& event) const;

  /// A failure becomes a warning, which the next command clears.
  void run(const Command& command);
  /// The full name of the last one that ran.
  const std::string& last_run() const { return last_run_; }

  /// Draws a command as a button, which is lit while it is on.
  void button(std::string_view name, float width = 0);
  /// Draws a line of equally wide ones.
  void buttons(std::initializer_list<std::string_view> names);

 private:
  Notices& notices_;
  std::string last_run_;
};

}  // namespace mscope::ui

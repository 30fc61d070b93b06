#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "app/ui/window/input.h"

namespace mscope {

using Action = std::function<void()>;

/// A line of the help dialog, and what its keys do.
struct Shortcut {
  std::string keys;  ///< As the help shows them.
  std::string meaning;
  /// Chords, as InputEvent::chord() spells them. Empty for a mouse gesture.
  std::vector<std::pair<std::string, Action>> bindings;
  bool repeats = false;  ///< Holding the key acts again, which suits only movement.
};

/// A shortcut that has a single chord.
Shortcut key(const std::string& chord, const char* meaning, Action action);

/// Each panel lists its own shortcuts as one group.
struct ShortcutGroup {
  std::string title;
  std::vector<Shortcut> shortcuts;
};

/// Null when the key is not bound, or is being held and does not repeat.
const Action* find_action(std::span<const ShortcutGroup> groups, const InputEvent& event);

/// Returns false when the user has closed the dialog.
bool draw_help_dialog(std::span<const ShortcutGroup> groups);

}  // namespace mscope

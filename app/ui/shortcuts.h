#pragma once

#include <functional>
#include <string>
#include <vector>

namespace mscope {

struct Explorer;

/// A line of the help overlay, and what its keys do.
struct Shortcut {
  std::string keys;  ///< As the help shows them.
  std::string meaning;
  /// Chords, as InputEvent spells them. Empty for a gesture of the mouse.
  std::vector<std::pair<std::string, std::function<void(Explorer&)>>> bindings;
};

struct ShortcutGroup {
  std::string title;
  std::vector<Shortcut> shortcuts;
};

const std::vector<ShortcutGroup>& shortcut_groups();

/// Returns whether the chord means anything. A failure becomes a notice.
bool press(Explorer& explorer, const std::string& chord);

}  // namespace mscope

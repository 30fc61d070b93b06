#pragma once

#include "io/options/options.h"

namespace mscope::ui {

/// Draws the control that suits the option's type. Returns the value's new text if it has changed.
std::optional<std::string> option_control(const OptionFacts& option, const std::string& text);

/// Draws the option's control, if it has one and it can change anything.
template <class Target>
void option(const OptionOf<Target>& row, Target& target) {
  if (row.control.label == nullptr || !row.condition.holds(target)) return;
  if (const auto text = option_control(row, row.get(target))) row.set(target, *text, row.key);
}

}  // namespace mscope::ui

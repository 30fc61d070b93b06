#include "app/ui/commands/commands.h"

#include <algorithm>

namespace mscope::ui {

std::string Command::key() const {
  if (keys.empty()) return {};
  std::string chord = keys.front();
  for (const auto& [word, sign] :
       {std::pair("Left", "←"), {"Right", "→"}, {"Up", "↑"}, {"Down", "↓"}}) {
    if (chord.ends_with(word)) chord = chord.substr(0, chord.rfind(word)) + sign;
  }
#ifdef __APPLE__
  if (chord.starts_with("Ctrl")) chord.replace(0, 4, "Cmd");
#endif
  return chord;
}

std::string Command::explanation() const {
  return keys.empty() ? help : fmt::format("{} ({})", help.empty() ? name : help, key());
}

const Command& Commands::named(std::string_view name) const {
  for (const CommandGroup& group : groups) {
    const auto found = std::ranges::find(group.commands, name, &Command::full_name);
    if (found != group.commands.end()) return *found;
  }
  throw std::logic_error(fmt::format("there is no command {}", name));
}

const Command* Commands::bound_to(const InputEvent& event) const {
  for (const std::string& chord : {event.chord(), event.chord_by_position()}) {
    for (const CommandGroup& group : groups) {
      for (const Command& command : group.commands) {
        if (std::ranges::count(command.keys, chord) > 0)
          return command.repeats || !event.is_repeat() ? &command : nullptr;
      }
    }
  }
  return nullptr;
}

void Commands::run(const Command& command) {
  if (!command.enabled()) return;
  last_run_ = command.full_name();
  notices_.attempt("last command", command.run);
}

void Commands::button(std::string_view name, float width) {
  const Command& command = named(name);
  ImGui::BeginDisabled(!command.enabled());
  const bool pressed = lit_button(command.name.c_str(), command.on(), command.explanation(), width);
  ImGui::EndDisabled();
  if (pressed) run(command);
}

void Commands::buttons(std::initializer_list<std::string_view> names) {
  auto left = static_cast<int>(names.size());
  for (const std::string_view name : names) {
    button(name, share_of_line(left));
    if (--left > 0) ImGui::SameLine();
  }
}

}  // namespace mscope::ui

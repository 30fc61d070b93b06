#include "app/ui/shortcuts.h"

#include "app/ui/actions.h"

namespace mscope {

namespace {

using Action = std::function<void(Explorer&)>;

Shortcut key(const std::string& chord, const char* meaning, Action action) {
  return {chord, meaning, {{chord, std::move(action)}}};
}

template <class Argument>
Action with(void (*action)(Explorer&, Argument), std::type_identity_t<Argument> argument) {
  return [=](Explorer& explorer) { action(explorer, argument); };
}

Action pan(int right, int down) {
  return [=](Explorer& explorer) {
    act::take_control(explorer);
    const int step = explorer.pane_size().height / 10;
    explorer.journey.motion.pan(-right * step, -down * step);
  };
}

void zoom(Explorer& explorer, double octaves) {
  act::take_control(explorer);
  explorer.journey.motion.zoom(octaves, middle_of(explorer.pane_size()));
}

void turn(Explorer& explorer, double degrees) {
  act::take_control(explorer);
  explorer.journey.motion.turn(degrees);
}

void toggle_panel(Explorer& explorer) {
  explorer.preferences.panel_visible = !explorer.preferences.panel_visible;
  if (explorer.preferences.panel_visible) return;
  explorer.dialog = Dialog::none;
  explorer.notices.dismiss_all();
}

/// Enter accepts whatever is on offer.
void accept(Explorer& explorer) {
  if (explorer.julia_preview) {
    act::open_julia(explorer);
  } else {
    act::fly_to_minibrot(explorer, 1);
  }
}

Shortcut palette_digits() {
  Shortcut shortcut{"1 to 9, 0", "Choose a palette"};
  for (size_t i = 0; i < std::min<size_t>(10, built_in_palettes().size()); ++i) {
    shortcut.bindings.emplace_back(std::to_string((i + 1) % 10), [i](Explorer& explorer) {
      act::set_palette(explorer, built_in_palettes()[i].palette);
    });
  }
  return shortcut;
}

ShortcutGroup moving() {
  const Action in = with(zoom, 1);
  const Action out = with(zoom, -1);
  return {
      "Move",
      {{"Drag", "Pan"},
       {"Wheel", "Zoom about the pointer"},
       {"Hold right", "Fly in; with Shift, out"},
       {"Shift+drag", "Zoom to a box"},
       {"Ctrl+drag", "Rotate"},
       {"Arrows",
        "Pan",
        {{"Left", pan(-1, 0)}, {"Right", pan(1, 0)}, {"Up", pan(0, -1)}, {"Down", pan(0, 1)}}},
       {"+  -", "Zoom in, out", {{"+", in}, {"=", in}, {"PgUp", in}, {"-", out}, {"PgDn", out}}},
       {"[  ]", "Rotate", {{"[", with(turn, 15)}, {"]", with(turn, -15)}}},
       {"Home", "The whole set", {{"Home", act::home}, {"H", act::home}}},
       {"Ctrl+Z",
        "Back",
        {{"Ctrl+Z", act::back}, {"Backspace", act::back}, {"Alt+Left", act::back}}},
       {"Ctrl+Y",
        "Forward",
        {{"Ctrl+Y", act::forward}, {"Ctrl+Shift+Z", act::forward}, {"Alt+Right", act::forward}}},
       {"I, Shift+I",
        "Double, halve the limit",
        {{"I", with(act::scale_limit, 2)}, {"Shift+I", with(act::scale_limit, 0.5)}}}}};
}

ShortcutGroup finding() {
  return {"Find",
          {key("A", "Autopilot", act::toggle_autopilot),
           key("M", "Minibrot at the pointer",
               [](Explorer& e) { act::find_minibrot_at(e, e.focus()); }),
           key("J", "Julia preview, or leave it", act::toggle_julia),
           key("Enter", "Go to that minibrot or set", accept),
           key("U", "Back to the last detail", act::back_to_detail),
           key("B", "Bookmark", act::bookmark),
           key("G", "Gallery and bookmarks", with(act::toggle_dialog, Dialog::places))}};
}

ShortcutGroup colour() {
  return {"Colour",
          {palette_digits(),
           {"C, Shift+C",
            "Next, previous palette",
            {{"C", with(act::step_palette, 1)}, {"Shift+C", with(act::step_palette, -1)}}},
           key("X", "Random palette", act::shuffle_palette),
           key("L", "Lock the colours", act::toggle_lock),
           key("Y", "Cycle the colours", [](Explorer& e) { e.set_cycling(!e.cycle); })}};
}

ShortcutGroup devices() {
  return {"Devices",
          {key("D", "Next device", act::next_device), key("R", "Next route", act::next_route),
           key("P", "Next precision", act::next_precision),
           key("S", "Side by side", act::toggle_side_by_side)}};
}

ShortcutGroup files() {
  return {"Files",
          {key("Ctrl+O", "Open, or drop a file here", act::ask_to_open),
           key("Ctrl+S", "Save the picture", act::ask_to_save_picture),
           key("Ctrl+L", "Save the location", act::ask_to_save_location),
           key("Ctrl+C", "Copy the location", act::copy_location),
           key("Ctrl+V", "Paste a location", act::paste_location)}};
}

ShortcutGroup window() {
  const Action help = with(act::toggle_dialog, Dialog::help);
  const Action fullscreen = [](Explorer& e) {
    e.preferences.fullscreen = !e.preferences.fullscreen;
  };
  return {"Window",
          {key("Esc", "Stop, or close", act::escape),
           key("Space", "Carry on after Esc", [](Explorer& e) { e.stage.resume(); }),
           key("Tab", "Hide or show the panel", toggle_panel),
           {"F11", "Full screen", {{"F11", fullscreen}, {"F", fullscreen}}},
           {"F1", "This help", {{"F1", help}, {"?", help}}},
           key("Ctrl+Q", "Quit", act::quit)}};
}

}  // namespace

const std::vector<ShortcutGroup>& shortcut_groups() {
  static const std::vector groups{moving(), finding(), colour(), devices(), files(), window()};
  return groups;
}

bool press(Explorer& explorer, const std::string& chord) {
  for (const ShortcutGroup& group : shortcut_groups()) {
    for (const Shortcut& shortcut : group.shortcuts) {
      for (const auto& binding : shortcut.bindings) {
        if (binding.first != chord) continue;
        explorer.notices.attempt([&] { binding.second(explorer); });
        return true;
      }
    }
  }
  return false;
}

}  // namespace mscope

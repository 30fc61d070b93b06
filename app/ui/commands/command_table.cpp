// The table of commands. The menus, the toolbar, the keys, the help and the command palette all
// come from it. A row has a name, its keys, its help and what it does.

#include "app/ui/widgets/keyboard_focus.h"
#include "app/ui/window/controls.h"

namespace mscope {

namespace {

/// Sets a command's optional parts in a chain.
struct CommandRow : ui::Command {
  CommandRow& in_toolbar(Icon picture) { return set(icon, picture); }
  CommandRow& in_family(const char* title) { return set(family, title); }
  CommandRow& on_when(const std::function<bool()>& holds) { return set(is_on, holds); }
  CommandRow& only_when(const std::function<bool()>& holds) { return set(can_run, holds); }
  CommandRow& repeating() { return set(repeats, true); }

 private:
  template <class Part, class Value>
  CommandRow& set(Part& part, const Value& value) {
    part = value;
    return *this;
  }
};

CommandRow row(std::string name, std::vector<std::string> keys, std::string help,
               std::function<void()> run) {
  return {{std::move(name), std::move(keys), std::move(help), std::move(run)}};
}

CommandRow switch_row(std::string name, std::vector<std::string> keys, std::string help,
                      bool& value) {
  return row(std::move(name), std::move(keys), std::move(help), [&value] { value = !value; })
      .on_when([&value] { return value; });
}

template <class Value>
CommandRow choice_row(const char* family, std::string name, const char* help, Value& setting,
                      Value value) {
  return row(std::move(name), {}, help, [&setting, value] { setting = value; })
      .on_when([&setting, value] { return setting == value; })
      .in_family(family);
}

struct ArrowKey {
  const char* name;
  int right;
  int down;
};
constexpr std::array<ArrowKey, 4> arrow_keys{
    {{"Left", -1, 0}, {"Right", 1, 0}, {"Up", 0, -1}, {"Down", 0, 1}}};

}  // namespace

std::vector<ui::CommandGroup> Controls::command_table() {
  return {file_commands(),    edit_commands(),   view_commands(),
          explore_commands(), colour_commands(), device_commands(),
          film_commands(),    window_commands(), help_commands()};
}

// clang-format off
ui::CommandGroup Controls::file_commands() {
  return {"File", {
    row("Open", {"Ctrl+O"}, "A location, a picture with one inside, or a palette",
        [this] { files_.ask_to_open(); }).in_toolbar(icons::folder),
    row("Save picture", {"Ctrl+S"}, "What you see, with its location inside",
        [this] { files_.ask_to_save_picture(); }).in_toolbar(icons::save),
    row("Save location", {"Ctrl+L"}, "For this program, Kalles Fraktaler or Fraktaler 3",
        [this] { files_.ask_to_save_location(); }),
    row("Poster", {"Ctrl+P"}, "This view at any size, for printing",
        [this] { files_.toggle_poster(); }).in_toolbar(icons::poster),
    row("Video", {"Ctrl+E"}, "A zoom to this view, or the timeline's film",
        [this] { files_.toggle_video(); }).in_toolbar(icons::film),
    row("Quit", {"Ctrl+Q"}, "The view and its history are kept for next time",
        [this] { request_quit(); }),
  }};
}

ui::CommandGroup Controls::edit_commands() {
  return {"Edit", {
    row("Undo", {"Ctrl+Z", "Backspace", "Alt+Left"}, "Go back to the view and colours before",
        [this] { navigation_.back(); }).in_toolbar(icons::undo)
        .only_when([this] { return navigation_.can_go_back() || navigation_.has_pending_motion(); }),
    row("Redo", {"Ctrl+Y", "Ctrl+Shift+Z", "Alt+Right"}, "Go forward again",
        [this] { navigation_.forward(); }).in_toolbar(icons::redo)
        .only_when([this] { return navigation_.can_go_forward(); }),
    row("Copy location", {"Ctrl+C"}, "As text, with every digit",
        [this] { files_.copy_location(); }),
    row("Copy as one line", {"Ctrl+Shift+C"}, "The view as options, for a message or a command",
        [this] { files_.copy_line(); }),
    row("Paste location", {"Ctrl+V"}, "From a web page, a message or a file",
        [this] { files_.paste(); }),
  }};
}

ui::CommandGroup Controls::view_commands() {
  ui::CommandGroup group{"View", {
    row("Whole set", {"Home", "H"}, "Go home, to where all of it is in sight",
        [this] { navigation_.go_home(panes_.pane_size()); }).in_toolbar(icons::home),
    row("Zoom in", {"+", "=", "PgUp"}, "Twice as large", [this] { location_.zoom(1); }).repeating(),
    row("Zoom out", {"-", "PgDn"}, "Half as large", [this] { location_.zoom(-1); }).repeating(),
    row("Anticlockwise", {"["}, "By 15 degrees", [this] { navigation_.take_control().turn(15); })
        .in_family("Rotate").repeating(),
    row("Clockwise", {"]"}, "By 15 degrees", [this] { navigation_.take_control().turn(-15); })
        .in_family("Rotate").repeating(),
    row("Reflect", {}, "Mirror it top to bottom, which sets the Burning Ship upright",
        [this] { location_.reflect(); }).on_when([this] { return navigation_.view().reflected; }),
    row("Unskew", {"K"}, "Find the stretch that makes this view's shapes round",
        [this] { location_.unskew(); }),
    row("No stretch", {"Shift+K"}, "Remove the stretch", [this] { location_.remove_stretch(); }),
    row("Double", {"I"}, "A higher limit decides more of the black",
        [this] { location_.scale_limit(2); }).in_family("Iterations"),
    row("Halve", {"Shift+I"}, "A lower limit is faster",
        [this] { location_.scale_limit(0.5); }).in_family("Iterations"),
    row("Automatic", {}, "Let the limit follow the picture", [this] { navigation_.set_limit({}); })
        .in_family("Iterations").on_when([this] { return !navigation_.view().iterations; }),
    switch_row("Axes", {"Shift+N"}, "With a scale bar", preferences_.axes),
    row("Stop", {"Esc"}, "Close a dialog, end a movement, or stop the picture", [this] { escape(); }),
    row("Carry on", {"Space"}, "Finish a picture that was stopped", [this] { panes_.resume(); }),
  }};
  auto place = group.commands.begin() + 3;
  for (const ArrowKey arrow : arrow_keys) {
    place = 1 + group.commands.insert(place,
      row(arrow.name, {arrow.name}, "By a tenth of the picture",
          [this, arrow] { location_.pan(arrow.right, arrow.down); }).in_family("Pan").repeating());
  }
  return group;
}

ui::CommandGroup Controls::explore_commands() {
  const auto in_julia_set = [this] { return navigation_.view().julia.has_value(); };
  const auto has_c = [this] { return !navigation_.view().formula.pixel_only_starts(); };
  ui::CommandGroup group{"Explore", {
    row("Gallery", {"G"}, "Fine places to start from, and your bookmarks",
        [this] { find_.toggle_gallery(); }).in_toolbar(icons::gallery),
    row("Surprise me", {"Shift+A"}, "Find a new place, and colours that suit it",
        [this] { find_.surprises().search(); }).in_toolbar(icons::die),
    row("Variations", {"W"}, "Choose among small changes of the colours, the light or the formula",
        [this] { colour_.toggle_variations(); }).in_toolbar(icons::grid),
    row("Bookmark", {"B"}, "Keep this view, with its colours and limit",
        [this] { find_.places().add_bookmark(); }).in_toolbar(icons::bookmark),
    row("Autopilot", {"A"}, "Dive into detail until you take over",
        [this] { navigation_.toggle_autopilot(); }).in_toolbar(icons::arrow)
        .on_when([this] { return navigation_.autopilot_on(); }),
    row("Inspect", {"N"}, "The orbit, and the count or period, of the point under the pointer",
        [this] { inspector_.toggle(); }).in_toolbar(icons::crosshair)
        .on_when([this] { return inspector_.is_open(); }),
    row("Find a minibrot", {}, "Then click the picture, to find the nearest small copy of the set",
        [this] { find_.minibrots().awaiting_click ^= true; }).only_when(std::not_fn(in_julia_set))
        .on_when([this] { return find_.minibrots().awaiting_click; }),
    row("Minibrot at the pointer", {"M"}, "Find the bulb or minibrot there, by Newton's method",
        [this] { find_.minibrots().search(gestures_.focus()); }),
    row("Go to what was found", {"Enter"}, "Fly to the minibrot, or open the previewed Julia set",
        [this] { find_.go_to_what_was_found(); }),
    row("Back to detail", {"U"}, "The last view that had something to see",
        [this] { find_.back_to_detail(); }),
    row("Edit the formula", {"O"}, "Type a formula, or choose one from the library",
        [this] { panel_.show("Formula"); }),
    row("Live Julia set", {"Shift+J"}, "Drag its constant on a map of the set",
        [this] { panel_.show("Julia"); }),
    row("Julia preview", {"J"}, "The Julia set of the point under the pointer, or the way back",
        [this] { find_.julia().toggle(); }).on_when([this] { return find_.julia_preview() != nullptr; }),
    row("Leave the Julia set", {}, "Go back to where its constant lies",
        [this] { find_.julia().toggle(); }).only_when(in_julia_set),
  }};
  for (const ArrowKey arrow : arrow_keys) {
    group.commands.push_back(
      row(arrow.name, {std::string("Shift+") + arrow.name}, "By one pixel of the Julia tab's map",
          [this, arrow] { julia_.nudge(arrow.right, -arrow.down); })
          .in_family("Move the constant").only_when(has_c).repeating());
  }
  return group;
}

ui::CommandGroup Controls::colour_commands() {
  ui::CommandGroup group{"Colour", {
    row("Looks", {"Shift+L"}, "Finished colourings, shown on this view. Save your own there",
        [this] { colour_.toggle_looks(); }),
    row("Edit gradient", {}, "Change, name, keep or export this palette",
        [this] { colour_.toggle_gradient(); }),
    row("Open a shader", {}, "Your own colouring, in GLSL. It reloads whenever you save it",
        [this] { shader_.ask_to_open(); }),
    row("Lock", {"L"}, "Stop fitting the palette to each view", [this] { colour_.toggle_lock(); })
        .on_when([this] { return navigation_.colouring().locked_fit.has_value(); }),
    row("Cycle", {"Y"}, "Let the colours flow", [this] { colour_.set_cycling(!colour_.cycling()); })
        .on_when([this] { return colour_.cycling(); }),
    row("Random palette", {"X"}, "Make a new one", [this] { colour_.shuffle_palette(); }),
    row("Next palette", {"C"}, "Yours follow the built-in ones", [this] { colour_.step_palette(1); }),
    row("Previous palette", {"Shift+C"}, "The one before", [this] { colour_.step_palette(-1); }),
  }};
  int number = 0;
  for (const auto& built_in : built_in_palettes()) {
    const Palette& palette = built_in.palette;
    CommandRow choice =
      row(palette.name, {}, built_in.colour_blind_safe ? "Safe for colour-blind viewers" : "",
          [this, &palette] { navigation_.set_palette(palette); }).in_family("Palette")
          .on_when([this, &palette] { return navigation_.colouring().palette == palette; });
    if (++number <= 10) choice.keys = {std::to_string(number % 10)};
    group.commands.push_back(choice);
  }
  return group;
}

ui::CommandGroup Controls::device_commands() {
  const auto are_known = [this] { return !devices_.probing(); };
  return {"Devices", {
    row("Compare", {"T"}, "Find out which device is fastest at this view, and why",
        [this] { devices_panel_.compare(); }).in_toolbar(icons::chart).only_when(are_known),
    row("Side by side", {"S"}, "Give each device a pane of its own",
        [this] { devices_.toggle_side_by_side(); })
        .on_when([this] { return !devices_.side_by_side.empty(); }),
    row("Next device", {"D"}, "Draw the same view with another",
        [this] { devices_.next_device(panes_.first().status().choice); }),
    row("Next route", {"R"}, "Another way for pixels to reach the screen",
        [this] { devices_.next_route(); }),
    row("Next precision", {"P"}, "Floats or doubles",
        [this] { devices_.next_precision(panes_.first().status().choice); }),
    row("Doctor", {}, "What each driver can do, and how to mend what fails",
        [this] { devices_panel_.toggle_doctor(); }).only_when(are_known),
  }};
}

ui::CommandGroup Controls::film_commands() {
  return {"Film", {
    row("Timeline", {"V"}, "Plan a film through several views", [this] { timeline_.toggle(); })
        .on_when([this] { return timeline_.is_open(); }),
    row("Add stop", {"Shift+V"}, "Add this view and its colours, after the chosen stop",
        [this] { timeline_.add_stop(navigation_.shown()); }),
    row("Play", {"Shift+P"}, "Play or pause the film in the window",
        [this] { timeline_.toggle_playing(); }).on_when([this] { return timeline_.playing(); }),
    row("Back", {","}, "By a quarter of a second", [this] { timeline_.step(-0.25); })
        .in_family("Step").repeating(),
    row("Forward", {"."}, "By a quarter of a second", [this] { timeline_.step(0.25); })
        .in_family("Step").repeating(),
    row("Film the dragged path", {}, "The Julia constant follows your last drag on the map",
        [this] { timeline_.show_film(julia_.film_of_path()); })
        .only_when([this] { return julia_.has_path(); }),
    row("Loop", {}, "End on the first stop, so that the film can play round and round",
        [this] { timeline_.close_loop(); }),
    row("Reverse", {}, "Go through the stops from the last to the first",
        [this] { timeline_.reverse(); }),
    row("Even pace", {}, "Let each way's time follow its length", [this] { timeline_.even_pace(); }),
    row("New film", {}, "Start again from the whole set", [this] { timeline_.start_again(); }),
    row("Open film", {}, "A film's stops and timing, from a text file",
        [this] { timeline_.ask_to_open(); }),
    row("Save film", {}, "A text file, for mandelscope video --film too",
        [this] { timeline_.ask_to_save(); }),
  }};
}

ui::CommandGroup Controls::window_commands() {
  ui::CommandGroup group{"Window", {
    row("Side panel", {"F9"}, "Hide or show it", [this] {
          preferences_.side_panel = layout_.panel.width == 0;
          preferences_.panel_visible = true;
          dialogs_.close();
        }).in_toolbar(icons::side_panel).on_when([this] { return layout_.panel.width > 0; }),
    row("Picture alone", {"Tab"}, "Hide or show all the controls", [this] { toggle_picture_alone(); }),
    switch_row("Full screen", {"F11", "F"}, "Esc leaves it", preferences_.fullscreen),
    row("Menus", {"F10"}, "Open them from the keyboard", [this] {
          preferences_.panel_visible = true;
          toolbar_.open_menus();
        }),
    row("Keyboard to the controls", {"F6"}, "To the side panel, each card and bar, and back", [this] {
          preferences_.panel_visible = true;
          dialogs_.close();
          ui::pass_keyboard_on();
        }),
    switch_row("Scrolling pans", {}, "For touchpads: two fingers pan, and with Ctrl they zoom",
               preferences_.scroll_pans),
  }};
  std::vector<ui::Command>& rows = group.commands;
  for (const Tab& tab : panel_.tabs()) {
    rows.push_back(row(tab.title, {tab.key}, tab.help, [this, &tab] { panel_.show(tab.title); })
                   .in_family("Show tab").on_when([this, &tab] { return panel_.shows(tab.title); }));
  }
  for (const int ems : {2, -2}) {
    rows.push_back(row(ems > 0 ? "Wider" : "Narrower", {}, "Its edge can also be dragged",
                       [this, ems] { panel_.widen(ems); }).in_family("Panel width"));
  }
  for (const Theme theme : {Theme::dark, Theme::light}) {
    rows.push_back(choice_row("Theme", theme_names.at(static_cast<size_t>(theme)),
                              "The colours of the controls", preferences_.theme, theme));
  }
  for (const double scale : {0.0, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0}) {
    rows.push_back(choice_row("Scale", scale == 0 ? "the monitor's" : fmt::format("{:.0f}%", 100 * scale),
                              "The size of the controls and their text", preferences_.scale, scale));
  }
  for (const int side : {1, 2, 3, 4}) {
    rows.push_back(choice_row("Supersample", samples_text(side),
                              "Anti-aliasing samples, added once the picture stands still",
                              preferences_.supersample, side));
  }
  return group;
}

ui::CommandGroup Controls::help_commands() {
  return {"Help", {
    row("Command palette", {"Ctrl+K", "Ctrl+Shift+P"}, "Find any command, setting, place, look or formula",
        [this] { palette_.open(palette_entries()); }),
    row("Keys and gestures", {"F1", "?"}, "All of them, on one page",
        [this] { dialogs_.toggle(help_dialog_); }),
    row("Show the hints again", {}, "Those of the first start",
        [this] { preferences_.hints = Preferences().hints; }),
  }};
}
// clang-format on

}  // namespace mscope

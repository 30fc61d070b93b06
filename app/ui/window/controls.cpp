#include "app/ui/window/controls.h"

#include <algorithm>
#include <utility>

#include "app/ui/frame/hints.h"
#include "app/ui/frame/status_bar.h"
#include "app/ui/widgets/imgui_session.h"
#include "app/ui/widgets/keyboard_focus.h"
#include "base/text.h"

namespace mscope {

namespace {

bool is_navigation_key(const std::string& chord) {
  return std::ranges::count(std::array<std::string_view, 9>{"Left", "Right", "Up", "Down", "Enter",
                                                            "Space", "Home", "PgUp", "PgDn"},
                            chord) > 0;
}

}  // namespace

Controls::Controls(GlContext& context, RendererPool& renderers, Navigation& navigation,
                   DeviceSelector& devices, PaneGrid& panes, Preferences& preferences,
                   Notices& notices)
    : navigation_(navigation),
      devices_(devices),
      panes_(panes),
      preferences_(preferences),
      notices_(notices),
      timer_(context, devices, panes),
      find_(navigation, panes, renderers, gestures_, dialogs_, notices) {
  commands_.groups = command_table();
  work_.watch("Comparing devices", timer_.job);
  work_.watch("Finding a minibrot", find_.minibrots().job);
  work_.watch("Finding a surprise", find_.surprises().job);
}

std::vector<Tab> Controls::tabs() {
  const auto draw_colour_tab = [this] {
    shader_.draw_settings();
    colour_.draw();
  };
  const auto draw_files_tab = [this] {
    commands_.buttons({"Open", "Save picture", "Poster"});
    commands_.buttons({"Save location", "Timeline", "Video"});
    work_.draw();
    files_.draw_recent_files();
  };
  return {
      {"Location", icons::pin, "Ctrl+1", "The view as numbers, and ways to find another",
       [this] { draw_location_tab(); }},
      {"Formula", icons::z_squared, "Ctrl+2", "The formula, its parameters and the library",
       [this] { formula_.draw(); }},
      {"Colour", icons::drop, "Ctrl+3", "Palettes, looks and light", draw_colour_tab},
      {"Julia", icons::discs, "Ctrl+4", "Drag a Julia set's constant", [this] { julia_.draw(); }},
      {"Devices", icons::chip, "Ctrl+5", "What draws, and why", [this] { devices_panel_.draw(); }},
      {"Files", icons::folder, "Ctrl+6", "Work in progress, and recent files", draw_files_tab}};
}

int Controls::handle(const InputFrame& input, double seconds) {
  formula_.update_editor();
  notices_.attempt([&] {
    julia_.update();
    gestures_.update(input, ImGuiSession::has_pointer(), seconds,
                     [&](Point point) { return find_.take_click(point); });
    for (const std::filesystem::path& path : input.dropped) {
      if (extension_of(path) == ".glsl") {
        shader_.open(path);
      } else {
        files_.open(path);
      }
    }
  });
  int pressed = 0;
  for (const InputEvent& event : input.events) pressed += press(event) ? 1 : 0;
  return pressed;
}

bool Controls::press(const InputEvent& event) {
  const std::string chord = event.chord();
  if (palette_.is_open()) {
    palette_.press(chord);
    return !chord.empty();
  }
  if (navigating() && (chord == "Tab" || chord == "Shift+Tab")) {
    ui::go_to_tab_stop(chord == "Tab" ? 1 : -1);
    return true;
  }
  // The file chooser takes every key but Esc, so that a typed name never runs commands.
  if (chooser_.is_open() ? chord != "Esc" : ImGuiSession::typing()) return false;
  toolbar_.press(chord);
  // Dear ImGui has used these itself.
  if ((navigating() && is_navigation_key(chord)) || (had_popup_ && chord == "Esc")) return true;
  const ui::Command* command = commands_.bound_to(event);
  if (command != nullptr) commands_.run(*command);
  return command != nullptr;
}

bool Controls::navigating() const {
  const bool has_dialog = *open_dialog() != '\0' && !dialogs_.is_open(help_dialog_);
  return !palette_.is_open() && (has_dialog || had_popup_ || ui::window_has_keyboard());
}

bool Controls::dragging() const {
  return gestures_.dragging() || formula_editor().is_dragged() || julia_.is_dragged();
}

bool Controls::is_busy() const {
  return find_.drawing_thumbnails() || julia_.is_drawing_map() || formula_editor().is_reading();
}

// Esc never cancels an export, which may hold hours of work. Only its own button does.
void Controls::escape() {
  if (chooser_.close() || timer_.job.cancel() || dialogs_.close() ||
      ui::return_keyboard_to_picture())
    return;

  bool acted = timeline_.pause() || navigation_.moving() || colour_.cycling();
  navigation_.stop();
  colour_.set_cycling(false);
  notices_.dismiss_all();
  preferences_.hints.clear();
  acted |= find_.cancel();
  acted |= location_.cancel();
  acted |= inspector_.close();
  if (!acted && std::exchange(preferences_.fullscreen, false)) return;
  // When Esc ends a movement, the picture of that view is still finished. A second Esc stops it.
  if (!navigation_.moving()) panes_.stop();
}

void Controls::toggle_picture_alone() {
  preferences_.panel_visible = !preferences_.panel_visible;
  if (preferences_.panel_visible) return;
  dialogs_.close();
  notices_.dismiss_all();
}

void Controls::request_quit() {
  if (exports_.count() == 0) {
    quitting_ = true;
  } else if (!dialogs_.is_open(quit_dialog_)) {
    chooser_.close();
    dialogs_.toggle(quit_dialog_);
  }
}

void Controls::update(double seconds) {
  colour_.update(seconds);
  find_.update();
  notices_.attempt([&] { inspector_.update(); });
  location_.update();
  formula_.update(panel_.shows("Formula"));
  files_.update();
  timeline_.update();
  notices_.attempt([&] { timer_.update(); });
  exports_.update();
  work_.update();
  if (keeper_) keeper_->update();
  notices_.expire(Clock::now());
  if (gestures_.has_moved_picture()) preferences_.hints.erase("move");
  if (palette_.is_open()) preferences_.hints.erase("palette");
  if (commands_.last_run() == "Gallery" || commands_.last_run() == "Surprise me")
    preferences_.hints.erase("explore");
}

void Controls::shut_down() {
  if (keeper_) notices_.attempt([&] { keeper_->save(); });
  colour_.shut_down();
  find_.cancel();
}

void Controls::arrange(Size window, float scale) {
  layout_ =
      lay_out(window, scale, preferences_, dialogs_.page_title() != nullptr, timeline_.is_open());
  panes_.set_area(layout_.picture, static_cast<int>(2 * scale));
}

// F6 goes through the parts in this order.
void Controls::draw(bool always_notices) {
  const Pane& pane = panes_.first();
  const bool framed = layout_.toolbar.height > 0;
  gestures_.draw_zoom_box();
  find_.draw_markers();
  inspector_.draw_overlays();
  panel_.draw(layout_.panel);
  if (framed || always_notices) draw_cards();
  timeline_.draw(layout_.timeline);
  if (framed) {
    toolbar_.draw(layout_.toolbar);
    draw_status_bar(layout_.status_bar, pane, timer_.time_of(pane), work_, panel_);
    if (panes_.all().size() > 1) devices_panel_.draw_pane_labels();
    const bool is_clear = *open_dialog() == '\0' && !had_popup_ && !palette_.is_open();
    if (is_clear)
      draw_hints(preferences_.hints, layout_.picture, commands_.named("Command palette").key());
  }
  if (chooser_.is_open()) {
    chooser_.draw();
  } else if (dialogs_.page_title() == nullptr) {
    dialogs_.draw();
  }
  palette_.draw(static_cast<float>(layout_.toolbar.height));
  had_popup_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void Controls::draw_location_tab() {
  location_.draw();
  ui::heading("Explore");
  if (find_.places().draw_strip()) preferences_.hints.erase("explore");
  commands_.buttons({"Surprise me", "Variations"});
  commands_.buttons({"Gallery", "Bookmark", "Autopilot"});
  commands_.buttons({"Find a minibrot", "Paste location"});
  ui::heading("Device");
  devices_panel_.draw_explanation(panes_.first());
  ui::heading("Shape");
  location_.draw_shape();
}

void Controls::draw_cards() {
  ui::CardColumn cards(layout_.picture);
  // With no status bar, work has nowhere else to show.
  if (const auto works = work_.running(); !works.empty() && !preferences_.panel_visible) {
    cards.add("work", works[0].title, theme::text, [&] {
      ui::progress(*works[0].job, "Cancel work", std::min(cards.width(), ui::em(22)));
    });
  }
  // These would peep out from under a dialog.
  if (*open_dialog() == '\0' || dialogs_.page_title() != nullptr) {
    inspector_.draw_card(cards);
    // A benchmark stops the panes on purpose, which needs no explanation.
    find_.draw_cards(cards, preferences_.panel_visible, !timer_.job.running());
  }
  notices_.draw(cards);
}

bool Controls::draw_quit_question() {
  bool open = ui::begin_dialog("Quit?", 22) && exports_.count() > 0;
  exports_.draw_unfinished();
  const float half = ui::share_of_line(2);
  if (ui::lit_button("Keep working", true, {}, half)) open = false;
  ImGui::SameLine();
  quitting_ |= ui::button("Quit anyway", "Each resumes when you make it again.", half);
  ImGui::End();
  return open;
}

}  // namespace mscope

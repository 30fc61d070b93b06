#include "app/ui/window/controls.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/ui/picture/status_line.h"
#include "app/ui/widgets/imgui_session.h"
#include "app/ui/widgets/keyboard_focus.h"
#include "app/ui/widgets/number_text.h"
#include "base/text.h"

namespace mscope {

namespace {

float panel_margin() { return std::round(ui::em(0.6F)); }
float panel_width() { return std::round(ui::em(19.5F)); }
float status_height() { return ui::em(2.4F); }

bool is_navigation_key(const std::string& chord) {
  return std::ranges::count(
             std::array<std::string_view, 10>{"Left", "Right", "Up", "Down", "Enter", "Space",
                                              "Tab", "Home", "PgUp", "PgDn"},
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
      find_(navigation, panes, renderers, gestures_, dialogs_, notices) {}

ShortcutGroup Controls::window_shortcuts() {
  const Action help = [this] { dialogs_.toggle(help_dialog_); };
  const Action fullscreen = [this] { preferences_.fullscreen = !preferences_.fullscreen; };
  return {"Window",
          {key("Esc", "Stop, or close", [this] { escape(); }),
           key("Space", "Carry on after Esc", [this] { panes_.resume(); }),
           key("Tab", "Hide or show the panel", [this] { toggle_panel(); }),
           key("F6", "Use the panel by keys",
               [this] {
                 preferences_.panel_visible = true;
                 dialogs_.close();
                 ui::pass_keyboard_on();
               }),
           {"F11", "Full screen", {{"F11", fullscreen}, {"F", fullscreen}}},
           {"F1", "This help", {{"F1", help}, {"?", help}}},
           key("Ctrl+Q", "Quit", [this] { request_quit(); })}};
}

int Controls::handle(const InputFrame& input, double seconds) {
  formula_.update_editor();
  notices_.attempt([&] {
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
  for (const InputEvent& event : input.events) {
    const std::string chord = event.chord();
    // The file chooser takes every key but Esc, so that a typed name never runs shortcuts.
    if (chooser_.is_open() ? chord != "Esc" : ImGuiSession::typing()) continue;
    // Dear ImGui has used these itself.
    if ((navigating() && is_navigation_key(chord)) || (had_popup_ && chord == "Esc")) {
      ++pressed;
    } else if (const Action* action = find_action(shortcuts_, event)) {
      notices_.attempt("last key", *action);
      ++pressed;
    }
  }
  return pressed;
}

bool Controls::navigating() const {
  const bool has_dialog = *open_dialog() != '\0' && !dialogs_.is_open(help_dialog_);
  return has_dialog || had_popup_ || ui::overlay_has_keyboard();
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
  acted |= find_.cancel();
  acted |= formula_.cancel();
  acted |= inspector_.close();
  if (!acted && std::exchange(preferences_.fullscreen, false)) return;
  // When Esc ends a movement, the picture of that view is still finished. A second Esc stops it.
  if (!navigation_.moving()) panes_.stop();
}

void Controls::toggle_panel() {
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
  formula_.update();
  files_.update();
  timeline_.update();
  notices_.attempt([&] { timer_.update(); });
  exports_.update();
  if (work_) work_->update();
  notices_.expire(Clock::now());
}

void Controls::shut_down() {
  if (work_) notices_.attempt([&] { work_->save(); });
  colour_.shut_down();
  find_.cancel();
}

float Controls::foot() const {
  const float whole = ImGui::GetIO().DisplaySize.y;
  return std::max(whole - static_cast<float>(preferences_.panel_visible ? timeline_.height() : 0),
                  1.F);
}

float Controls::side_width() const { return std::max(panel_width(), formula_.dialog_width()); }

Rect Controls::picture_area() const {
  const Rect whole(0, 0, ImGui::GetIO().DisplaySize.x, foot());
  const int left = side_width() + 2 * panel_margin();
  const bool beside = formula_.dialog_width() > 0 ||
                      (preferences_.panel_visible && devices_.side_by_side.size() > 1);
  return beside && left < whole.width / 2 ? Rect{left, 0, whole.width - left, whole.height} : whole;
}

void Controls::draw(bool always_notices) {
  gestures_.draw_zoom_box();
  find_.draw_markers();
  inspector_.draw_overlays();
  if (preferences_.panel_visible) {
    if (formula_.dialog_width() == 0) draw_side_panel();
    if (timeline_.draw()) files_.toggle_video();
    // Panes that are side by side have their labels at the very top.
    find_.draw_badges(panes_.all().size() > 1 ? ui::em(6) : panel_margin());
    const bool untouched = navigation_.view() == View{} && !navigation_.can_go_back();
    if (panes_.all().size() > 1) {
      devices_panel_.draw_pane_labels();
    } else if (draw_status_line(panes_.first(), untouched, foot())) {
      preferences_.open_sections.insert("Devices");
    }
  }
  if (preferences_.panel_visible || always_notices) draw_cards();
  if (chooser_.is_open()) {
    chooser_.draw();
  } else {
    dialogs_.draw();
  }
  had_popup_ = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

void Controls::draw_side_panel() {
  const auto section = [&open_sections = preferences_.open_sections](const char* title) {
    const bool open = ui::fold(title, open_sections.contains(title));
    if (open) open_sections.insert(title);
    if (!open) open_sections.erase(title);
    return open;
  };
  const float tallest = foot() - status_height() - 2 * panel_margin();
  ImGui::SetNextWindowSizeConstraints({panel_width(), 0},
                                      {panel_width(), std::max(tallest, ui::em(3))});
  ui::begin_overlay("panel", {panel_margin(), panel_margin()}, {0, 0},
                    ImGuiWindowFlags_NoBringToFrontOnFocus);
  draw_toolbar();
  if (section("Place")) place_.draw();
  if (section("Formula")) formula_.draw();
  if (section("Colour")) {
    shader_.draw_settings();
    colour_.draw();
    shader_.draw_open_button();
  }
  if (section("Find")) find_.draw();
  if (section("Devices")) devices_panel_.draw();
  if (section("Files")) files_.draw();
  if (section("Window")) draw_window_section();
  ImGui::End();
}

void Controls::draw_toolbar() {
  const float square = ui::em(1.8F);
  const auto arrow = [&](const char* label, const char* name, const char* tip, bool enabled) {
    ImGui::SameLine();
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ui::button(label, tip, square);
    ui::mark(name);
    ImGui::EndDisabled();
    return pressed;
  };
  if (ui::button("Home", "The whole set (Home)")) notices_.attempt([&] { navigation_.go_home(); });
  if (arrow("←##", "Back", "Back (Ctrl+Z)", navigation_.can_go_back())) navigation_.back();
  if (arrow("→##", "Forward", "Forward (Ctrl+Y)", navigation_.can_go_forward())) {
    navigation_.forward();
  }
  ImGui::SameLine();
  if (ui::button("Save Picture", "Save what you see, without the panel (Ctrl+S)",
                 ui::share_of_line(1) - square - ImGui::GetStyle().ItemSpacing.x)) {
    files_.ask_to_save_picture();
  }
  ImGui::SameLine();
  if (ui::button("?", "The keys and gestures (F1)", square)) dialogs_.toggle(help_dialog_);

  find_.draw_gallery_strip();
  const float quarter = ui::share_of_line(4);
  if (ui::button("Gallery", "More fine places, and your bookmarks (G)", quarter))
    notices_.attempt([&] { find_.toggle_places(); });
  ImGui::SameLine();
  if (ui::button("Paste",
                 "Go to a place that you have copied from a web page, a message or a file (Ctrl+V)",
                 quarter))
    files_.paste();
  ImGui::SameLine();
  if (ui::lit_button("Inspect", inspector_.is_open(),
                     "Show the count or period, and the orbit, of the point under the pointer (N)",
                     quarter))
    inspector_.toggle();
  ImGui::SameLine();
  if (ui::button("Print", "Save this view as a large picture, for printing (Ctrl+P)", quarter))
    files_.toggle_poster();
}

void Controls::draw_window_section() {
  ui::choice("Anti-alias", preferences_.supersample, std::array{1, 2, 3, 4}, samples_text,
             "Samples for each pixel, added once the picture stands still");
  const auto scale_name = [](double scale) {
    return scale == 0 ? "the monitor's" : fmt::format("{:.0f}%", 100 * scale);
  };
  ui::combo("Scale", preferences_.scale, std::array{0.0, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0},
            scale_name, "The size of this panel and its text");
  ui::checkbox("Axes and scale bar", preferences_.axes, "Shift+N");
  ui::checkbox("Full screen", preferences_.fullscreen, "F11");
  ui::checkbox("Scrolling pans", preferences_.scroll_pans,
               "For touchpads: two fingers move the picture, and with Ctrl they zoom");
}

void Controls::draw_cards() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const bool panel = preferences_.panel_visible;
  const float left = panel && screen.x > 2 * side_width() ? side_width() + panel_margin() : 0;
  ui::CardColumn cards({(left + screen.x) / 2, foot() - status_height() - panel_margin()},
                       screen.x - left - 2 * panel_margin());
  exports_.draw_cards(cards);
  formula_.draw_card(cards);
  inspector_.draw_card(cards);
  // A benchmark stops the panes on purpose, which needs no explanation.
  find_.draw_cards(cards, panel, !timer_.job.running());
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

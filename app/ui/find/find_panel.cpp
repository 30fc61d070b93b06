#include "app/ui/find/find_panel.h"

namespace mscope {

FindPanel::FindPanel(Navigation& navigation, PaneGrid& panes, RendererPool& renderers,
                     const MouseGestures& gestures, Dialogs& dialogs, Notices& notices)
    : navigation_(navigation),
      gestures_(gestures),
      dialogs_(dialogs),
      notices_(notices),
      minibrots_(navigation, panes, notices),
      julia_(navigation, panes, renderers),
      blank_hint_(navigation, panes, notices),
      places_(navigation, panes, notices) {}

ShortcutGroup FindPanel::shortcuts() {
  const auto accept = [this] {
    if (!julia_.open()) minibrots_.fly(1);
  };
  return {"Find",
          {key("A", "Autopilot", [this] { navigation_.toggle_autopilot(); }),
           key("M", "Minibrot at the pointer", [this] { minibrots_.search(gestures_.focus()); }),
           key("J", "Julia preview, or leave it", [this] { julia_.toggle(); }),
           key("Enter", "Go to that minibrot or set", accept),
           key("U", "Back to the last detail", [this] { blank_hint_.back_to_detail(); }),
           key("B", "Bookmark", [this] { places_.add_bookmark(); }),
           key("G", "Gallery and bookmarks", [this] { toggle_places(); })}};
}

void FindPanel::toggle_places() {
  dialogs_.toggle(places_dialog_);
  places_.thumbnails.job.cancel();
  if (dialogs_.is_open(places_dialog_)) places_.reload_bookmarks();
}

bool FindPanel::take_click(Point point) {
  if (!minibrots_.awaiting_click) return julia_.open();
  minibrots_.search(point);
  return true;
}

bool FindPanel::cancel() {
  const bool had_search = minibrots_.cancel();
  return julia_.close() || had_search;
}

void FindPanel::update() {
  blank_hint_.update();
  notices_.attempt([&] { julia_.update(gestures_.pointer()); });
  notices_.attempt([&] { minibrots_.job.poll(); });
  notices_.attempt([&] { places_.thumbnails.job.poll(); });
}

void FindPanel::draw() {
  const float half = ui::share_of_line(2);
  const bool in_julia = navigation_.view().julia.has_value();
  if (ui::button("Bookmark", "Keep this view, with its colours and limit (B)", half)) {
    notices_.attempt([&] { places_.add_bookmark(); });
  }
  ImGui::SameLine();
  if (ui::lit_button("Autopilot", navigation_.autopilot_on(),
                     "Dive into detail until you take over (A)", half)) {
    navigation_.toggle_autopilot();
  }
  if (ui::lit_button(in_julia ? "Leave Julia set" : "Julia preview", julia_.pane() != nullptr,
                     in_julia ? "Back to where its constant lies (J)"
                              : "The Julia set of the point under the pointer (J)",
                     half)) {
    notices_.attempt([&] { julia_.toggle(); });
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(in_julia);
  if (ui::lit_button("Find a minibrot", minibrots_.awaiting_click,
                     "Then click the picture, to find the nearest small copy of the whole set. "
                     "M does it at the pointer.",
                     half)) {
    minibrots_.awaiting_click = !minibrots_.awaiting_click;
  }
  ImGui::EndDisabled();
}

void FindPanel::draw_badges(float top) {
  View view = navigation_.view();
  if (!view.julia && !view.reflected) return;
  ui::begin_overlay("badges", {ImGui::GetIO().DisplaySize.x - ui::em(0.6F), top}, {1, 0},
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoBringToFrontOnFocus);
  if (view.julia) {
    ui::text("Julia set of c = " + complex_text(view.julia->re, view.julia->im, 6));
    ui::mark("julia badge");
    const std::string label =
        fmt::format("Back to the {} set##", view.formula.is_quadratic() ? "Mandelbrot" : "parent");
    if (ui::button(label.c_str(), "Shows where c lies (J)"))
      notices_.attempt([&] { julia_.toggle(); });
    ui::mark("Back from Julia");
  }
  if (view.reflected && ui::checkbox("Mirrored top to bottom", view.reflected,
                                     "Im grows downward, as in Kalles Fraktaler and XaoS. Untick "
                                     "it to have Im grow upward.")) {
    notices_.attempt([&] { navigation_.go_to(view); });
  }
  ImGui::End();
}

void FindPanel::draw_markers() const {
  if (const Pane* preview = julia_.pane()) {
    const auto [x, y, width, height] = preview->rect;
    ui::draw_outline(ImVec2(x, y), ImVec2(x + width, y + height));
  }
  minibrots_.draw_markers(gestures_.pointer().has_value());
}

void FindPanel::draw_cards(ui::CardColumn& cards, bool with_hints, bool explain_blank) {
  minibrots_.draw_card(cards);
  if (!with_hints) return;
  if (navigation_.autopilot_on()) {
    cards.add("autopilot", "Autopilot. Move or press A to take over.", theme::dim);
  } else if (julia_.pane() != nullptr) {
    cards.add("julia", "Click to open this Julia set. J closes the preview.", theme::dim);
  } else if (explain_blank) {
    blank_hint_.draw(cards);
  }
}

}  // namespace mscope

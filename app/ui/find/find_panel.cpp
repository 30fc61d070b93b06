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

void FindPanel::go_to_what_was_found() {
  if (!julia_.open()) minibrots_.fly(1);
}

void FindPanel::toggle_gallery() {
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
  const bool had_surprise = surprises_.job.cancel();
  return julia_.close() || had_search || had_surprise;
}

void FindPanel::update() {
  blank_hint_.update();
  notices_.attempt([&] { julia_.update(gestures_.pointer()); });
  notices_.attempt([&] { minibrots_.job.poll(); });
  notices_.attempt([&] { surprises_.job.poll(); });
  notices_.attempt([&] { places_.thumbnails.job.poll(); });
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

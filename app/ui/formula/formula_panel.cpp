#include "app/ui/formula/formula_panel.h"

#include "fractal/analysis/newton.h"
#include "io/places/formula_library.h"

namespace mscope {

namespace {

constexpr float formula_dialog_ems = 24;

}  // namespace

ShortcutGroup FormulaPanel::shortcuts() {
  return {"Formula",
          {key("O", "Type or choose a formula", [this] { dialogs_.toggle(formulas_dialog_); }),
           {"K, Shift+K",
            "Unskew, remove the stretch",
            {{"K", [this] { unskew(); }}, {"Shift+K", [this] { reset_stretch(); }}}}}};
}

void FormulaPanel::unskew() {
  navigation_.stop();
  const View view = navigation_.view();
  const int64_t limit =
      view.iterations.value_or(std::max<int64_t>(panes_.first().status().limit, 1000));
  unskew_job_.start([this, view, limit](const Progress& progress, const std::stop_token& stop) {
    return [this, view, result = unskewed(view, limit, progress, stop)] {
      // The result says nothing about a view that the user has gone to meanwhile.
      if (navigation_.view() != view) return;
      if (result == view) notices_.tell("This view needs no other stretch.");
      navigation_.go_to(result);
    };
  });
}

void FormulaPanel::reset_stretch() {
  View view = navigation_.view();
  view.stretch = {};
  navigation_.go_to(view);
}

void FormulaPanel::update() {
  // The first picture of what was typed comes before any thumbnail.
  const Pane& pane = panes_.first();
  const bool is_awaited = !pane.up_to_date() && pane.status().phase == LivePhase::computing;
  notices_.attempt([&] { shelf_.update(dialogs_.is_open(formulas_dialog_) && !is_awaited); });
  notices_.attempt([&] { unskew_job_.poll(); });
}

float FormulaPanel::dialog_width() const {
  return dialogs_.is_open(formulas_dialog_) ? ui::em(formula_dialog_ems) : 0;
}

bool FormulaPanel::draw_dialog() {
  // It ends above the status line.
  const float height = std::max(ImGui::GetIO().DisplaySize.y / ui::em() - 3.3F, 4.F);
  const bool open = ui::begin_dialog("Formula", formula_dialog_ems, height, {0, 0});
  editor_.draw();
  shelf_.draw(editor_.keep_place);
  ImGui::End();
  return open;
}

void FormulaPanel::draw() {
  const float line = ui::share_of_line(1);
  const std::string title = ui::fitted(formula_title(navigation_.view().formula), line - ui::em());
  if (ui::lit_button((title + "##").c_str(), dialogs_.is_open(formulas_dialog_),
                     "Choose another formula, or edit this one (O)", line)) {
    dialogs_.toggle(formulas_dialog_);
  }
  ui::mark("Choose a formula");
  fields_.draw("stretch.factor", "Stretch",
               "The picture covers this many times as much of the plane along the angle below, and "
               "that much less across it.");
  fields_.draw("stretch.angle", "Along", "In degrees, anticlockwise from the real axis.");
  const float third = ui::share_of_line(3);
  if (ui::button("Unskew", "Find the stretch that makes this view's shapes round (K)", third)) {
    unskew();
  }
  ImGui::SameLine();
  if (ui::button("No stretch", "Shift+K", third)) notices_.attempt([&] { reset_stretch(); });
  ImGui::SameLine();
  if (View view = navigation_.view(); ui::lit_button(
          "Mirror", view.reflected, "Top to bottom, which sets the Burning Ship upright", third)) {
    view.reflected = !view.reflected;
    notices_.attempt([&] { navigation_.go_to(view); });
  }
}

void FormulaPanel::draw_card(ui::CardColumn& cards) {
  if (unskew_job_.running())
    cards.add_progress("unskew", "Unskewing", unskew_job_, "Cancel unskewing");
}

}  // namespace mscope

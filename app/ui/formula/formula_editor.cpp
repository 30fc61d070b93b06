#include "app/ui/formula/formula_editor.h"

#include <utility>

#include "app/ui/formula/formula_field.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

// Undo, a file or a tile of the library has changed the formula.
void FormulaEditor::follow_the_view() {
  if (navigation_.view().formula == formula_) return;
  job_.cancel();
  formula_ = navigation_.view().formula;
  draft_ = read_ = FormulaDraft::of(formula_);
  fault_.reset();
  controls_.clear();
}

void FormulaEditor::update() {
  was_active_ = std::exchange(active_, false);
  was_dragged_ = std::exchange(dragged_, false);
  follow_the_view();
  job_.poll();
  read_any_change();
}

void FormulaEditor::read_any_change() {
  if (job_.running() || draft_ == read_) return;
  read_ = draft_;
  job_.start([this, draft = draft_, view = navigation_.view(), keep = keep_place](
                 const Progress&, const std::stop_token& stop) -> BackgroundJob::Finish {
    return [this, draft, stop, reading = read_draft(draft, view, keep)] {
      if (!stop.stop_requested()) take(draft, reading);
    };
  });
}

void FormulaEditor::take(const FormulaDraft& draft, const DraftReading& reading) {
  // A fault's place is right only for its own text.
  fault_ = draft == draft_ ? reading.fault : std::nullopt;
  if (reading.fault || reading.formula == formula_) return;
  View view = reading.view.value_or(navigation_.view());
  view.formula = formula_ = reading.formula;
  navigation_.stop();
  const Location location = with_formula_view(navigation_.location(), view);
  navigation_.adjust(location.view);
  navigation_.adjust(location.colouring);
}

std::optional<size_t> FormulaEditor::fault_place(bool in_start) const {
  return fault_ && fault_->in_start == in_start ? fault_->place : std::nullopt;
}

void FormulaEditor::draw() {
  follow_the_view();
  const FormulaDraft before = draft_;
  ImGui::BeginGroup();
  draw_formula_field("Formula text", draft_.text, fault_place(false));
  ui::tip(
      "One step, such as z^3 - a*z + c, in which other letters are parameters and prev is the "
      "value "
      "before z. Or a name such as tricorn^3, with commas between a hybrid's phases. Or an entry "
      "in "
      "Fractint's language.");
  draw_start();
  draw_message();
  draw_parameters();
  ImGui::EndGroup();
  active_ = ImGui::IsItemActive();
  dragged_ = active_ && ImGui::IsMouseDown(0) && !ImGui::GetIO().WantTextInput;
  // What came before the edit is an undo step of its own.
  if ((active_ || draft_ != before) && !was_active_) navigation_.commit();
  read_any_change();
  ui::checkbox("Keep the place", keep_place, "Otherwise a new formula starts at its whole set");
}

void FormulaEditor::draw_start() {
  const bool is_idle = sets_own_start(formula_) || navigation_.view().julia;
  if (is_idle && !(fault_ && fault_->in_start)) return;
  ui::caption("Start", 3.5F);
  draw_formula_line("Start", draft_.start, fault_place(true), "automatic");
  ui::tip("z's first value, such as 0, 1 or c/2. By default it is a critical point.");
}

void FormulaEditor::draw_message() {
  std::string words = formula_.remark() + ".";
  if (formula_.remark().empty()) {
    words = formula_.title() + (sets_own_start(formula_) ? ", in Fractint's language." : ".");
    if (!formula_.is_typed())
      words += " You can also type one step of your own, such as z^3 - z + c.";
  }
  if (navigation_.view().julia) words = "In a Julia set, z starts at the pixel.";
  // It has room for two lines, so that what is below it stays still while the user types.
  const float top = ImGui::GetCursorPosY();
  ui::paragraph(fault_ ? fault_->message : words, fault_ ? theme::amber : theme::dim);
  ui::mark(fault_ ? "refused: " + fault_->message : "remark: " + words);
  ImGui::SetCursorPosY(
      std::max(ImGui::GetCursorPosY(), top + ui::em(2) + ImGui::GetStyle().ItemSpacing.y));
  ImGui::Dummy({});
}

void FormulaEditor::draw_parameters() {
  // The picture cannot follow a slider until the text is right.
  ImGui::BeginDisabled(fault_ && fault_->place);
  for (FormulaParameter parameter : formula_.parameters()) {
    // The draft is ahead of the formula while a slider moves.
    if (draft_.values.contains(parameter.name)) parameter.value = draft_.values[parameter.name];
    if (const auto value = controls_[parameter.name].draw(parameter))
      draft_.values[parameter.name] = *value;
  }
  ImGui::EndDisabled();
}

}  // namespace mscope

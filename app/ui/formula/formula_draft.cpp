#include "app/ui/formula/formula_draft.h"

#include "app/ui/widgets/number_text.h"
#include "base/text.h"
#include "io/places/formula_library.h"

namespace mscope {

namespace {

std::string without_blanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

/// Comments, blanks and the values of parameters do not count.
bool is_same_recipe(const Formula& a, const Formula& b) {
  return without_blanks(a.one_line()) == without_blanks(b.one_line()) &&
         without_blanks(a.start()) == without_blanks(b.start());
}

}  // namespace

FormulaDraft FormulaDraft::of(const Formula& formula) {
  FormulaDraft draft{formula.text(), formula.start()};
  for (const auto& [name, value] : formula.parameters()) draft.values[name] = value;
  return draft;
}

bool sets_own_start(const Formula& formula) {
  return formula.is_typed() && formula.remark().empty() && formula.start().empty();
}

DraftReading read_draft(const FormulaDraft& draft, const View& view, bool keep_place) {
  if (trimmed(draft.text).empty())
    return {DraftFault{"Type a step such as z^3 - z + c, a name, or a Fractint entry."}};
  bool in_start = false;
  try {
    Formula formula = view.formula;
    // While a slider moves, only the values are new.
    if (draft.text != formula.text() || draft.start != formula.start()) {
      formula = formula_from_text(draft.text, "The formula");
      in_start = true;
      if (!sets_own_start(formula) && !trimmed(draft.start).empty())
        formula = formula.with_start(draft.start);
      in_start = false;
    }
    std::vector<FormulaParameter> values;
    for (const auto& [name, usual] : formula.parameters()) {
      if (draft.values.contains(name)) values.push_back({name, draft.values.at(name)});
    }
    formula = formula.with_parameters(values);
    if (keep_place || is_same_recipe(formula, view.formula)) return {.formula = formula};
    return {.formula = formula, .view = first_view(formula, view.julia)};
  } catch (const FormulaError& error) {
    // The place is marked in the field, so the message gives only the cause and the line.
    const std::string_view before = std::string_view(draft.text).substr(0, error.place);
    std::string message = error.cause;
    if (!in_start && draft.text.find('\n') != std::string::npos) {
      message = "Line " + std::to_string(std::ranges::count(before, '\n') + 1) + ": " + message;
    }
    const size_t blanks = in_start ? draft.start.find_first_not_of(" \t") : 0;
    return {DraftFault{as_sentence(message), in_start, blanks + error.place}};
  } catch (const InputError& error) {
    return {DraftFault{as_sentence(error.what()), in_start}};
  }
}

Location with_formula_view(Location location, const View& view) {
  const bool finds_roots = view.formula.finds_roots();
  if (finds_roots != location.view.formula.finds_roots())
    set_root_colours(location.colouring, finds_roots);
  location.view = view;
  return location;
}

}  // namespace mscope

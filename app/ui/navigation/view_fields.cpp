#include "app/ui/navigation/view_fields.h"

#include <imgui_stdlib.h>

#include "app/ui/widgets/widgets.h"
#include "base/error.h"
#include "io/text.h"

namespace mscope {

namespace {

std::optional<int64_t> read_limit(std::string_view typed) {
  std::string text(trimmed(typed));
  if (text.empty() || lower_case(text) == "auto") return std::nullopt;
  // The panel shows limits in groups of three, and an edit may leave the first group any length.
  for (size_t end = text.size(); end > 4 && text[end - 4] == ','; end -= 4) text.erase(end - 4, 1);
  return parse_integer(text, "Iterations", 1, max_iterations);
}

FloatExp read_positive(std::string_view text, const char* name) {
  const FloatExp value = Decimal::parse(text, name).approximate();
  if (value.mantissa <= 0) throw InputError(fmt::format("{} must be above zero", name));
  return value;
}

}  // namespace

std::string field_text(const View& view, Field field) {
  switch (field) {
    case Field::re:
      return view.re.text();
    case Field::im:
      return view.im.text();
    case Field::radius:
      return view.radius.text();
    case Field::zoom:
      return zoom_text(view);
    case Field::rotation:
      return fmt::format("{:.10g}", view.rotation);
    case Field::iterations:
      return view.iterations ? count_text(*view.iterations) : "";
    case Field::julia_re:
      return view.julia ? view.julia->re.text() : "";
    case Field::julia_im:
      return view.julia ? view.julia->im.text() : "";
    case Field::stretch:
      return fmt::format("{:.10g}", view.stretch.factor);
    case Field::stretch_angle:
      return fmt::format("{:.10g}", view.stretch.angle);
  }
  return {};
}

View with_field(View view, Field field, std::string_view text) {
  const Julia julia = view.julia.value_or(Julia{});
  switch (field) {
    case Field::re:
      view.re = Decimal::parse(text, "Re");
      break;
    case Field::im:
      view.im = Decimal::parse(text, "Im");
      break;
    case Field::radius:
      view.radius = Decimal::parse(text, "Radius");
      break;
    case Field::zoom:
      view.radius = Decimal::from(2.0 / read_positive(text, "Zoom"));
      break;
    case Field::rotation:
      view.rotation = parse_number(text, "Rotation", -1e9, 1e9);
      break;
    case Field::iterations:
      view.iterations = read_limit(text);
      break;
    case Field::julia_re:
      view.julia = {Decimal::parse(text, "Julia re"), julia.im};
      break;
    case Field::julia_im:
      view.julia = {julia.re, Decimal::parse(text, "Julia im")};
      break;
    case Field::stretch:
      view.stretch.factor =
          parse_number(text, "Stretch", 1 / Stretch::max_factor, Stretch::max_factor);
      break;
    case Field::stretch_angle:
      view.stretch.angle = parse_number(text, "The stretch's angle", -1e9, 1e9);
      break;
  }
  validate(view);
  return view;
}

void TextEntry::draw(const std::string& label, const std::string& current,
                     const std::string& explanation, const std::string& hint,
                     const std::function<void(const std::string&)>& take) {
  if (!editing_ && problem_.empty()) text_ = current;
  ImGui::PushStyleColor(ImGuiCol_Text, problem_.empty() ? theme::text : theme::amber);
  const bool entered = ImGui::InputTextWithHint(("##" + label).c_str(), hint.c_str(), &text_,
                                                ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PopStyleColor();
  if (entered) problem_.clear();
  editing_ = ImGui::IsItemActive();
  const bool finished = ImGui::IsItemDeactivatedAfterEdit();
  ui::mark(label);
  ui::tip(explanation);

  if (finished && text_ != current) {
    try {
      take(text_);
    } catch (const InputError& error) {
      problem_ = error.what();
    }
  }
  if (!problem_.empty()) {
    ui::paragraph(problem_, theme::amber);
    ui::mark("refused: " + problem_);
  }
}

void ViewFields::draw(Field field, const char* label, const std::string& explanation,
                      const std::string& hint) {
  if (navigation_.view() != shown_) {
    for (auto& [other, entry] : entries_) entry.forget_refusal();
    shown_ = navigation_.view();
  }
  ui::caption(label);
  entries_[field].draw(
      label, field_text(shown_, field), explanation, hint,
      [&](const std::string& text) { navigation_.go_to(with_field(shown_, field, text)); });
}

}  // namespace mscope

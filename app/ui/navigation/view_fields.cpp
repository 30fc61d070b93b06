#include "app/ui/navigation/view_fields.h"

#include <imgui_stdlib.h>

#include "app/ui/widgets/fonts.h"
#include "app/ui/widgets/widgets.h"
#include "base/error.h"
#include "io/text.h"
#include "io/written_numbers.h"

namespace mscope {

namespace {

std::optional<int64_t> read_limit(std::string_view typed) {
  if (trimmed(typed).empty() || lower_case(trimmed(typed)) == "auto") return std::nullopt;
  return parse_written_count(typed, "Iterations", 1, max_iterations);
}

Decimal read_coordinate(std::string_view text, const char* name) {
  return parse_written_number(text, NumberKind::coordinate, name);
}

double read_bounded(std::string_view text, const char* name, double least, double most) {
  return parse_number(read_coordinate(text, name).text(), name, least, most);
}

/// A whole place may be pasted into any field.
std::optional<LoadedLocation> place_in(std::string_view text) {
  // A mistyped number such as "1,5" could pass for a pair, while a place has points or names.
  if (text.size() < 8 || text.find_first_not_of("0123456789,-") == std::string_view::npos)
    return std::nullopt;
  try {
    return location_from_text(text, "The text");
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

std::string field_text(const View& view, Field field) {
  switch (field) {
    case Field::re:
      return view.re.text();
    case Field::im:
      return view.im.text();
    case Field::radius:
      return Decimal::from(view.radius.approximate(), 6).text();
    case Field::zoom:
      return zoom_text(view);
    case Field::rotation:
      return fmt::format("{:.8g}", view.rotation);
    case Field::iterations:
      return view.iterations ? count_text(*view.iterations) : "";
    case Field::julia_re:
      return view.julia ? view.julia->re.text() : "";
    case Field::julia_im:
      return view.julia ? view.julia->im.text() : "";
    case Field::stretch:
      return fmt::format("{:.8g}", view.stretch.factor);
    case Field::stretch_angle:
      return fmt::format("{:.8g}", view.stretch.angle);
  }
  return {};
}

View with_field(View view, Field field, std::string_view text) {
  const Julia julia = view.julia.value_or(Julia{});
  switch (field) {
    case Field::re:
      view.re = read_coordinate(text, "Re");
      break;
    case Field::im:
      view.im = read_coordinate(text, "Im");
      break;
    case Field::radius:
      view.radius = read_coordinate(text, "Radius");
      break;
    case Field::zoom:
      view.radius =
          radius_from_zoom(parse_written_number(text, NumberKind::magnitude, "Zoom"), "Zoom");
      break;
    case Field::rotation:
      view.rotation = read_bounded(text, "Rotation", -1e9, 1e9);
      break;
    case Field::iterations:
      view.iterations = read_limit(text);
      break;
    case Field::julia_re:
      view.julia = {read_coordinate(text, "Julia re"), julia.im};
      break;
    case Field::julia_im:
      view.julia = {julia.re, read_coordinate(text, "Julia im")};
      break;
    case Field::stretch:
      view.stretch.factor =
          read_bounded(text, "Stretch", 1 / Stretch::max_factor, Stretch::max_factor);
      break;
    case Field::stretch_angle:
      view.stretch.angle = read_bounded(text, "The stretch's angle", -1e9, 1e9);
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
  request_glyphs(text_);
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

void ViewFields::take(Field field, const std::string& text) {
  try {
    const View view = with_field(shown_, field, text);
    if (field == Field::iterations) navigation_.set_limit(view.iterations);
    navigation_.go_to(view);
  } catch (const InputError&) {
    const std::optional<LoadedLocation> place = place_in(text);
    if (!place) throw;
    View view = place->location.view;
    // A bare pair in a Julia set's own fields is its constant.
    if ((field == Field::julia_re || field == Field::julia_im) && !view.julia) {
      view = shown_;
      view.julia = {place->location.view.re, place->location.view.im};
      navigation_.go_to(view);
      return;
    }
    navigation_.open({view, navigation_.colouring()});
    notices_.tell_notes(place->notes);
  }
}

void ViewFields::draw(Field field, const char* label, const std::string& explanation,
                      const std::string& hint) {
  if (navigation_.view() != shown_) {
    for (auto& [other, entry] : entries_) entry.forget_refusal();
    shown_ = navigation_.view();
  }
  ui::caption(label);
  entries_[field].draw(label, field_text(shown_, field), explanation, hint,
                       [&](const std::string& text) { take(field, text); });
}

}  // namespace mscope

#include "app/ui/navigation/view_fields.h"

#include <imgui_stdlib.h>

#include "app/ui/widgets/fonts.h"
#include "app/ui/widgets/widgets.h"
#include "base/error.h"
#include "io/options/options.h"
#include "io/written/written_numbers.h"

namespace mscope {

namespace {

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

std::string field_text(const View& view, const std::string& key) {
  if (key == "zoom") return zoom_text(view);
  if (key == "radius") return Decimal::from(view.radius.approximate(), 6).text();
  if (key == "iterations") return view.iterations ? count_text(*view.iterations) : "";
  const OptionOf<View>& option = find_option(view_options(), key);
  const std::string text = option.get(view);
  return option.type == OptionType::number ? fmt::format("{:.8g}", parse_number(text, key)) : text;
}

View with_field(View view, const std::string& key, std::string_view text, const char* label) {
  if (key == "zoom") {
    view.radius = radius_from_zoom(parse_written_number(text, NumberKind::magnitude, label), label);
  } else if (key == "iterations") {
    view.iterations.reset();
    if (!trimmed(text).empty() && lower_case(trimmed(text)) != "auto")
      view.iterations = parse_written_count(text, label, 1, max_iterations);
  } else {
    const Decimal number = parse_written_number(text, NumberKind::coordinate, label);
    find_option(view_options(), key).set(view, number.text(), label);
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

void ViewFields::take(const std::string& key, const std::string& text, const char* label) {
  try {
    const View view = with_field(shown_, key, text, label);
    if (key == "iterations") navigation_.set_limit(view.iterations);
    navigation_.go_to(view);
  } catch (const InputError&) {
    const std::optional<LoadedLocation> place = place_in(text);
    if (!place) throw;
    View view = place->location.view;
    // A bare pair in a Julia set's own fields is its constant.
    if (key.starts_with("julia") && !view.julia) {
      view = shown_;
      view.julia = {place->location.view.re, place->location.view.im};
      navigation_.go_to(view);
      return;
    }
    navigation_.open({view, navigation_.colouring()});
    notices_.tell_notes(place->notes);
  }
}

void ViewFields::draw(const std::string& key, const char* label, const std::string& explanation,
                      const std::string& hint) {
  if (navigation_.view() != shown_) {
    for (auto& [other, entry] : entries_) entry.forget_refusal();
    shown_ = navigation_.view();
  }
  ui::caption(label);
  entries_[key].draw(label, field_text(shown_, key), explanation, hint,
                     [&](const std::string& text) { take(key, text, label); });
}

}  // namespace mscope

#pragma once

#include <fmt/format.h>
#include <imgui.h>

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "app/ui/widgets/icons.h"
#include "app/ui/widgets/number_text.h"
#include "app/ui/widgets/surfaces.h"
#include "app/ui/widgets/theme.h"
#include "app/ui/window/background_job.h"
#include "base/geometry.h"
#include "colour/palette.h"

namespace mscope {

class Texture;

inline ImVec2 to_vec(Point point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

/// The controls that all panels share. Unlike Dear ImGui's own, they never treat text as a printf
/// format.
namespace ui {

/// A length in font heights, which follows the panel's scale.
inline float em(float count = 1) { return count * ImGui::GetFontSize(); }

/// Names the last item, so that the status file can tell scripts where it is, and makes a control a
/// stop for Tab. The controls below name themselves by their labels.
void mark(std::string_view name);
/// The same for something that only the mouse can use, so that Tab passes it by.
void mark_area(std::string_view name);
void forget_marks();
const std::map<std::string, Rect>& marks();
/// The name of the control that the keyboard is on, or nothing.
const std::string& focused_mark();

void text(std::string_view text, ImU32 colour = theme::text);
void paragraph(std::string_view text, ImU32 colour = theme::text);
/// Starts a group of controls.
void heading(std::string_view title);
/// `pivot` is the point of the text that lies at `at`. Returns its width.
float draw_small_text(const std::string& text, ImVec2 at, ImVec2 pivot, ImU32 colour);
/// Draws a key's cap, whose right edge has its middle at `end`. Returns its width.
float draw_key(const std::string& key, ImVec2 end);
/// Cut with an ellipsis to fit that width.
std::string fitted(std::string text, float width);

/// Explains the last item once the pointer has rested on it. In a menu the text lies beside
/// that, where it covers no other item.
void tip(std::string_view text);

/// The width of each of `count` equal items that share the rest of the line.
float share_of_line(int count);
/// Starts a line with a caption, and makes the next item fill the rest.
void caption(const char* label, float width_in_ems = 6.75F);

bool button(const char* label, std::string_view explanation = {}, float width = 0);
/// A button that is lit: the chosen one of a set, something switched on, or the thing to do next.
bool lit_button(const char* label, bool lit, std::string_view explanation = {}, float width = 0);
/// A button with no background until it is pointed at or lit. Its caller marks it.
bool flat_button(const char* label, ImVec2 size, bool lit);
/// A square one, by default as high as other controls.
bool icon_button(const std::string& name, Icon icon, std::string_view explanation, bool lit = false,
                 float side = 0);
/// A button that its caller draws. It is outlined while the pointer or the keyboard is on it.
bool picture_button(const char* id, ImVec2 size);
bool checkbox(const char* label, bool& value, std::string_view explanation = {});
bool slider(const char* label, float& value, float least, float most, const char* format,
            std::string_view explanation, ImGuiSliderFlags flags = 0);
bool number(const char* label, int& value, int least, int most);
bool colour_button(const char* label, Rgb& colour);

/// Holds typed characters back for the few frames that a new text field needs to take them.
void await_text_field();
bool is_awaiting_text_field();

/// Says why a choice cannot be had, or gives nothing when it can.
template <class Value>
using Obstacle = std::type_identity_t<std::function<std::string(const Value&)>>;

/// A captioned row of buttons, of which one is chosen. Each is marked "LABEL/NAME".
template <class Value, class Choices, class Name>
bool choice(const char* label, Value& value, const Choices& choices, Name name_of_choice,
            std::string_view explanation, const Obstacle<Value>& obstacle = {}) {
  caption(label);
  ImGui::PushID(label);
  // Each button has the width of its name, and an equal part of what is left.
  float spare = share_of_line(static_cast<int>(std::size(choices)));
  const auto text_width = [&](const Value& of) {
    return ImGui::CalcTextSize(std::string(name_of_choice(of)).c_str()).x;
  };
  for (const Value& candidate : choices) spare -= text_width(candidate) / std::size(choices);
  const Value before = value;
  bool first = true;
  for (const Value& candidate : choices) {
    if (!first) ImGui::SameLine();
    first = false;
    const std::string name = name_of_choice(candidate);
    const std::string why_not = obstacle ? obstacle(candidate) : "";
    ImGui::BeginDisabled(!why_not.empty());
    if (lit_button((name + "##").c_str(), candidate == before,
                   why_not.empty() ? explanation : why_not, text_width(candidate) + spare))
      value = candidate;
    mark(label + ("/" + name));
    ImGui::EndDisabled();
  }
  ImGui::PopID();
  return value != before;
}

/// A captioned list that drops down. Its entries are marked "LABEL/NAME".
template <class Value, class Choices, class Name>
void combo(const char* label, Value& value, const Choices& choices, Name name_of_choice,
           std::string_view explanation, const Obstacle<Value>& obstacle = {}) {
  caption(label);
  if (!ImGui::BeginCombo((std::string("##") + label).c_str(),
                         std::string(name_of_choice(value)).c_str())) {
    mark(label);
    tip(explanation);
    return;
  }
  for (const Value& candidate : choices) {
    const std::string name = name_of_choice(candidate);
    const std::string why_not = obstacle ? obstacle(candidate) : "";
    if (ImGui::Selectable(name.c_str(), candidate == value,
                          why_not.empty() ? 0 : ImGuiSelectableFlags_Disabled))
      value = candidate;
    mark(label + ("/" + name));
    tip(why_not);
  }
  ImGui::EndCombo();
}

/// A line of a list, whose text may hold anything. Returns whether it was chosen.
bool list_item(const std::string& name, std::string_view text, bool selected = false,
               ImU32 colour = theme::text);

/// A heading that folds. Returns whether it is open.
bool fold(const char* label, bool open);

/// A job's stage, progress and time left, and a button that cancels it.
void progress(BackgroundJob& job, const char* cancel_label, float width = 0);

/// Markers that are drawn over the picture and under the panels, in framebuffer pixels.
void draw_outline(ImVec2 corner, ImVec2 opposite);
void draw_ring(ImVec2 centre);

void draw_gradient(const Palette& palette, ImVec2 corner, ImVec2 size);
void draw_texture(const Texture& texture, ImVec2 corner, ImVec2 size);

}  // namespace ui
}  // namespace mscope

#include "app/ui/formula/formula_field.h"

#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cctype>

#include "app/ui/widgets/fonts.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

namespace {

constexpr int most_lines_shown = 10;

/// How far the active field has scrolled to the right. Dear ImGui has renamed the member.
template <class State>
float scroll_of(const State* state) {
  if (state == nullptr || ImGui::GetActiveID() != state->ID) return 0;
  if constexpr (requires { state->ScrollX; }) {
    return state->ScrollX;
  } else {
    return state->Scroll.x;
  }
}

/// Marks a word or a sign of the last item, whose text is drawn in `window`.
void mark_fault(std::string_view text, size_t place, ImGuiWindow& window, float scroll_down) {
  place = std::min(place, text.size());
  const std::string_view before = text.substr(0, place);
  const std::string_view in_line = before.substr(before.rfind('\n') + 1);
  size_t end = std::min(place + 1, text.size());
  // A word is marked whole, and so is a character of several bytes.
  const auto is_in_word = [&](size_t at) {
    return std::isalpha(static_cast<uint8_t>(text[at])) != 0;
  };
  while (end < text.size() &&
         ((text[end] & 0xc0) == 0x80 || (is_in_word(place) && is_in_word(end))))
    ++end;
  const auto width_of = [](std::string_view part) {
    return ImGui::CalcTextSize(std::string(part).c_str()).x;
  };
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float scroll = ImGui::IsItemActive() ? scroll_of(&GImGui->InputTextState) : 0;
  const float x = low.x + padding.x + width_of(in_line) - scroll;
  const float y = low.y + padding.y + ui::em(std::ranges::count(before, '\n')) - scroll_down;
  const ImVec2 opposite{x + std::max(width_of(text.substr(place, end - place)), ui::em(0.45F)),
                        y + ui::em()};
  ImDrawList& list = *window.DrawList;
  list.PushClipRect(low, ImGui::GetItemRectMax());
  list.AddRectFilled({x - 1, y}, opposite,
                     (theme::amber & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 90));
  list.AddRectFilled({x - 1, opposite.y}, {opposite.x, opposite.y + ui::em(0.13F)}, theme::amber);
  list.PopClipRect();
}

/// On Esc, Dear ImGui puts back the text that the field had at first, and deactivates it.
void take_edit(const char* name, std::string& text, std::string edited) {
  if (ImGui::IsItemActive()) text = std::move(edited);
  ui::mark(name);
  request_glyphs(text);
}

}  // namespace

void draw_formula_field(const char* name, std::string& text, std::optional<size_t> fault) {
  const auto lines = std::clamp<ptrdiff_t>(std::ranges::count(text, '\n') + 1, 1, most_lines_shown);
  const float height = ui::em(lines + 0.2F) + 2 * ImGui::GetStyle().FramePadding.y;
  // Enter ends a one-line formula, and breaks a line of an entry.
  const bool is_entry = text.find_first_of("{\n") != std::string::npos;
  std::string edited = text;
  ImGui::InputTextMultiline((std::string("##") + name).c_str(), &edited, {-FLT_MIN, height},
                            is_entry ? 0 : ImGuiInputTextFlags_CtrlEnterForNewLine);
  take_edit(name, text, std::move(edited));
  const ImVector<ImGuiWindow*>& children = ImGui::GetCurrentWindow()->DC.ChildWindows;
  if (fault && !children.empty())
    mark_fault(text, *fault, *children.back(), children.back()->Scroll.y);
}

void draw_formula_line(const char* name, std::string& text, std::optional<size_t> fault,
                       const char* hint) {
  std::string edited = text;
  ImGui::InputTextWithHint((std::string("##") + name).c_str(), hint, &edited);
  take_edit(name, text, std::move(edited));
  if (fault) mark_fault(text, *fault, *ImGui::GetCurrentWindow(), 0);
}

}  // namespace mscope

#include "app/ui/widgets/widgets.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cfloat>

#include "app/ui/widgets/fonts.h"
#include "app/ui/widgets/keyboard_focus.h"
#include "app/ui/window/frame_pacer.h"
#include "io/values.h"
#include "present/texture.h"

namespace mscope::ui {

namespace {

using namespace std::chrono_literals;

std::map<std::string, Rect> marked;
std::string focused;
int last_frame_awaiting_field = -1;

std::string hidden(const char* label) { return std::string("##") + label; }

}  // namespace

void mark(std::string_view name) {
  note_tab_stop(name);
  mark_area(name);
}

void mark_area(std::string_view name) {
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 size = ImGui::GetItemRectSize();
  const ImVec2 middle{corner.x + size.x / 2, corner.y + size.y / 2};
  if (focused.empty() && keyboard_is_on_item()) focused = name;
  // In its first frame a window is invisible and not yet in place, so its rectangles are wrong.
  if (ImGui::IsWindowAppearing() || !ImGui::IsRectVisible(middle, middle)) return;
  marked[std::string(name)] = Rect(corner.x, corner.y, size.x, size.y);
}

void forget_marks() {
  marked.clear();
  focused.clear();
}

const std::string& focused_mark() { return focused; }

const std::map<std::string, Rect>& marks() { return marked; }

void text(std::string_view text, ImU32 colour) {
  request_glyphs(text);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  const char* start = text.empty() ? "" : text.data();
  ImGui::TextUnformatted(start, start + text.size());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos(0);
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void heading(std::string_view title) {
  // The first of a window needs no space above it.
  const float start = ImGui::GetWindowPos().y + ImGui::GetCursorStartPos().y;
  if (ImGui::GetCursorScreenPos().y > start + em()) ImGui::Dummy({});
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float right = corner.x + ImGui::GetContentRegionAvail().x;
  const float middle = std::round(corner.y + em(0.5F));
  const float width =
      draw_small_text(std::string(title), {corner.x, middle}, {0, 0.5F}, theme::dim);
  ImGui::GetWindowDrawList()->AddLine({corner.x + width + em(0.5F), middle}, {right, middle},
                                      theme::line);
  ImGui::Dummy({0, em()});
}

float draw_small_text(const std::string& words, ImVec2 at, ImVec2 pivot, ImU32 colour) {
  const float size = std::round(em(theme::small_font_ems));
  const ImVec2 extent = small_font()->CalcTextSizeA(size, FLT_MAX, 0, words.c_str());
  ImGui::GetWindowDrawList()->AddText(
      small_font(), size,
      {std::round(at.x - pivot.x * extent.x), std::round(at.y - pivot.y * extent.y)}, colour,
      words.c_str());
  return extent.x;
}

float draw_key(const std::string& key, ImVec2 end) {
  if (key.empty()) return 0;
  const float padding = em(0.3125F);
  const float width =
      draw_small_text(key, {end.x - padding, end.y}, {1, 0.5F}, theme::dim) + 2 * padding;
  ImGui::GetWindowDrawList()->AddRect({std::round(end.x - width), std::round(end.y - em(0.5625F))},
                                      {std::round(end.x), std::round(end.y + em(0.5625F))},
                                      theme::hover, ImGui::GetStyle().FrameRounding);
  return width;
}

void await_text_field() { last_frame_awaiting_field = ImGui::GetFrameCount() + 4; }

bool is_awaiting_text_field() {
  const int frames_left = last_frame_awaiting_field - ImGui::GetFrameCount();
  return frames_left >= 0 && frames_left <= 4 && !ImGui::GetIO().WantTextInput;
}

std::string fitted(std::string text, float width) {
  request_glyphs(text);
  if (ImGui::CalcTextSize(text.c_str()).x <= width) return text;
  text.resize(std::min<size_t>(text.size(), 256));
  while (!text.empty() && ImGui::CalcTextSize((text + "…").c_str()).x > width) {
    while (text.size() > 1 && (text.back() & 0xc0) == 0x80) text.pop_back();
    text.pop_back();
  }
  return text + "…";
}

void tip(std::string_view words) {
  static ImVec2 item;
  static int last_frame = 0;
  static Clock::time_point due;
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  const ImVec2 corner = ImGui::GetItemRectMin();
  if (corner.x != item.x || corner.y != item.y || ImGui::GetFrameCount() > last_frame + 1) {
    due = Clock::now() + 600ms;
  }
  item = corner;
  last_frame = ImGui::GetFrameCount();
  // Using the item hides its tooltip until the pointer leaves it and returns.
  if (ImGui::IsAnyItemActive()) due = Clock::time_point::max();
  if (Clock::now() < due) {
    redraw_at(due);
    return;
  }
  if ((ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_Popup) != 0) {
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth() + em(0.25F);
    if (right + em(21) > ImGui::GetIO().DisplaySize.x) return;
    ImGui::SetNextWindowPos({right, corner.y - em(0.5F)});
  }
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(20));
  text(words);
  mark("tooltip");
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

float share_of_line(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * (count - 1);
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / count);
}

void caption(const char* label, float width_in_ems) {
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(label, theme::dim);
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + em(width_in_ems));
  ImGui::SetNextItemWidth(-FLT_MIN);
}

bool button(const char* label, std::string_view explanation, float width) {
  return lit_button(label, false, explanation, width);
}

bool lit_button(const char* label, bool lit, std::string_view explanation, float width) {
  if (lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, theme::primary);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(58, 128, 200, 255));
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, theme::primary);
    ImGui::PushStyleColor(ImGuiCol_Text, theme::on_primary);
  }
  // A button of given width centres its label, and may use the padding for it.
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {width == 0 ? padding.x : 0, padding.y});
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleVar();
  if (lit) ImGui::PopStyleColor(4);
  // A label that ends in ## is marked by its caller.
  if (!std::string_view(label).ends_with("##")) mark(label);
  tip(explanation);
  return pressed;
}

bool flat_button(const char* label, ImVec2 size, bool lit) {
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? theme::chosen : 0U);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit ? theme::chosen : theme::field);
  const bool pressed = ImGui::Button(label, size);
  ImGui::PopStyleColor(2);
  return pressed;
}

bool icon_button(const std::string& name, Icon icon, std::string_view explanation, bool lit,
                 float side) {
  if (side == 0) side = ImGui::GetFrameHeight();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool pressed = flat_button(hidden(name.c_str()).c_str(), {side, side}, lit);
  draw_icon(icon, {corner.x + side / 2, corner.y + side / 2}, lit ? theme::accent : theme::text);
  mark(name);
  tip(explanation);
  return pressed;
}

bool picture_button(const char* id, ImVec2 size) {
  // Unlike an invisible button, this one can be reached by the keyboard in every version.
  ImGui::PushStyleColor(ImGuiCol_Button, 0U);
  ImGui::PushID(id);
  const bool pressed = ImGui::Button("", size);
  ImGui::PopID();
  ImGui::PopStyleColor();
  if (ImGui::IsItemHovered() || keyboard_is_on_item()) {
    const float gap = em(0.1F);
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    ImGui::GetWindowDrawList()->AddRect({low.x - gap, low.y - gap}, {high.x + gap, high.y + gap},
                                        theme::accent, ImGui::GetStyle().FrameRounding, 0,
                                        1.5F * gap);
  }
  return pressed;
}

bool list_item(const std::string& name, std::string_view words, bool selected, ImU32 colour) {
  // The text is drawn separately, since Dear ImGui would cut a label at "##".
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const std::string shown = fitted(std::string(words), ImGui::GetContentRegionAvail().x);
  ImGui::PushID(name.c_str());
  const bool chosen = ImGui::Selectable("##item", selected);
  ImGui::PopID();
  mark(name);
  ImGui::GetWindowDrawList()->AddText(corner, colour, shown.c_str());
  return chosen;
}

bool checkbox(const char* label, bool& value, std::string_view explanation) {
  const bool changed = ImGui::Checkbox(label, &value);
  mark(label);
  tip(explanation);
  return changed;
}

bool slider(const char* label, float& value, float least, float most, const char* format,
            std::string_view explanation, ImGuiSliderFlags flags) {
  caption(label);
  // The number stands beside the slider, where the knob cannot cover it. ## hides the usual one.
  ImGui::SetNextItemWidth(-em(2.6F));
  const bool changed =
      ImGui::SliderFloat(hidden(label).c_str(), &value, least, most, hidden(format).c_str(),
                         flags | ImGuiSliderFlags_AlwaysClamp);
  mark(label);
  tip(explanation);
  ImGui::SameLine();
  ImGui::Text(format, static_cast<double>(value));
  mark(label + std::string(" value"));
  return changed;
}

bool number(const char* label, int& value, int least, int most) {
  const bool changed = ImGui::InputInt(hidden(label).c_str(), &value, 0);
  value = std::clamp(value, least, most);
  mark(label);
  return changed;
}

bool colour_button(const char* label, Rgb& colour) {
  float rgb[]{colour.r / 255.F, colour.g / 255.F, colour.b / 255.F};
  ImGui::PushID(label);
  // The field and the swatch are drawn apart, so that each is a stop for Tab.
  ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
  std::string digits = fmt::format("#{:02X}{:02X}{:02X}", colour.r, colour.g, colour.b);
  const bool typed = ImGui::InputText("##digits", &digits, ImGuiInputTextFlags_AutoSelectAll);
  mark(label);
  ImGui::SameLine();
  if (ImGui::ColorButton("##swatch", {rgb[0], rgb[1], rgb[2], 1}, ImGuiColorEditFlags_NoTooltip))
    ImGui::OpenPopup("picker");
  mark(label + std::string(" swatch"));
  bool changed = false;
  if (ImGui::BeginPopup("picker")) {
    changed = ImGui::ColorPicker3(
        "##picker", rgb, ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoOptions);
    ImGui::EndPopup();
  }
  ImGui::PopID();
  std::erase(digits, '#');
  if (typed && digits.size() == 6 && std::ranges::all_of(digits, [](char digit) {
        return std::isxdigit(static_cast<uint8_t>(digit)) != 0;
      })) {
    colour = parse_colour(digits, label);
    return true;
  }
  const auto byte = [](float value) {
    return static_cast<uint8_t>(std::lround(std::clamp(value, 0.F, 1.F) * 255));
  };
  if (changed) colour = {byte(rgb[0]), byte(rgb[1]), byte(rgb[2])};
  return changed;
}

bool fold(const char* label, bool open) {
  ImGui::SetNextItemOpen(open);
  ImGui::PushStyleColor(ImGuiCol_Header, 0U);
  ImGui::PushStyleColor(ImGuiCol_Text, open ? theme::accent : theme::text);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                      {ImGui::GetStyle().FramePadding.x / 2, std::round(em(0.06F))});
  open = ImGui::CollapsingHeader(label);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  mark(label);
  return open;
}

void progress(BackgroundJob& job, const char* cancel_label, float width) {
  const BackgroundJob::Report report = job.report();
  std::string words = job.cancelled()        ? "stopping"
                      : report.stage.empty() ? "starting"
                                             : report.stage;
  if (report.remaining_ms > 0) words += ", " + time_text(report.remaining_ms) + " left";
  width = (width > 0 ? width : ImGui::GetContentRegionAvail().x) - ImGui::GetFrameHeight();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::ProgressBar(static_cast<float>(report.done), {width, 0}, "");
  ImGui::GetWindowDrawList()->AddText({corner.x + padding.x, corner.y + padding.y}, theme::text,
                                      fitted(words, width - 2 * padding.x).c_str());
  tip(words);
  ImGui::SameLine(0, 0);
  if (icon_button(cancel_label, icons::cross, "Cancel")) job.cancel();
}

void draw_outline(ImVec2 corner, ImVec2 opposite) {
  const ImVec2 low{std::min(corner.x, opposite.x), std::min(corner.y, opposite.y)};
  const ImVec2 high{std::max(corner.x, opposite.x), std::max(corner.y, opposite.y)};
  ImGui::GetBackgroundDrawList()->AddRect(low, high, theme::marker_shadow, 0, 0, ui::em(0.22F));
  ImGui::GetBackgroundDrawList()->AddRect(low, high, theme::marker, 0, 0, ui::em(0.08F));
}

void draw_ring(ImVec2 centre) {
  ImGui::GetBackgroundDrawList()->AddCircle(centre, ui::em(0.9F), theme::marker_shadow, 0,
                                            ui::em(0.3F));
  ImGui::GetBackgroundDrawList()->AddCircle(centre, ui::em(0.9F), theme::marker, 0, ui::em(0.12F));
}

void draw_gradient(const Palette& palette, ImVec2 corner, ImVec2 size) {
  const int slices = std::max(1, static_cast<int>(size.x / 4));
  const auto colour = [&](int slice) {
    const Rgb rgb = palette.at(static_cast<double>(slice) / slices);
    return IM_COL32(rgb.r, rgb.g, rgb.b, 255);
  };
  for (int i = 0; i < slices; ++i) {
    const ImU32 left = colour(i);
    const ImU32 right = colour(i + 1);
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
        {corner.x + size.x * i / slices, corner.y},
        {corner.x + size.x * (i + 1) / slices, corner.y + size.y}, left, right, right, left);
  }
}

void draw_texture(const Texture& texture, ImVec2 corner, ImVec2 size) {
  // ImTextureID is a pointer in some versions and an integer in others.
  const auto id = (ImTextureID)(uintptr_t)texture.name();  // NOLINT(performance-no-int-to-ptr)
  ImGui::GetWindowDrawList()->AddImageRounded(id, corner, {corner.x + size.x, corner.y + size.y},
                                              {0, 0}, {1, 1}, IM_COL32_WHITE,
                                              ImGui::GetStyle().FrameRounding);
}

}  // namespace mscope::ui

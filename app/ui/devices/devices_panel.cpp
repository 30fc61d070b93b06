#include "app/ui/devices/devices_panel.h"

#include <algorithm>

#include "app/ui/frame/status_bar.h"
#include "base/text.h"

namespace mscope {

namespace {

void draw_frame_graph(const Pane& pane) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, ui::em(2.6F)};
  ImGui::Dummy(size);
  ui::mark("frame graph");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float bottom = corner.y + size.y;
  list.AddRectFilled(corner, {corner.x + size.x, bottom}, theme::field);

  const auto& times = pane.times();
  double longest = 1e-6;
  for (const FrameTime& time : times)
    longest = std::max(longest, time.kernel_ms + time.handover_ms);
  ui::tip(fmt::format("The last finished pictures. The graph is {} high.", time_text(longest)));
  const float step = size.x / Pane::max_times;
  float x = corner.x + size.x - step * static_cast<float>(times.size());
  for (const FrameTime& time : times) {
    const auto kernel = static_cast<float>(time.kernel_ms / longest * size.y);
    const auto handover = static_cast<float>(time.handover_ms / longest * size.y);
    list.AddRectFilled({x, bottom - kernel}, {x + step - 1, bottom}, theme::accent);
    list.AddRectFilled({x, bottom - kernel - handover}, {x + step - 1, bottom - kernel},
                       theme::amber);
    x += step;
  }
  ui::text("kernels " + time_text(pane.status().time.kernel_ms), theme::accent);
  ImGui::SameLine(0, ui::em());
  ui::text("hand-over " + time_text(pane.status().time.handover_ms), theme::amber);
}

/// Draws text that was aligned with spaces for a terminal, keeping its columns in our proportional
/// font.
void draw_in_columns(std::string_view text) {
  const float margin = ImGui::GetCursorPosX();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::em(0.5F), ui::em(0.15F)});
  for (const std::string_view line : split(text, "\n")) {
    const bool heading = !line.starts_with(' ');
    if (heading) ImGui::Dummy({0, ui::em(0.2F)});
    for (size_t at = line.find_first_not_of(' '); at != std::string_view::npos;) {
      const size_t end = line.find("  ", at);
      const size_t next = line.find_first_not_of(' ', end);
      const bool last = next == std::string_view::npos;
      ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), margin + ui::em(0.5F) * at));
      ui::paragraph(line.substr(at, end - at), heading ? theme::accent
                                               : last  ? theme::text
                                                       : theme::dim);
      if (!last) ImGui::SameLine();
      at = next;
    }
  }
  ImGui::PopStyleVar();
}

}  // namespace

void DevicesPanel::draw_side_by_side() {
  for (size_t i = 0; i < std::min(devices_.side_by_side.size(), panes_.all().size()); ++i) {
    const std::string title = fmt::format("{}  {}", i + 1, device_title(panes_.all()[i]->status()));
    ImGui::PushID(static_cast<int>(i));
    if (ui::list_item(fmt::format("device of pane {}", i + 1), title)) ImGui::OpenPopup("menu");
    ui::tip("Click to change this pane's device");
    draw_pane_menu(i);
    ImGui::PopID();
  }
  ui::checkbox("Show differences", panes_.show_difference,
               "Adds a pane that marks where two devices' counts disagree");
  if (panes_.show_difference && panes_.all().size() > 2) {
    std::vector<size_t> others;
    for (size_t i = 1; i < panes_.all().size(); ++i) others.push_back(i);
    ui::combo("Between", panes_.difference_with, others,
              [](size_t i) { return fmt::format("pane 1 and pane {}", i + 1); }, {});
  }
  ImGui::BeginDisabled(devices_.side_by_side.size() >= max_panes);
  if (ui::button("Add a pane", {}, ui::share_of_line(1)))
    devices_.side_by_side.push_back({{"cpu"}});
  ImGui::EndDisabled();
}

void DevicesPanel::compare() {
  navigation_.take_control();
  compare_.compare_this_view();
  if (!dialogs_.is_open(compare_dialog_)) dialogs_.toggle(compare_dialog_);
}

void DevicesPanel::draw() {
  const bool several = !devices_.side_by_side.empty();
  if (several) {
    draw_side_by_side();
  } else {
    draw_picker(devices_.selection, panes_.first());
  }

  commands_.buttons({"Compare", "Side by side", "Doctor"});
  if (several) return;
  ui::heading("How it draws");
  draw_route_and_precision(devices_.selection, panes_.first());
  ui::heading("Recent pictures");
  draw_frame_graph(panes_.first());
}

bool DevicesPanel::draw_doctor() {
  const bool open = ui::begin_dialog("Doctor", 54, 38);
  const std::string diagnosis = devices_.machine().diagnosis();
  ImGui::BeginChild("diagnosis", {0, -ImGui::GetFrameHeightWithSpacing()});
  draw_in_columns(diagnosis);
  ImGui::EndChild();
  ui::mark("diagnosis");
  if (ui::button("Copy for a bug report")) {
    ImGui::SetClipboardText(diagnosis.c_str());
    notices_.tell("Copied the diagnosis.");
  }
  ImGui::End();
  return open;
}

}  // namespace mscope

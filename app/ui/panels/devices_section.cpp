#include <algorithm>

#include "app/ui/panels/parts.h"

namespace mscope {

namespace {

void draw_frame_graph(const Pane& pane) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, ui::em(2.6F)};
  ImGui::Dummy(size);
  ui::mark("frame graph");
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float bottom = corner.y + size.y;
  list.AddRectFilled(corner, {corner.x + size.x, bottom}, ink::field);

  const auto& times = pane.times();
  double longest = 1e-6;
  for (const FrameTime& time : times)
    longest = std::max(longest, time.kernel_ms + time.handover_ms);
  ui::tip(fmt::format("The last finished pictures. The graph is {} high.", time_text(longest)));
  const float step = size.x / Pane::remembered_times;
  float x = corner.x + size.x - step * static_cast<float>(times.size());
  for (const FrameTime& time : times) {
    const auto kernel = static_cast<float>(time.kernel_ms / longest * size.y);
    const auto handover = static_cast<float>(time.handover_ms / longest * size.y);
    list.AddRectFilled({x, bottom - kernel}, {x + step - 1, bottom}, ink::accent);
    list.AddRectFilled({x, bottom - kernel - handover}, {x + step - 1, bottom - kernel},
                       ink::amber);
    x += step;
  }
  ui::text("kernel " + time_text(pane.status().time.kernel_ms), ink::accent);
  ImGui::SameLine(0, ui::em());
  ui::text("hand-over " + time_text(pane.status().time.handover_ms), ink::amber);
}

void draw_side_by_side(Stage& stage) {
  ui::paragraph("Click a pane's label to change its device.", ink::dim);
  ui::checkbox("Show differences", stage.show_difference,
               "Adds a pane that marks where two devices' counts disagree");
  if (stage.show_difference && stage.panes().size() > 2) {
    std::vector<size_t> others;
    for (size_t i = 1; i < stage.panes().size(); ++i) others.push_back(i);
    ui::combo("Between", stage.difference_with, others,
              [](size_t i) { return fmt::format("pane 1 and pane {}", i + 1); }, {});
  }
  ImGui::BeginDisabled(stage.side_by_side.size() >= max_panes);
  if (ui::button("Add a pane", {}, ui::share_of_line(1))) stage.side_by_side.push_back({{"cpu"}});
  ImGui::EndDisabled();
}

}  // namespace

void draw_devices_section(Explorer& explorer) {
  Stage& stage = explorer.stage;
  const bool several = !stage.side_by_side.empty();
  if (several) {
    draw_side_by_side(stage);
  } else {
    draw_device_picker(explorer, stage.selection, stage.first());
    draw_frame_graph(stage.first());
  }

  const float half = ui::share_of_line(2);
  Task& measuring = explorer.measurer.task;
  if (measuring.running() && explorer.dialog != Dialog::compare) {
    ui::progress(measuring, "Cancel timing");
  } else {
    ImGui::BeginDisabled(stage.probing() || measuring.running());
    action_button(
        explorer, "Time all devices", "Draw this view on each device, one at a time",
        [](Explorer& e) { e.measurer.time_all_devices(); }, half);
    ImGui::EndDisabled();
    ImGui::SameLine();
    action_button(explorer, "Side by side", "A pane for each device (S)", act::toggle_side_by_side,
                  half, several);
  }
  ImGui::BeginDisabled(stage.probing());
  const bool has_answer = explorer.measurer.report || measuring.running();
  action_button(explorer, "Compare my devices", "Which is fastest, by which route, and why",
                has_answer ? opener(Dialog::compare) : act::compare_devices, half * 1.3F);
  ImGui::SameLine();
  action_button(explorer, "Doctor", "What each driver can do, and how to mend what fails",
                opener(Dialog::doctor), ui::share_of_line(1));
  ImGui::EndDisabled();
}

}  // namespace mscope

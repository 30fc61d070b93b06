#include "app/ui/devices/devices_panel.h"
#include "app/ui/frame/status_bar.h"

namespace mscope {

namespace {

/// Returns the width that its text may take.
float begin_label(const std::string& id, Rect rect) {
  const float margin = ui::em(0.5F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.6F), ui::em(0.35F)});
  ui::begin_overlay(id.c_str(), {rect.x + margin, rect.y + margin}, {0, 0},
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoNav |
                        ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ui::em(0.1F)});
  return rect.width - ui::em(2.4F);
}

std::string sharing_note(const PaneGrid& panes, size_t index) {
  const std::optional<Choice>& own = panes.all()[index]->status().choice;
  std::string numbers;
  for (size_t i = 0; own && i < panes.all().size(); ++i) {
    const std::optional<Choice>& other = panes.all()[i]->status().choice;
    if (i == index || !other || !same_hardware(own->device, other->device)) continue;
    numbers += fmt::format("{}{}", numbers.empty() ? "" : ", ", i + 1);
  }
  return numbers.empty() ? "" : "competes for cores with pane " + numbers;
}

void draw_difference_label(const PaneGrid& panes) {
  const float width = begin_label("difference", *panes.difference_rect());
  ui::text(ui::fitted(fmt::format("Counts of panes 1 and {}", panes.difference_with + 1), width));
  const std::optional<CountDifference>& difference = panes.difference();
  if (!difference) {
    ui::text("waiting for both", theme::dim);
  } else if (difference->by_one + difference->by_more == 0) {
    ui::text("every pixel agrees", theme::good);
  } else {
    const auto line = [&](size_t count, const char* how, ImU32 colour) {
      const double share =
          100.0 * static_cast<double>(count) / static_cast<double>(difference->size.area());
      ui::text(fmt::format("{} {} ({:.2f}%)", count_text(static_cast<int64_t>(count)), how, share),
               colour);
    };
    line(difference->by_one, "differ by one", theme::amber);
    line(difference->by_more, "differ by more", CountDifference::by_more_colour);
  }
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace

void DevicesPanel::draw_pane_menu(size_t index) {
  ImGui::SetNextWindowSize({ui::em(21), 0});
  if (!ImGui::BeginPopup("menu")) return;
  draw_picker(devices_.side_by_side[index], *panes_.all()[index]);
  draw_route_and_precision(devices_.side_by_side[index], *panes_.all()[index]);
  const float half = ui::share_of_line(2);
  if (ui::button("Use only this", "Leave side by side with this device", half)) {
    devices_.selection = devices_.side_by_side[index];
    devices_.side_by_side.clear();
    ImGui::CloseCurrentPopup();
  }
  ImGui::SameLine();
  if (ui::button("Close this pane", {}, half)) {
    devices_.side_by_side.erase(devices_.side_by_side.begin() + static_cast<ptrdiff_t>(index));
    if (devices_.side_by_side.size() == 1) devices_.side_by_side.clear();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void DevicesPanel::draw_pane_label(size_t index) {
  const Pane& pane = *panes_.all()[index];
  const LiveStatus& status = pane.status();
  const std::string id = fmt::format("pane {}", index + 1);
  const float width = begin_label(id, pane.rect);
  ImGui::BeginGroup();
  ui::text(ui::fitted(fmt::format("{}  {}", index + 1, device_title(status)), width));
  // During movement the label shows the latest frame time, which is what the user is comparing.
  const bool timed = pane.request().moving && status.frames > 0;
  ui::text(
      ui::fitted(fmt::format("{} · {} · {}", status.choice ? name_of(status.choice->route) : "",
                             name_of(status.precision),
                             timed ? time_text(status.time.frame_ms)
                                   : work_text(pane, timer_.time_of(pane))),
                 width),
      theme::accent);
  if (const std::string shared = sharing_note(panes_, index); !shared.empty()) {
    ui::text(ui::fitted(shared, width), theme::dim);
    ui::mark(id + " competes");
  }
  if (!pane.fallbacks().empty())
    ui::text(ui::fitted("not as chosen: click for why", width), theme::amber);
  ImGui::EndGroup();
  ImGui::PopStyleVar();
  ui::mark(id);
  ui::tip(
      "Click to change this pane's device. Panes slow each other down; Compare times "
      "them one at a time.");
  if (ImGui::IsItemClicked()) ImGui::OpenPopup("menu");
  if (index < devices_.side_by_side.size()) draw_pane_menu(index);
  ImGui::End();
}

void DevicesPanel::draw_pane_labels() {
  for (size_t i = 0; i < panes_.all().size(); ++i) draw_pane_label(i);
  if (panes_.difference_rect()) draw_difference_label(panes_);
}

}  // namespace mscope

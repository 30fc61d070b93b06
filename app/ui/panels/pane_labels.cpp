#include "app/ui/panels/parts.h"

namespace mscope {

namespace {

/// Returns the width that its text may take.
float begin_label(const std::string& id, Rect rect) {
  const float margin = ui::em(0.5F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.6F), ui::em(0.35F)});
  ui::begin_overlay(id.c_str(), {rect.x + margin, rect.y + margin}, {0, 0},
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ui::em(0.1F)});
  return rect.width - ui::em(2.4F);
}

std::string rivals(const Stage& stage, size_t index) {
  const std::optional<Choice>& own = stage.panes()[index]->status().choice;
  std::string numbers;
  for (size_t i = 0; own && i < stage.panes().size(); ++i) {
    const std::optional<Choice>& other = stage.panes()[i]->status().choice;
    if (i == index || !other || !same_hardware(own->device, other->device)) continue;
    numbers += fmt::format("{}{}", numbers.empty() ? "" : ", ", i + 1);
  }
  return numbers.empty() ? "" : "competes for cores with pane " + numbers;
}

void draw_pane_menu(Explorer& explorer, size_t index) {
  Stage& stage = explorer.stage;
  ImGui::SetNextWindowSize({ui::em(19), 0});
  if (!ImGui::BeginPopup("menu")) return;
  draw_device_picker(explorer, stage.side_by_side[index], *stage.panes()[index]);
  const float half = ui::share_of_line(2);
  if (ui::button("Use only this", "Leave side by side with this device", half)) {
    stage.selection = stage.side_by_side[index];
    stage.side_by_side.clear();
    ImGui::CloseCurrentPopup();
  }
  ImGui::SameLine();
  if (ui::button("Close this pane", {}, half)) {
    stage.side_by_side.erase(stage.side_by_side.begin() + static_cast<ptrdiff_t>(index));
    if (stage.side_by_side.size() == 1) stage.side_by_side.clear();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void draw_label(Explorer& explorer, size_t index) {
  const Pane& pane = *explorer.stage.panes()[index];
  const LiveStatus& status = pane.status();
  const std::string id = fmt::format("pane {}", index + 1);
  const float width = begin_label(id, pane.rect);
  ImGui::BeginGroup();
  ui::text(ui::fitted(fmt::format("{}  {}", index + 1, device_title(status)), width));
  // While the view moves, the latest time says more than that it is moving.
  const bool timed = pane.request().moving && status.frames > 0;
  ui::text(
      ui::fitted(fmt::format("{} · {} · {}", status.choice ? name_of(status.choice->route) : "",
                             name_of(status.precision),
                             timed ? time_text(status.time.frame_ms) : work_text(pane)),
                 width),
      ink::accent);
  if (const std::string shared = rivals(explorer.stage, index); !shared.empty()) {
    ui::text(ui::fitted(shared, width), ink::dim);
    ui::mark(id + " competes");
  }
  if (!pane.fallbacks().empty())
    ui::text(ui::fitted("fell back: click for why", width), ink::amber);
  ImGui::EndGroup();
  ImGui::PopStyleVar();
  ui::mark(id);
  ui::tip(
      "Click to change this pane's device. Panes slow each other down; Compare my devices times "
      "them one at a time.");
  if (ImGui::IsItemClicked()) ImGui::OpenPopup("menu");
  if (index < explorer.stage.side_by_side.size()) draw_pane_menu(explorer, index);
  ImGui::End();
}

void draw_difference_label(const Stage& stage) {
  const float width = begin_label("difference", *stage.difference_rect());
  ui::text(ui::fitted(fmt::format("Counts of panes 1 and {}", stage.difference_with + 1), width));
  const std::optional<Difference>& difference = stage.difference();
  if (!difference) {
    ui::text("waiting for both", ink::dim);
  } else if (difference->by_one + difference->by_more == 0) {
    ui::text("every pixel agrees", ink::good);
  } else {
    const auto line = [&](size_t count, const char* how, ImU32 colour) {
      const double share =
          100.0 * static_cast<double>(count) / static_cast<double>(difference->size.area());
      ui::text(fmt::format("{} {} ({:.2f}%)", count_text(static_cast<int64_t>(count)), how, share),
               colour);
    };
    line(difference->by_one, "differ by one", Difference::by_one_colour);
    line(difference->by_more, "differ by more", Difference::by_more_colour);
  }
  ImGui::PopStyleVar();
  ImGui::End();
}

}  // namespace

void draw_pane_labels(Explorer& explorer) {
  for (size_t i = 0; i < explorer.stage.panes().size(); ++i) draw_label(explorer, i);
  if (explorer.stage.difference_rect()) draw_difference_label(explorer.stage);
}

}  // namespace mscope

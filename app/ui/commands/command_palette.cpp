#include "app/ui/commands/command_palette.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <map>

#include "app/ui/commands/command_search.h"
#include "app/ui/widgets/fonts.h"

namespace mscope {

void CommandPalette::open(const std::vector<ui::CommandGroup>& others) {
  entries_.clear();
  for (const auto* groups : {&std::as_const(commands_.groups), &others}) {
    for (const auto& [title, commands] : *groups) {
      for (const ui::Command& command : commands) entries_.push_back({command, title});
    }
  }
  open_ = true;
  query_.clear();
  search();
  ui::await_text_field();
}

void CommandPalette::close() {
  open_ = false;
  // The field would otherwise take the next key, and keep its text for the next opening.
  ImGui::ClearActiveID();
}

void CommandPalette::search() {
  // Entries of one rank stay in the order of the menus.
  std::multimap<int, const Entry*> ranked;
  for (const Entry& entry : entries_) {
    const ui::Command& command = entry.command;
    if (const auto rank = search_rank(query_, command.full_name(),
                                      entry.group + " " + command.help + " " + command.key()))
      ranked.emplace(*rank, &entry);
  }
  matches_.clear();
  for (const auto& [rank, entry] : ranked) matches_.push_back(entry);
  chosen_ = 0;
  scrolls_to_chosen_ = true;
}

std::vector<std::string> CommandPalette::matches() const {
  return names_of(matches_, [](const Entry* entry) { return entry->command.full_name(); });
}

void CommandPalette::run_chosen() {
  // It is copied, since it may open the palette anew.
  const ui::Command command = matches_.at(chosen_)->command;
  if (!command.enabled()) return;
  close();
  commands_.run(command);
}

void CommandPalette::press(const std::string& chord) {
  if (chord == "Esc") close();
  if (matches_.empty()) return;
  if (chord == "Enter") return run_chosen();
  const size_t last = matches_.size() - 1;
  const size_t before = chosen_;
  if (chord == "Down" || chord == "Tab") chosen_ = chosen_ == last ? 0 : chosen_ + 1;
  if (chord == "Up" || chord == "Shift+Tab") chosen_ = chosen_ == 0 ? last : chosen_ - 1;
  if (chord == "PgDn") chosen_ = std::min(chosen_ + 8, last);
  if (chord == "PgUp") chosen_ -= std::min<size_t>(chosen_, 8);
  scrolls_to_chosen_ |= chosen_ != before;
}

bool CommandPalette::draw_entry(size_t index) const {
  const auto& [command, group] = *matches_[index];
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushID(static_cast<int>(index));
  const bool clicked = ImGui::Selectable("##entry", index == chosen_, 0, {0, ui::em(1.25F)});
  ImGui::PopID();
  if (index == chosen_ && scrolls_to_chosen_) ImGui::SetScrollHereY();
  if (!ImGui::IsItemVisible()) return false;
  ui::mark("entry " + command.full_name());

  const float middle = corner.y + ui::em(0.625F);
  const float right = corner.x + width - ui::em(0.25F);
  const float key_width = ui::draw_key(command.key(), {right - ui::em(4.5F), middle});
  const std::string name = ui::fitted(command.full_name(), width - key_width - ui::em(6.75F));
  ImGui::GetWindowDrawList()->AddText({corner.x + ui::em(0.5F), middle - ui::em(0.5F)},
                                      command.enabled() ? theme::text : theme::dim, name.c_str());
  if (command.on()) {
    ImGui::GetWindowDrawList()->AddCircleFilled(
        {corner.x + ui::em(1.125F) + ImGui::CalcTextSize(name.c_str()).x, middle}, ui::em(0.2F),
        theme::accent);
  }
  ui::draw_small_text(group, {right, middle}, {1, 0.5F}, theme::dim);
  return clicked;
}

void CommandPalette::draw(float top) {
  if (!open_) return;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::min(ui::em(34), screen.x - ui::em());
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y});
  ImGui::SetNextWindowFocus();
  ui::begin_overlay("Command palette", {screen.x / 2, top + ui::em(0.5F)}, {0.5F, 0},
                    ImGuiWindowFlags_NoScrollbar);
  ui::draw_shadow();
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (!ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
  // On Tab, a field that takes completions stays active.
  if (ImGui::InputTextWithHint("##query", "Type a command, setting, place, look or formula",
                               &query_, ImGuiInputTextFlags_CallbackCompletion))
    search();
  ui::mark("query");
  request_glyphs(query_);

  const float row = ui::em(1.25F) + ImGui::GetStyle().ItemSpacing.y;
  const float most_rows = std::clamp(std::floor((screen.y - top - ui::em(7)) / row), 1.F, 11.F);
  const float rows = std::clamp(static_cast<float>(matches_.size()), 1.F, most_rows);
  bool clicked = false;
  ui::begin_scroller("entries", {0, rows * row});
  for (size_t i = 0; i < matches_.size(); ++i) {
    if (!draw_entry(i)) continue;
    chosen_ = i;
    clicked = true;
  }
  scrolls_to_chosen_ = false;
  if (matches_.empty()) ui::text("Nothing has that name.", theme::dim);
  ImGui::EndChild();
  ImGui::Separator();
  const std::string help = matches_.empty() ? "" : matches_[chosen_]->command.help;
  ui::text(ui::fitted(help, ImGui::GetContentRegionAvail().x), theme::dim);
  const bool clicked_outside =
      ImGui::IsMouseClicked(0) &&
      !ImGui::IsWindowHovered(ImGuiHoveredFlags_RootAndChildWindows |
                              ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  ImGui::End();
  if (clicked_outside) close();
  if (clicked) run_chosen();
}

}  // namespace mscope

#include "app/ui/commands/help_dialog.h"

#include <algorithm>
#include <ranges>

namespace mscope {

namespace {

struct HelpLine {
  std::string meaning;
  std::vector<std::string> keys;
};

struct HelpSection {
  std::string title;
  std::vector<HelpLine> lines;
};

std::vector<HelpSection> help_sections(const ui::Commands& commands) {
  std::vector<HelpSection> sections{{"Mouse",
                                     {{"Pan", {"Drag"}},
                                      {"Zoom about the pointer", {"Wheel"}},
                                      {"Fly in; with Shift, out", {"Hold right"}},
                                      {"Zoom to a box", {"Shift+drag"}},
                                      {"Rotate", {"Ctrl+drag"}}}}};
  for (const auto& [title, members] : commands.groups) {
    std::vector<HelpLine> lines;
    for (const ui::Command& command : members) {
      if (command.keys.empty()) continue;
      const std::string& meaning = command.family.empty() ? command.name : command.family;
      if (lines.empty() || lines.back().meaning != meaning) lines.push_back({meaning});
      lines.back().keys.push_back(command.key());
    }
    if (!lines.empty()) sections.push_back({title, lines});
  }
  return sections;
}

void draw_help_line(const HelpLine& line) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  float right = corner.x + ImGui::GetContentRegionAvail().x - ui::em(0.75F);
  std::vector<std::string> keys = line.keys;
  // A long run of keys is one cap, such as "Ctrl+1 … 6".
  if (keys.size() > 4 || (keys.size() > 2 && keys[0].size() > 3))
    keys = {keys.front() + " … " + keys.back().substr(keys.back().rfind('+') + 1)};
  for (const std::string& key : std::views::reverse(keys))
    right -= ui::draw_key(key, {right, corner.y + ui::em(0.5F)}) + ui::em(0.25F);
  ui::text(line.meaning);
}

}  // namespace

bool draw_help_dialog(const ui::Commands& commands) {
  constexpr float column_ems = 16;
  const int columns = std::clamp(
      static_cast<int>((ImGui::GetIO().DisplaySize.x / ui::em() - 2) / column_ems), 1, 4);
  const bool open = ui::begin_dialog("Keys and gestures", (column_ems + 1) * columns + 1);
  const std::vector<HelpSection> sections = help_sections(commands);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ui::em(0.25F)});
  if (ImGui::BeginTable("sections", columns, ImGuiTableFlags_SizingStretchSame)) {
    const auto height_of = [](const HelpSection& section) { return section.lines.size() + 1; };
    size_t all = 0;
    for (const HelpSection& section : sections) all += height_of(section);
    size_t drawn = 0;
    int column = -1;
    for (const HelpSection& section : sections) {
      // A section goes in the column where its middle would fall if all columns were equally long.
      const auto wanted = static_cast<int>((drawn + height_of(section) / 2) * columns / all);
      for (; column < wanted; ++column) ImGui::TableNextColumn();
      drawn += height_of(section);
      ui::heading(section.title);
      std::ranges::for_each(section.lines, draw_help_line);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::End();
  return open;
}

}  // namespace mscope

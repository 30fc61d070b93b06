#include "app/ui/files/file_browser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_stdlib.h>

#include <utility>

namespace mscope {

namespace fs = std::filesystem;

void FileBrowser::enter(const FileRequest& request, const fs::path& folder) {
  try {
    entries_ = list_folder(folder, request.endings);
    folder_ = folder;
    problem_.clear();
  } catch (const std::exception& failure) {
    problem_ = failure.what();
  }
  asks_to_replace_ = false;
  wants_focus_ = true;
}

bool FileBrowser::accept(const FileRequest& request, bool may_replace) {
  wants_focus_ = true;
  try {
    fs::path path = typed_path(folder_, name_);
    if (fs::is_directory(path)) {
      name_ = request.name;
      enter(request, path);
      return false;
    }
    if (!request.name.empty()) {
      path = with_ending(path, request.endings);
      asks_to_replace_ = !may_replace && fs::exists(path);
      if (asks_to_replace_) {
        problem_ = path.filename().string() + " exists already. Replace it, or type another name.";
        return false;
      }
    }
    request.use(path);
    folder_ = path.parent_path();
    return true;
  } catch (const std::exception& failure) {
    problem_ = failure.what();
    return false;
  }
}

bool FileBrowser::draw_entries(const FileRequest& request) {
  std::optional<FolderEntry> clicked;
  bool twice = false;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, IM_COL32(0, 0, 0, 60));
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing() - ui::em(2.6F)}, true);
  if (entries_.empty()) ui::text("No folders or fitting files here.", theme::dim);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const FolderEntry& entry = entries_[i];
      // The name is drawn separately, since Dear ImGui would cut a label at "##".
      const ImVec2 corner = ImGui::GetCursorScreenPos();
      ImGui::PushID(i);
      if (ImGui::Selectable("##entry", entry.name == name_,
                            ImGuiSelectableFlags_AllowDoubleClick)) {
        clicked = entry;
        twice = ImGui::IsMouseDoubleClicked(0);
      }
      ImGui::PopID();
      ui::mark("file " + entry.name);
      ImGui::GetWindowDrawList()->AddText(corner, entry.is_folder ? theme::accent : theme::text,
                                          (entry.name + (entry.is_folder ? "/" : "")).c_str());
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleColor();

  // The first half of a double click opens a folder, so the second may land on another entry.
  if (!clicked || (twice && clicked->name != name_)) return false;
  if (clicked->is_folder) {
    enter(request, folder_ / clicked->name);
    return false;
  }
  name_ = clicked->name;
  asks_to_replace_ = false;
  problem_.clear();
  return twice;
}

void FileBrowser::ask(FileRequest request) {
  name_ = request.name;
  std::error_code error;
  enter(request,
        fs::is_directory(last_folder_, error) ? fs::path(last_folder_) : fs::current_path(error));
  request_ = std::move(request);
}

bool FileBrowser::close() { return std::exchange(request_, std::nullopt).has_value(); }

std::string FileBrowser::suggested_name(const View& view, std::string_view ending) const {
  const double digits = std::max((FloatExp(2) / view.radius.approximate()).log10(), 0.0);
  const auto named = view.formula.phases().front().name();
  const std::string_view set =
      named && view.formula.cycle_length() == 1 ? named->family->name : "hybrid";
  const std::string stem = fmt::format("{}-1e{:.0f}", view.julia ? "julia" : set, digits);
  std::string name = fmt::format("{}{}", stem, ending);
  std::error_code unreadable;
  for (int n = 2; fs::exists(fs::path(last_folder_) / name, unreadable); ++n) {
    name = fmt::format("{}-{}{}", stem, n, ending);
  }
  return name;
}

void FileBrowser::draw() {
  if (!request_) return;
  const FileRequest& request = *request_;
  bool open = ui::begin_dialog(request.title.c_str(), 38, 28);
  if (ui::button("Up", "The folder above")) enter(request, folder_.parent_path());
  ImGui::SameLine();
  if (ui::button("~", "Your home folder")) enter(request, home_folder());
  ImGui::SameLine();
  ui::text(ui::fitted(folder_.string(), ImGui::GetContentRegionAvail().x), theme::dim);
  bool accepted = draw_entries(request);

  const float width = ui::em(4.5F);
  ImGui::SetNextItemWidth(-2 * (width + ImGui::GetStyle().ItemSpacing.x));
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  const std::string before = name_;
  accepted |= ImGui::InputTextWithHint(
      "##name", "a name or a whole path", &name_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ui::mark("File name");
  if (name_ != before) {
    asks_to_replace_ = false;
    problem_.clear();
  }
  ImGui::SameLine();
  // Only the button replaces a file, so that a second Enter cannot.
  const bool pressed = ui::lit_button(asks_to_replace_       ? "Replace"
                                      : request.name.empty() ? "Open file"
                                                             : "Save",
                                      true, {}, width);
  ImGui::SameLine();
  if (ui::button("Cancel", "Esc", width)) open = false;
  if (problem_.empty()) {
    ui::paragraph(fmt::format("{}", fmt::join(request.endings, "  ")), theme::dim);
  } else {
    ui::paragraph(problem_, theme::amber);
    ui::mark("refused: " + problem_);
  }
  ImGui::End();

  if ((accepted || pressed) && accept(request, pressed && asks_to_replace_)) {
    last_folder_ = folder_.string();
    open = false;
  }
  if (!open) close();
}

}  // namespace mscope

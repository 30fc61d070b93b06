#include "app/ui/files/file_chooser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_stdlib.h>

#include <utility>

#include "app/ui/widgets/fonts.h"
#include "base/text.h"
#include "io/places/formula_library.h"

namespace mscope {

namespace fs = std::filesystem;

fs::path FileChooser::folder() const {
  std::error_code error;
  return fs::is_directory(preferences_.folder, error) ? fs::path(preferences_.folder)
                                                      : fs::current_path(error);
}

void FileChooser::ask(FileRequest request) {
  request_ = std::move(request);
  type(request_->name);
  system_dialog_.start(
      [this, asked = *request_, in = folder()](const Progress&, const std::stop_token& stop) {
        return [this, answer = ask_system_for_file(asked, in, stop)] {
          if (!answer || !request_) return;
          type(answer->string());
          if (answer->empty()) {
            close();
          } else {
            // The system has asked about the name as it was given, and not about one with our
            // ending.
            accept(has_ending(answer->filename().string(), request_->endings));
          }
        };
      });
}

bool FileChooser::close() {
  system_dialog_.cancel();
  return std::exchange(request_, std::nullopt).has_value();
}

void FileChooser::type(std::string path) {
  typed_ = std::move(path);
  wants_focus_ = true;
  list_matches();
}

void FileChooser::list_matches() {
  asks_to_replace_ = false;
  problem_.clear();
  const size_t cut = typed_.find_last_of("/\\") + 1;
  try {
    matches_ = list_folder(typed_path(folder(), typed_.substr(0, cut)), request_->endings);
  } catch (const std::exception&) {
    matches_.clear();  // The folder's name may be only half typed.
  }
  if (typed_.substr(cut) == request_->name) return;
  std::erase_if(matches_, [start = lower_case(typed_.substr(cut))](const FolderEntry& entry) {
    return !lower_case(entry.name).starts_with(start);
  });
}

void FileChooser::accept(bool may_replace) {
  const FileRequest request = *request_;
  wants_focus_ = true;
  try {
    fs::path path = typed_path(folder(), typed_);
    if (fs::is_directory(path)) {
      type((path / request.name).string());
      return;
    }
    if (!request.name.empty()) {
      path = with_ending(path, request.endings);
      asks_to_replace_ = !may_replace && fs::exists(path);
      if (asks_to_replace_) {
        problem_ = path.filename().string() + " exists already. Replace it, or type another name.";
        return;
      }
    }
    request.use(path);
    preferences_.folder = path.parent_path().string();
    close();
  } catch (const std::exception& failure) {
    problem_ = failure.what();
  }
}

void FileChooser::ask_to_save(const char* title, const std::vector<std::string>& endings,
                              const View& view, std::function<void(const fs::path&)> save) {
  const auto named = view.formula.is_typed() ? std::nullopt : view.formula.phases().front().name();
  std::string_view family =
      named && view.formula.cycle_length() == 1 ? named->family->name : "fractal";
  if (const LibraryFormula* known = library_formula_like(view.formula)) family = known->name;
  std::string zoom = zoom_text(view);
  std::erase(zoom, ',');
  const std::string stem = fmt::format("{}-{}", view.julia ? "julia" : family, zoom);
  std::string name = stem + endings.front();
  std::error_code unreadable;
  for (int n = 2; fs::exists(folder() / name, unreadable); ++n) {
    name = fmt::format("{}-{}{}", stem, n, endings.front());
  }
  ask({title, endings, name, std::move(save)});
}

bool FileChooser::draw_waiting() {
  const bool open = ui::begin_dialog(request_->title.c_str(), 38);
  ui::paragraph("Choose the file in the system's dialog.");
  if (ui::button("Type its path instead")) system_dialog_.cancel();
  ImGui::End();
  return open;
}

bool FileChooser::draw_typing() {
  bool open = ui::begin_dialog(request_->title.c_str(), 38);
  ui::text(ui::fitted("In " + folder().string(), ImGui::GetContentRegionAvail().x), theme::dim);
  const float width = ui::em(4.5F);
  ImGui::SetNextItemWidth(-2 * (width + ImGui::GetStyle().ItemSpacing.x));
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  const std::string before = typed_;
  const bool entered = ImGui::InputTextWithHint(
      "##name", "a name or a whole path", &typed_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ui::mark("File name");
  request_glyphs(typed_);
  if (typed_ != before) list_matches();
  ImGui::SameLine();
  // Only the button replaces a file, so that a second Enter cannot.
  const char* verb = asks_to_replace_ ? "Replace" : request_->name.empty() ? "Open file" : "Save";
  const bool pressed = ui::lit_button(verb, true, {}, width);
  ImGui::SameLine();
  if (ui::button("Cancel", "Esc", width)) open = false;
  if (problem_.empty()) {
    ui::paragraph(fmt::format("{}", fmt::join(request_->endings, "  ")), theme::dim);
  } else {
    ui::paragraph(problem_, theme::amber);
    ui::mark("refused: " + problem_);
  }

  std::optional<FolderEntry> clicked;
  ImGui::Separator();
  ui::begin_scroller("matches", {0, ui::em(12)});
  for (const FolderEntry& entry :
       std::span(matches_).first(std::min<size_t>(matches_.size(), 500))) {
    if (ui::list_item("file " + entry.name, entry.name + (entry.is_folder ? "/" : ""), false,
                      entry.is_folder ? theme::accent : theme::text)) {
      clicked = entry;
    }
  }
  ImGui::EndChild();
  ImGui::End();

  if (clicked) {
    type(typed_.substr(0, typed_.find_last_of("/\\") + 1) + clicked->name +
         (clicked->is_folder ? "/" + request_->name : ""));
  } else if (entered || pressed) {
    accept(pressed && asks_to_replace_);
  }
  return open;
}

void FileChooser::draw() {
  system_dialog_.poll();
  if (request_ && !(system_dialog_.running() ? draw_waiting() : draw_typing())) close();
}

}  // namespace mscope

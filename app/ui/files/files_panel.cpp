#include "app/ui/files/files_panel.h"

#include <fmt/format.h>

#include "app/ui/window/gl.h"
#include "base/error.h"
#include "io/written/written_place.h"

namespace mscope {

namespace {

constexpr const char* opening_topic = "opening";
constexpr size_t max_recent_files = 8;

}  // namespace

FilesPanel::FilesPanel(Navigation& navigation, const PaneGrid& panes, const DeviceSelector& devices,
                       Exports& exports, Dialogs& dialogs, FileChooser& chooser,
                       Preferences& preferences, Notices& notices, TimelinePanel& timeline)
    : navigation_(navigation),
      panes_(panes),
      exports_(exports),
      dialogs_(dialogs),
      chooser_(chooser),
      preferences_(preferences),
      notices_(notices),
      export_dialog_(navigation, panes, devices, exports, dialogs, chooser, timeline) {}

void FilesPanel::draw_recent_files() {
  if (preferences_.recent_files.empty()) return;
  ui::heading("Recent");
  std::optional<std::filesystem::path> chosen;
  for (const std::string& file : preferences_.recent_files) {
    const std::string name = std::filesystem::path(file).filename().string();
    ImGui::PushID(file.c_str());
    if (ui::list_item("recent " + name, name)) chosen = file;
    ImGui::PopID();
    ui::tip(file);
  }
  if (chosen) open(*chosen);
}

void FilesPanel::note_recent(const std::filesystem::path& path) {
  std::vector<std::string>& recent = preferences_.recent_files;
  const std::string file = std::filesystem::absolute(path).lexically_normal().string();
  std::erase(recent, file);
  recent.insert(recent.begin(), file);
  recent.resize(std::min(recent.size(), max_recent_files));
}

void FilesPanel::use(FileEntry entry) {
  LoadedLocation& loaded = entry.loaded;
  if (!loaded.has_colouring) {
    loaded.location.colouring = navigation_.colouring();
    loaded.location.colouring.refit();
  }
  if (entry.has_view) {
    navigation_.open(loaded.location);
    navigation_.offered_shader = loaded.offered_shader;
  } else {
    navigation_.set_palette(loaded.location.colouring.palette);
  }
  notices_.clear(opening_topic);
  notices_.tell_notes(loaded.notes);
}

void FilesPanel::open_entries(std::vector<FileEntry> entries, const std::string& source) {
  if (dialogs_.is_open(entries_dialog_)) dialogs_.close();
  const auto first = std::ranges::find(entries, "", &FileEntry::refusal);
  if (first != entries.end()) use(*first);
  list_entries(std::move(entries), source);
}

void FilesPanel::list_entries(std::vector<FileEntry> entries, const std::string& source) {
  if (entries.size() == 1) return;
  entries_.show(source, std::move(entries));
  dialogs_.toggle(entries_dialog_);
}

void FilesPanel::list(const std::filesystem::path& path) {
  list_entries(load_entries(path), path.filename().string());
  note_recent(path);
}

void FilesPanel::open_file(const std::filesystem::path& path) {
  open_entries(load_entries(path), path.filename().string());
  note_recent(path);
}

void FilesPanel::attempt_to_open(const std::function<void()>& open_it) {
  notices_.attempt(opening_topic, [&] {
    try {
      open_it();
    } catch (const UnclearPlace& unclear) {
      const View view = *unclear.understood;
      notices_.warn(fmt::format("{}.\nThe rest reads as {}", unclear.what(),
                                start_of(view_to_line(view), 300)),
                    "Go there", [this, view] { use({.loaded = {{view}}}); });
    }
  });
}

void FilesPanel::open(const std::filesystem::path& path) {
  attempt_to_open([&] { open_file(path); });
}

void FilesPanel::paste() {
  attempt_to_open([&] {
    const char* text = glfwGetClipboardString(nullptr);
    if (text == nullptr) throw InputError("The clipboard holds no text.");
    open_entries(entries_from_text(text, "The clipboard"), "The clipboard");
  });
}

void FilesPanel::ask_to_open() {
  chooser_.ask({"Open a location or a palette", endings_for(Purpose::opening), "",
                [this](const auto& path) { open_file(path); }});
}

void FilesPanel::ask_to_save_picture() {
  chooser_.ask_to_save("Save the picture", endings_for(Purpose::picture), navigation_.view(),
                       [this](const auto& path) { exports_.save_pane(panes_.first(), path); });
}

void FilesPanel::ask_to_save_location() {
  chooser_.ask_to_save("Save the location", endings_for(Purpose::location), navigation_.view(),
                       [this](const auto& path) { save_location_to(path); });
}

void FilesPanel::save_location_to(const std::filesystem::path& path) {
  const Pane& pane = panes_.first();
  Location location = navigation_.shown();
  if (!format_for(Purpose::location, path).holds_whole_location) {
    location.view = pane.view_with_limit();
    location.colouring.locked_fit = pane.status().fit;
  }
  const PictureFormat format{pane.rect.size(), pane.request().supersample};
  std::vector<std::string> notes = save_location(path, location, format);
  notes.insert(notes.begin(), fmt::format("Saved {}", path.string()));
  notices_.tell_notes(notes);
  note_recent(path);
}

void FilesPanel::copy_location() {
  glfwSetClipboardString(nullptr, location_to_text(navigation_.shown()).c_str());
  notices_.tell("Copied this location as text. Ctrl+Shift+C copies it as one line.");
}

void FilesPanel::copy_line() {
  glfwSetClipboardString(nullptr, view_to_line(navigation_.view()).c_str());
  notices_.tell("Copied this view as one line.");
}

}  // namespace mscope

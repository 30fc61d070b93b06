#pragma once

#include "app/ui/files/entries_dialog.h"
#include "app/ui/files/export_dialog.h"
#include "app/ui/widgets/shortcuts.h"

namespace mscope {

/// The Files section and its keys: opening, saving, the clipboard, posters and videos.
class FilesPanel {
 public:
  FilesPanel(Navigation& navigation, const PaneGrid& panes, const DeviceSelector& devices,
             Exports& exports, Dialogs& dialogs, FileChooser& chooser, Preferences& preferences,
             Notices& notices, TimelinePanel& timeline);

  ShortcutGroup shortcuts();
  void update() { export_dialog_.update(); }
  void draw();

  /// These open a place or a palette. When they cannot, they say why and change nothing.
  void open(const std::filesystem::path& path);
  void paste();
  /// For a file that has been opened already: notes it as recent, and lists it if it holds several.
  void list(const std::filesystem::path& path);
  void ask_to_save_picture();
  void toggle_poster() { export_dialog_.toggle_poster(); }
  void toggle_video() { export_dialog_.toggle_video(); }

 private:
  /// When only a part of a written place is understood, it shows that part and asks.
  void attempt_to_open(const std::function<void()>& open_it);
  /// Throws InputError.
  void open_file(const std::filesystem::path& path);
  void open_entries(std::vector<FileEntry> entries, const std::string& source);
  void list_entries(std::vector<FileEntry> entries, const std::string& source);
  void use(FileEntry entry);
  void note_recent(const std::filesystem::path& path);
  void draw_recent_files();
  void ask_to_open();
  void ask_to_save_location();
  void save_location_to(const std::filesystem::path& path);
  void copy_location();
  void copy_line();

  Navigation& navigation_;
  const PaneGrid& panes_;
  Exports& exports_;
  Dialogs& dialogs_;
  FileChooser& chooser_;
  Preferences& preferences_;
  Notices& notices_;
  TimelinePanel& timeline_;
  ExportDialog export_dialog_;
  EntriesDialog entries_;
  const Dialog entries_dialog_{"entries", [this] {
                                 return entries_.draw([this](const FileEntry& entry) {
                                   notices_.attempt([&] { use(entry); });
                                 });
                               }};
};

}  // namespace mscope

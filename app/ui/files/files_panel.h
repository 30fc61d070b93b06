#pragma once

#include "app/ui/files/entries_dialog.h"
#include "app/ui/files/export_dialog.h"

namespace mscope {

/// Opening, saving, the clipboard, posters and videos.
class FilesPanel {
 public:
  FilesPanel(Navigation& navigation, const PaneGrid& panes, const DeviceSelector& devices,
             Exports& exports, Dialogs& dialogs, FileChooser& chooser, Preferences& preferences,
             Notices& notices, TimelinePanel& timeline);

  void update() { export_dialog_.update(); }
  void draw_recent_files();

  /// These open a place or a palette. When they cannot, they say why and change nothing.
  void open(const std::filesystem::path& path);
  void paste();
  /// For a file that has been opened already: notes it as recent, and lists it if it holds several.
  void list(const std::filesystem::path& path);
  void ask_to_open();
  void ask_to_save_picture();
  void ask_to_save_location();
  void copy_location();
  void copy_line();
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
  void save_location_to(const std::filesystem::path& path);

  Navigation& navigation_;
  const PaneGrid& panes_;
  Exports& exports_;
  Dialogs& dialogs_;
  FileChooser& chooser_;
  Preferences& preferences_;
  Notices& notices_;
  ExportDialog export_dialog_;
  EntriesDialog entries_;
  const Dialog entries_dialog_{"entries",
                               [this] {
                                 return entries_.draw([this](const FileEntry& entry) {
                                   notices_.attempt([&] { use(entry); });
                                 });
                               },
                               "In this file"};
};

}  // namespace mscope

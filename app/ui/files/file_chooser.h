#pragma once

#include "app/ui/files/system_file_dialog.h"
#include "app/ui/widgets/widgets.h"
#include "base/folder.h"
#include "fractal/view.h"
#include "io/store/settings.h"

namespace mscope {

/// Asks for a file to open or save, in the system's dialog. Where there is none, the path is typed.
class FileChooser {
 public:
  /// It starts in the preferences' folder, and stores there the folder of each accepted file.
  explicit FileChooser(Preferences& preferences) : preferences_(preferences) {}

  void ask(FileRequest request);
  /// Suggests a name such as "mandelbrot-2.5e14.png" that the last folder does not hold yet.
  void ask_to_save(const char* title, const std::vector<std::string>& endings, const View& view,
                   std::function<void(const std::filesystem::path&)> save);
  bool is_open() const { return request_.has_value(); }
  /// Returns whether it was open.
  bool close();
  void draw();

 private:
  std::filesystem::path folder() const;
  void type(std::string path);
  void list_matches();
  /// These return false when the user has closed the dialog.
  bool draw_waiting();
  bool draw_typing();
  void accept(bool may_replace);

  Preferences& preferences_;
  std::optional<FileRequest> request_;
  BackgroundJob system_dialog_;
  std::string typed_;
  std::vector<FolderEntry> matches_;  ///< The names that could complete `typed_`.
  std::string problem_;
  bool asks_to_replace_ = false;
  bool wants_focus_ = false;
};

}  // namespace mscope

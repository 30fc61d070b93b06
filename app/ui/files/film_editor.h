#pragma once

#include "app/ui/files/file_chooser.h"
#include "app/ui/navigation/navigation.h"
#include "export/film/timeline.h"
#include "io/store/bookmarks.h"

namespace mscope {

struct FilmPlan {
  Film film = Film::dive_to({});
  bool backward = false;

  bool operator==(const FilmPlan&) const = default;
};

/// The part of the video dialog that lists a film's stops and plays it in the window. The last stop
/// is always the window's own location, which also gives the colours.
class FilmEditor {
 public:
  FilmEditor(Navigation& navigation, FileChooser& chooser)
      : navigation_(navigation), chooser_(chooser) {}

  /// Returns whether the film can be made at that size.
  bool draw(Size size);
  void stop_preview();

  Film film() const;

  FilmPlan plan;

 private:
  void draw_stops();
  void draw_new_stop();
  void draw_timing(double seconds);
  void draw_files();
  void draw_scrubber(const Timeline& timeline, const Film& shown);
  void open(const std::filesystem::path& path);

  Navigation& navigation_;
  FileChooser& chooser_;
  size_t selected_ = 1;
  std::vector<Bookmark> bookmarks_;
  float time_ = 0;  ///< Of the preview, in seconds.
  std::optional<Clock::time_point> playing_since_;
  std::optional<View> previewed_from_;  ///< The window's own view. The preview ends if it changes.
};

}  // namespace mscope

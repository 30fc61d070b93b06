#pragma once

#include "app/ui/files/file_chooser.h"
#include "app/ui/navigation/navigation.h"
#include "app/ui/timeline/film_draft.h"
#include "app/ui/timeline/film_track.h"
#include "app/ui/widgets/notices.h"
#include "app/ui/widgets/shortcuts.h"
#include "io/store/bookmarks.h"

namespace mscope {

/// The timeline under the picture, which edits a film and plays it in the window.
class TimelinePanel {
 public:
  TimelinePanel(Navigation& navigation, FileChooser& chooser, Notices& notices)
      : navigation_(navigation), chooser_(chooser), notices_(notices) {}

  ShortcutGroup shortcuts();
  bool is_open() const { return open_; }
  void toggle();
  /// What it takes from the foot of the window, in pixels. It is 0 while it is closed.
  int height() const;

  /// Call once a frame.
  void update();
  /// Returns whether the user has asked to make the video.
  bool draw();
  /// Leaves the window at the frame that it shows. Returns whether the film was playing.
  bool pause();

  FilmDraft& draft() { return draft_; }
  const FilmDraft& draft() const { return draft_; }
  double playhead() const { return playhead_; }
  bool playing() const { return playing_since_.has_value(); }

 private:
  /// Null when the film cannot be made, which `problem_` then explains.
  const Timeline* timeline();
  void add_stop(const Location& location);
  void toggle_playing();
  void show(double time);
  void act_on(const FilmTrack::Gesture& gesture);
  void open(const std::filesystem::path& path);
  bool draw_buttons();
  void draw_stop_menu();
  void draw_film_menu();
  void draw_bookmarks();

  Navigation& navigation_;
  FileChooser& chooser_;
  Notices& notices_;
  bool open_ = false;
  FilmDraft draft_;
  FilmTrack track_;
  size_t chosen_ = SIZE_MAX;  ///< The last stop, until the user chooses one.
  std::vector<Bookmark> bookmarks_;

  Film planned_;  ///< What `timeline_` was made from.
  std::optional<Timeline> timeline_;
  std::string problem_;

  double playhead_ = 0;
  std::optional<Clock::time_point> playing_since_;
  View previewed_from_;  ///< The window's own view. The preview ends if it changes.
};

}  // namespace mscope

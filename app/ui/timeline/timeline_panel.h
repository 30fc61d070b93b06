#pragma once

#include "app/ui/commands/commands.h"
#include "app/ui/files/file_chooser.h"
#include "app/ui/navigation/navigation.h"
#include "app/ui/timeline/film_draft.h"
#include "app/ui/timeline/film_track.h"
#include "app/ui/widgets/notices.h"
#include "io/store/bookmarks.h"

namespace mscope {

/// The timeline under the picture, which edits a film and plays it in the window.
class TimelinePanel {
 public:
  TimelinePanel(Navigation& navigation, ui::Commands& commands, FileChooser& chooser,
                Notices& notices)
      : navigation_(navigation), commands_(commands), chooser_(chooser), notices_(notices) {}

  bool is_open() const { return open_; }
  void toggle();

  void add_stop(const Location& location);
  void toggle_playing();
  /// Shows the frame that is so much later.
  void step(double seconds);
  void close_loop();
  void reverse();
  void even_pace();
  void start_again();
  /// Takes another film, and goes to its end. Throws InputError.
  void show_film(Film film);
  void ask_to_open();
  void ask_to_save();

  /// Call once a frame.
  void update();
  /// Call it in every frame, even with no room.
  void draw(Rect rect);
  /// Leaves the window at the frame that it shows. Returns whether the film was playing.
  bool pause();

  FilmDraft& draft() { return draft_; }
  const FilmDraft& draft() const { return draft_; }
  double playhead() const { return playhead_; }
  bool playing() const { return playing_since_.has_value(); }

 private:
  /// Null when the film cannot be made, which `problem_` then explains.
  const Timeline* timeline();
  void show(double time);
  void act_on(const FilmTrack::Gesture& gesture);
  void draw_buttons();
  void draw_stop_menu();
  void draw_film_menu();
  void draw_bookmarks();

  Navigation& navigation_;
  ui::Commands& commands_;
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

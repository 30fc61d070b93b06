#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/timeline/film_draft.h"

namespace mscope {

/// Keeps the undo history and the film plan: with the supervisor, in case a driver crashes, and in
/// a file for the next window.
class WorkKeeper {
 public:
  WorkKeeper(Navigation& navigation, FilmDraft& draft) : navigation_(navigation), draft_(draft) {}

  /// Puts back what the last window left. Throws std::runtime_error.
  void restore();
  /// Call once a frame.
  void update();
  /// Throws std::runtime_error.
  void save();

 private:
  std::string to_text();

  Navigation& navigation_;
  FilmDraft& draft_;
  std::string stored_;  ///< The state that the file had when the window opened.
  int remembered_changes_ = -1;
  Film remembered_film_;
  /// Of the steps that were last written, since most are the same the next time.
  std::vector<std::pair<Location, std::string>> texts_;
};

}  // namespace mscope

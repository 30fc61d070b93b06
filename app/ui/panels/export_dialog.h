#pragma once

#include "app/ui/panels/parts.h"

namespace mscope {

/// The dialogs for a poster and for a video. Both estimate their time as the user chooses.
class ExportDialog {
 public:
  /// These return false when the user has closed them.
  bool draw_poster(Explorer& explorer);
  bool draw_video(Explorer& explorer);

  /// Call while neither is open.
  void rest();

 private:
  /// All that an estimate depends on.
  struct Subject {
    Location location;
    Selection selection;
    Size size;
    int supersample = 1;
    int frames = 0;

    bool operator==(const Subject&) const = default;
  };

  template <class Job>
  void draw_estimate(Explorer& explorer, const Job& job, int frames);
  template <class Job>
  void draw_start(Explorer& explorer, const char* label, const Job& job,
                  const std::vector<std::string>& endings);

  Size poster_size_{3840, 2160};
  int poster_samples_ = 2;
  Size video_size_{1920, 1080};
  int seconds_ = 30;
  int fps_ = 60;

  Task estimating_{wake_window};
  std::optional<Subject> estimated_;
  std::string estimate_;
};

}  // namespace mscope

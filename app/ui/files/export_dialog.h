#pragma once

#include "app/ui/files/exports.h"
#include "app/ui/files/file_chooser.h"
#include "app/ui/picture/pane_grid.h"
#include "app/ui/timeline/timeline_panel.h"
#include "app/ui/widgets/dialogs.h"
#include "export/picture/paper.h"

namespace mscope {

/// The dialogs for a poster and for a video. Both estimate their time as the user chooses.
class ExportDialog {
 public:
  ExportDialog(const Navigation& navigation, const PaneGrid& panes, const DeviceSelector& devices,
               Exports& exports, Dialogs& dialogs, FileChooser& chooser, TimelinePanel& timeline)
      : navigation_(navigation),
        panes_(panes),
        devices_(devices),
        exports_(exports),
        dialogs_(dialogs),
        chooser_(chooser),
        timeline_(timeline) {}

  void toggle_poster() { dialogs_.toggle(poster_dialog_); }
  void toggle_video() { dialogs_.toggle(video_dialog_); }
  /// Call once a frame. Cancels the estimate while neither dialog is open.
  void update();

 private:
  struct EstimateInputs {
    Location location;
    DeviceSelection selection;
    PictureFormat format;
    Film film;

    bool operator==(const EstimateInputs&) const = default;
  };

  void draw_print_settings();
  /// The part of the window's picture that the poster holds, which it outlines there.
  Location draw_crop() const;
  bool draw_poster();
  void draw_film_settings(double seconds);
  bool draw_video();
  template <class Job>
  void draw_estimate(const Job& job, const Film& film = {});
  template <class Job>
  void draw_start(const char* label, const Job& job, Purpose purpose);

  const Navigation& navigation_;
  const PaneGrid& panes_;
  const DeviceSelector& devices_;
  Exports& exports_;
  Dialogs& dialogs_;
  FileChooser& chooser_;
  TimelinePanel& timeline_;
  const Dialog poster_dialog_{"poster", [this] { return draw_poster(); }, "Poster"};
  const Dialog video_dialog_{"video", [this] { return draw_video(); }, "Video"};

  PictureFormat poster_{papers[1].pixels(usual_dpi), 2, 8, usual_dpi};  // A4.
  Size video_size_{1920, 1080};

  BackgroundJob estimating_;
  std::optional<EstimateInputs> estimated_;
  std::string estimate_;
};

}  // namespace mscope

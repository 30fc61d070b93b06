#pragma once

#include "app/ui/exports.h"
#include "app/ui/library.h"
#include "app/ui/measurer.h"
#include "app/ui/model/autopilot.h"
#include "app/ui/model/finder.h"
#include "app/ui/model/journey.h"
#include "app/ui/model/survey.h"
#include "io/settings.h"

namespace mscope {

enum class Dialog { none, help, places, gradient, doctor, compare, poster, video, quit };

struct FileRequest {
  std::string title;
  std::vector<std::string> endings;  ///< The first is added to a name that has none of them.
  std::string name;                  ///< A name to save under; empty to open a file.
  std::function<void(const std::filesystem::path&)> use;  ///< When it throws, the browser stays.
};

/// The state of the window, which the panels show and the keys change.
struct Explorer {
  Explorer(GlContext& context, Renderers& renderers, GlApi api, const Settings& settings);

  /// Moves on by one frame. `pointer` is where in a pane the user points, if anywhere.
  void update(double seconds, std::optional<Point> pointer, bool dragging);

  /// Asks every thread to end. Nothing may be drawn after it.
  void shut_down();

  /// Whether the view is on its way somewhere, so that the next frame will differ.
  bool moving() const { return moving_; }
  /// Whether the panes show the finished picture of all that has been chosen.
  bool done() const;
  const View& view() const { return journey.view(); }
  Size pane_size() const { return stage.first().rect.size(); }
  /// The pointer, or else the pane's middle.
  Point focus() const { return pointer_.value_or(middle_of(pane_size())); }

  /// The location as it is shown, which differs from the journey's while the colours cycle.
  Location shown() const;
  void set_cycling(bool on);

  GLFWwindow* window;
  Preferences preferences;
  Notices notices;
  Journey journey;
  Stage stage;
  Finder finder;
  Measurer measurer;
  Library library;
  Exports exports;

  std::optional<Autopilot> autopilot;
  std::optional<double> cycle;  ///< The turns that cycling has added to the palette's offset.
  float cycle_speed = 0.1F;     ///< Turns a second.
  bool julia_wanted = false;
  std::optional<Pane> julia_preview;
  std::optional<View> before_julia;

  Scenery scenery = Scenery::computing;
  std::optional<View> last_detail;
  /// Since when a view that stands still has had nothing to show.
  std::optional<Clock::time_point> blank_since;

  Dialog dialog = Dialog::none;
  std::optional<FileRequest> file_request;
  bool quitting = false;

 private:
  void read_survey();
  void update_julia_preview();

  Renderers& renderers_;
  std::optional<Point> pointer_;
  bool moving_ = false;
};

}  // namespace mscope

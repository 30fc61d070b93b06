#pragma once

#include <deque>

#include "app/ui/navigation/autopilot.h"
#include "base/progress.h"
#include "io/location.h"

namespace mscope {

/// The current location, its undo history, and the movement that is under way. All changes between
/// two calls of commit() make one undo step.
class Navigation {
 public:
  static constexpr size_t max_steps = 500;

  explicit Navigation(const Location& start) : location_(start), committed_(start) {}

  const Location& location() const { return location_; }
  const View& view() const { return location_.view; }
  const Colouring& colouring() const { return location_.colouring; }
  /// What the window draws and saves: the preview, or the location with `palette_shift` and
  /// `passing_limit` applied.
  Location shown() const;

  /// Immediate changes that are part of a drag or a slider's movement.
  void adjust(const View& view) { location_.view = with_right_limit(view); }
  void adjust(const Colouring& colouring) { location_.colouring = colouring; }

  /// Each of these is one undo step. An invalid view throws InputError and changes nothing.
  void go_to(const Location& location);
  void go_to(const View& view) { go_to({with_right_limit(view), colouring()}); }
  /// As go_to(), for a place from a file or the gallery. Its limit takes over from the user's,
  /// until the view moves.
  void open(const Location& location);
  void fly_to(const View& view);
  void recolour(const Colouring& colouring);
  void set_palette(const Palette& palette);
  /// Sets the limit to `factor` times the view's own, or times `automatic_limit` if it has none.
  void scale_limit(double factor, int64_t automatic_limit);
  /// An absent limit is automatic.
  void set_limit(std::optional<int64_t> limit);
  /// Shows the whole of the current Julia set or, from there, the whole set of its formula, in a
  /// picture of that size.
  void go_home(Size size);

  void commit();
  /// Call once a frame. Commits once nothing has changed for a moment, and the user is not in the
  /// middle of a drag or an edit.
  void commit_after_pause(bool is_held);
  bool committed() const { return location_ == committed_; }
  bool can_go_back() const { return !past_.empty() || !committed(); }
  bool can_go_forward() const { return !future_.empty() && committed(); }
  void back() { step(past_, future_); }
  void forward() { step(future_, past_); }

  /// The next step of each is at its back.
  const std::deque<Location>& past() const { return past_; }
  const std::deque<Location>& future() const { return future_; }
  void set_history(std::deque<Location> past, std::deque<Location> future) {
    past_ = std::move(past);
    future_ = std::move(future);
  }
  /// It grows whenever either of them changes.
  int history_changes() const { return history_changes_; }

  void toggle_autopilot();
  /// Null while it is off.
  Autopilot* autopilot() { return autopilot_ ? &*autopilot_ : nullptr; }
  bool autopilot_on() const { return autopilot_.has_value(); }
  /// Ends the autopilot and any flight, and returns the user's own eased movement, which goes on.
  Motion& take_control();
  /// Ends all movement.
  void stop();

  /// Moves the view on by one frame, in a picture of that size.
  void advance(Size size, double seconds, bool dragging);
  /// Whether the last advance() left the view in motion, so that the next frame will differ.
  bool moving() const { return moving_; }
  bool has_pending_motion() const { return motion_.active(); }
  /// The point of the picture that a flight or the autopilot is heading for.
  std::optional<Point> destination(Size size) const;

  /// The turns that colour cycling has added to the palette's offset. It is kept out of the
  /// history, since it changes with every frame.
  double palette_shift = 0;

  /// While it is set, it is shown in place of an automatic limit.
  std::optional<int64_t> passing_limit;

  /// A frame of a film, which is shown in place of the location and is kept out of the history.
  struct Preview {
    Location location;
    bool moving = false;
  };
  std::optional<Preview> preview;

  /// The shader of a file that was just opened, until the user has been asked whether to run it.
  std::optional<UserShader> offered_shader;

 private:
  void step(std::deque<Location>& from, std::deque<Location>& to);
  /// Away from the present place, any limit but the user's own becomes automatic.
  View with_right_limit(View view) const;

  Location location_;
  std::optional<int64_t> users_limit_;
  Location committed_;
  std::deque<Location> past_;
  std::deque<Location> future_;
  int history_changes_ = 0;
  Location last_frame_ = location_;
  Clock::time_point last_change_;
  Motion motion_;
  std::optional<Autopilot> autopilot_;
  bool moving_ = false;
};

}  // namespace mscope

#pragma once

#include "app/ui/commands/commands.h"
#include "app/ui/julia/julia_map.h"
#include "app/ui/julia/julia_preview.h"
#include "app/ui/navigation/view_fields.h"
#include "io/places/film.h"

namespace mscope {

/// The Julia tab. A point is dragged on a map of the set, and its Julia set fills the window.
class JuliaPanel {
 public:
  JuliaPanel(Navigation& navigation, JuliaPreview& preview, ui::Commands& commands,
             Notices& notices)
      : navigation_(navigation), preview_(preview), commands_(commands), notices_(notices) {}

  /// Call once a frame, before the panes are asked for the view, so that they lag by no frame.
  void update();
  void draw();

  /// Moves the constant by one of the map's pixels.
  void nudge(int right, int up);
  /// Whether the constant is moving. A drag that has paused does not count.
  bool is_dragged() const { return is_dragged_; }
  bool is_drawing_map() const { return map_.is_drawing(); }

  /// Of the last drag, unless the formula has changed since.
  bool has_path() const;
  Film film_of_path() const;

 private:
  /// The Julia set's own, or else the centre of the view.
  JuliaMap::Constant constant() const;
  /// Shows the whole Julia set, unless the window's view of one suits steps of the map's size.
  void enter(JuliaMap::Constant constant);
  void follow_drag();
  void set_constant(JuliaMap::Constant constant);

  Navigation& navigation_;
  JuliaPreview& preview_;
  ui::Commands& commands_;
  Notices& notices_;
  ViewFields fields_{navigation_, notices_};
  JuliaMap map_;

  std::vector<JuliaMap::Constant> path_;
  Formula path_formula_;
  double path_pixel_ = 0;
  Clock::time_point path_began_;
  Clock::time_point last_moved_;
  bool was_held_ = false;
  bool is_dragged_ = false;
  bool was_drawn_ = false;
};

}  // namespace mscope

#pragma once

#include <imgui.h>

#include <complex>

#include "app/ui/picture/thumbnails.h"

namespace mscope {

/// A small picture of a formula's set, on which a point can be dragged. The wheel zooms it.
class JuliaMap {
 public:
  using Constant = std::complex<double>;

  /// `path` is drawn as a line. Returns whether it was pressed by the keyboard.
  bool draw(float most_height, const Formula& formula, const Palette& palette, Constant marked,
            const std::vector<Constant>& path);
  /// Magnifies it about that constant.
  void zoom(double factor, Constant about);
  void show_whole_set() { formula_.reset(); }

  /// The constant under the pointer, while the mouse holds the map.
  std::optional<Constant> held_constant() const;
  /// The distance in the plane from one of its pixels to the next.
  double pixel() const { return 2 * radius_ / size_.height; }
  bool is_drawing() const { return job_.running(); }
  void poll() { job_.poll(); }

 private:
  Constant constant_at(ImVec2 point) const;
  ImVec2 point_of(Constant constant) const;
  void render_if_changed(const Palette& palette);
  void draw_marks(Constant marked, const std::vector<Constant>& path) const;

  std::optional<Formula> formula_;
  Constant centre_;
  double radius_ = 1.25;
  ImVec2 corner_;
  Size size_{320, 240};
  bool is_held_ = false;

  /// What a picture shows. The last one stays, moved and scaled, until the next is ready.
  struct Framing {
    Formula formula;
    Palette palette;
    Constant centre;
    double radius = 0;
    Size size;

    bool operator==(const Framing&) const = default;
  };
  Framing asked_;
  Framing shown_;
  std::unique_ptr<Texture> texture_;
  BackgroundJob job_;
};

/// The nearest constant whose digits tell it from one that is `step` away.
Julia rounded_constant(JuliaMap::Constant constant, double step);

}  // namespace mscope

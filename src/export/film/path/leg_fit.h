#pragma once

#include "colour/palette_curve.h"
#include "export/film/path/leg.h"

namespace mscope {

/// The palette's fit along one leg of a film.
///
/// One curve from counts to the palette serves the whole leg, so that a part of the plane keeps its
/// colour as it grows. Its slope at each count is what the views that show this count would choose,
/// so that each has its contrast. A dive's curve ends as the last view's own. Between two composed
/// stops, it turns into each one's own near that stop, about the count that is typical there.
class LegFit {
 public:
  /// Gives the fit that `render` would give the view at that progress.
  using Survey = std::function<Fit(double progress)>;

  /// It surveys about once a doubling, and no more often than the leg has `frames`.
  LegFit(const Leg& leg, double frames, const Survey& survey);

  /// Whether each count has one place in the palette all along the leg.
  static bool is_fixed(const Leg& leg);

  /// For the view that has covered this share of the leg's flight.
  Fit at(const Colouring& colouring, double covered) const;

 private:
  /// What the curve is like at a point of the leg.
  struct Shape {
    std::array<double, 2> end_shares{};
    double density = 1;
    double middle = 0;  ///< The typical count.
  };

  void take_surveys(double frames, const Survey& survey);
  void draw_curve(const Colouring& colouring);
  void follow_the_middle();
  /// The two surveys around that point, and how far it is from the first to the second.
  std::pair<size_t, double> between_surveys(double covered) const;
  Shape shape_at(double covered, double density) const;
  double on_curve(double count) const;
  double position(const Shape& shape, double count) const;
  /// How far along the palette the second's typical count lies from the first's.
  double advance(const Shape& from, const Shape& to) const;

  const Leg& leg_;
  std::vector<double> surveyed_at_;
  std::vector<Fit> surveys_;
  std::array<Fit, 2> end_fits_;
  std::array<std::optional<PaletteCurve>, 2> end_curves_;  ///< At density 1, as the rest.

  /// The curve is straight between these points, and beyond the last it is `tail_`.
  std::vector<double> counts_, positions_;
  std::optional<PaletteCurve> tail_;

  /// At equal steps along a leg between composed stops: the shape, and its typical count's
  /// position.
  std::vector<std::pair<Shape, double>> track_;
  double drift_ = 0;  ///< Turns that are added along the way, to arrive at the last stop's colours.
};

}  // namespace mscope

#pragma once

#include "export/film/path/flight.h"
#include "export/film/path/morph.h"

namespace mscope {

/// The way from one stop of a film to the next. Its `progress` is the share of its time that has
/// passed, and a `side` is as in Morph.
class Leg {
 public:
  struct End {
    Location location;
    /// False for the whole set at a film's start or end, which nobody chose the look of.
    bool composed = true;
  };

  /// Throws InputError, starting with `what`.
  Leg(const End& from, const End& to, const FilmStop& way, std::string_view what);

  /// A length that is easy to watch.
  double natural_seconds() const;
  void set_time(double start, double seconds);
  /// Lets movement go on through the stop between two legs, which must have their times.
  static void carry_through(Leg& before, Leg& after);

  double start() const { return start_; }
  double seconds() const { return changes_.seconds(); }
  const End& end(int side) const { return ends_.at(side); }
  const Flight& flight() const { return flight_; }
  const Morph& morph() const { return morph_; }
  /// Whether the counts change, even where the view stands still.
  bool changes_the_set() const { return morph_.changes_the_set() || moves_limit_; }

  /// The share of the flight that is behind, and its inverse.
  double covered(double progress) const;
  double progress_at(double covered) const;

  bool turns() const { return turn_ != 0; }
  double rotation_at(double progress) const;
  View view_at(double progress, int side) const;
  /// It has no locked fit.
  Colouring colouring_at(double progress, int side) const;
  /// The later side's share of the picture. Sides that differ dissolve half way along the leg.
  double dissolved(double progress) const;
  int nearer_side(double progress) const { return dissolved(progress) < 0.5 ? 0 : 1; }

  /// Present while the view is only a magnified and turned view of one of the ends.
  std::optional<Flight::Magnification> magnification_at(double progress) const;

 private:
  /// A movement of the view: its centre's in radii, and its radius's in doublings.
  struct Movement {
    std::complex<double> pan;
    double rise = 0;
  };

  /// For one doubling along the flight, at that end.
  Movement heading_at(int end) const;
  Movement swerve_at(double progress) const;

  std::array<End, 2> ends_;
  Flight flight_;
  Morph morph_;
  Easing easing_;
  double turn_;  ///< In degrees.
  bool moves_limit_;
  double start_ = 0;
  Changes changes_;
  /// What is added to the flight's velocity at each end, in a second, to round a corner there.
  std::array<Movement, 2> swerves_{};
};

/// The least progress from 0 to 1 at which `has_passed` holds, given that it goes on holding.
double first_progress(const std::function<bool(double progress)>& has_passed);

}  // namespace mscope

#pragma once

#include <array>
#include <map>
#include <string>

#include "io/places/film.h"

namespace mscope {

/// The turns from one angle to another, with `wanted` more as nearly as whole turns allow. They go
/// in its direction, so that no wanted turn is lost. All are in turns.
double turns_to_reach(double from, double to, double wanted);

/// How far each thing that changes on a way between two stops has got, at each share of its time.
class Changes {
 public:
  Changes(Easing easing, double seconds) : easing_(easing), seconds_(seconds) {}

  /// Notes a change, in any unit that the neighbouring ways use for that key too.
  void add(const std::string& key, double size);

  /// From 0 to 1. A key that was never added starts and ends at rest.
  double share(const std::string& key, double progress) const;

  /// The share of the time that a gentle start or stop takes.
  double ramp() const;
  double seconds() const { return seconds_; }

  /// Lets a change go on through the stop between two ways, if it has one direction on both. Its
  /// speed there is a mean of theirs, times `agreement`, and is returned in its units a second.
  static double carry_through(const std::string& key, Changes& before, Changes& after,
                              double agreement = 1);
  /// The same for every change but that one.
  static void carry_others_through(const std::string& key, Changes& before, Changes& after);

 private:
  struct Change {
    double size = 0;
    std::array<double, 2> speeds{};  ///< At the two ends, as multiples of the mean.
  };

  Easing easing_;
  double seconds_;
  std::map<std::string, Change> changes_;
};

}  // namespace mscope

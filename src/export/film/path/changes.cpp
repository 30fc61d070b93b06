#include "export/film/path/changes.h"

#include <algorithm>
#include <cmath>

namespace mscope {

namespace {

/// The time that a gentle start or stop takes.
constexpr double ramp_seconds = 1.5;

}  // namespace

double turns_to_reach(double from, double to, double wanted) {
  const double shortest = std::remainder(to - from, 1);
  const double turns = shortest + std::round(wanted - shortest);
  return wanted == 0 ? shortest : turns * wanted > 0 ? turns : turns + std::copysign(1, wanted);
}

void Changes::add(const std::string& key, double size) {
  if (size != 0) changes_[key].size = size;
}

double Changes::ramp() const { return std::min(0.25, ramp_seconds / seconds_); }

double Changes::share(const std::string& key, double progress) const {
  if (progress <= 0 || progress >= 1 || easing_ == Easing::linear) return progress;
  if (easing_ == Easing::smooth) return progress * progress * (3 - 2 * progress);
  const auto found = changes_.find(key);
  const auto [first, last] = found != changes_.end() ? found->second.speeds : Change().speeds;
  const double length = ramp();
  const double steady = (1 - length * (first + last) / 2) / (1 - length);
  // The speed goes from the end's to the steady one along a smoothstep, so that the acceleration
  // has no jump either. This is its integral.
  const auto from_end = [&](double time, double speed) {
    const double t = std::min(time / length, 1.0);
    return steady * time + (speed - steady) * length * t * (1 - t * t * (1 - t / 2));
  };
  return progress < 0.5 ? from_end(progress, first) : 1 - from_end(1 - progress, last);
}

double Changes::carry_through(const std::string& key, Changes& before, Changes& after,
                              double agreement) {
  if (!before.changes_.contains(key) || !after.changes_.contains(key)) return 0;
  if (before.easing_ == Easing::smooth || after.easing_ == Easing::smooth) return 0;
  Change& arriving = before.changes_.at(key);
  Change& leaving = after.changes_.at(key);
  const double in = arriving.size / before.seconds_;
  const double out = leaving.size / after.seconds_;
  if (in * out <= 0) return 0;
  // The harmonic mean is at most twice the slower speed, so that neither way overshoots.
  const double speed = before.easing_ == Easing::linear  ? in
                       : after.easing_ == Easing::linear ? out
                                                         : agreement * 2 * in * out / (in + out);
  arriving.speeds[1] = std::min(speed / in, 3.0);
  leaving.speeds[0] = std::min(speed / out, 3.0);
  return speed;
}

void Changes::carry_others_through(const std::string& key, Changes& before, Changes& after) {
  for (const auto& [other, change] : before.changes_) {
    if (other != key) carry_through(other, before, after);
  }
}

}  // namespace mscope

#pragma once

#include <array>
#include <optional>

#include "fractal/numbering.h"

namespace mscope {

/// What is gathered from the last few dozen steps of a pixel's orbit. The orbit traps measure how
/// near those steps come to a shape: the axes, the unit circle, or 0.
enum class Pattern { none, stripes, cross, ring, point };
constexpr std::array<const char*, 5> pattern_names{"none", "stripes", "cross", "ring", "point"};

/// What a colouring needs to know of each orbit besides its smooth count. Each costs time, and
/// fills channels of kernels/shared/channels.h that otherwise do not exist.
struct Traces {
  static constexpr int max_stripes = 16;

  bool angle = false;
  bool distance = false;
  bool period = false;
  Pattern pattern = Pattern::none;
  int stripes = 4;  ///< How many stripes Pattern::stripes has in a turn of z.
  std::optional<Numbering> numbering;

  /// Whether each step must be looked at.
  bool observe_steps() const {
    return period || pattern != Pattern::none || (numbering && numbering->needs_every_step());
  }
  bool any() const { return angle || distance || observe_steps() || numbering; }

  /// Whether escape data made with these traces has all that `other` asks for.
  bool covers(const Traces& other) const {
    const bool same_pattern =
        pattern == other.pattern && (pattern != Pattern::stripes || stripes == other.stripes);
    return angle >= other.angle && distance >= other.distance && period >= other.period &&
           (other.pattern == Pattern::none || same_pattern) &&
           (!other.numbering || numbering == other.numbering);
  }

  /// These and `other` together. There is room for one pattern and one numbering, and this one's
  /// come first.
  Traces with(const Traces& other) const {
    const Traces& patterned = pattern != Pattern::none ? *this : other;
    return {angle || other.angle,   distance || other.distance,
            period || other.period, patterned.pattern,
            patterned.stripes,      numbering ? numbering : other.numbering};
  }

  bool operator==(const Traces&) const = default;
};

}  // namespace mscope

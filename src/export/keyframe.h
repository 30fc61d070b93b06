#pragma once

#include <array>
#include <memory>
#include <stop_token>
#include <vector>

#include "base/thread_pool.h"
#include "colour/shading.h"
#include "render/still_renderer.h"

namespace mscope {

/// A keyframe's pixel, not yet coloured. Each frame colours it afresh with that frame's fit, so
/// that two keyframes agree on every colour and blending them cannot pump.
struct Texel {
  static constexpr uint16_t inside = 0xffff;

  uint16_t level;  ///< The count, on the scale of Keyframe::count_of(), or `inside`.
  uint8_t black;   ///< What edges and lighting make of black here,
  uint8_t white;   ///< and of white.
};

struct LevelRange {
  uint16_t begin = 0;
  uint16_t end = Texel::inside;
};

struct Keyframe {
  /// Fits are taken this many times in each halving of the radius.
  static constexpr int fit_steps = 4;

  Size size;
  std::unique_ptr<Texel[]> texels;
  LevelRange used;  ///< Every texel that is not inside has one of these levels.
  bool has_relief = false;
  /// Of the whole keyframe, then of ever smaller middles of it.
  std::array<Fit, fit_steps> fits;

  /// The count, with its fraction, that a level stands for.
  double count_of(uint16_t level) const;
};

/// Renders keyframes, one at a time.
class KeyframeMaker {
 public:
  /// `density` is the number of texels across one pixel of the video.
  KeyframeMaker(StillRenderer& renderer, StillRequest request, int density);

  Keyframe make(const View& view, const std::stop_token& stop);

 private:
  void keep(const Band& band);
  Fit fit_of_middle(double share) const;
  LevelRange fill_row(Keyframe& keyframe, int y, const kernel::ShadeParameters& relief) const;

  StillRenderer& renderer_;
  StillRequest request_;
  float density_;
  std::optional<int64_t>
      base_;                   ///< One of the counts. Floats could not hold deep counts themselves.
  std::vector<float> values_;  ///< Counts less the base; infinite inside.
  ThreadPool pool_;
};

}  // namespace mscope

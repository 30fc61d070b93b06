#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "base/progress.h"
#include "colour/colouring.h"
#include "device/choice.h"
#include "fractal/escape_data.h"
#include "fractal/view.h"

namespace mscope {

constexpr int max_supersample = 8;

struct StillRequest {
  View view;
  Colouring colouring;
  Size size;
  int supersample = 1;  ///< N gives N x N samples a pixel. Escape data is never supersampled.
  Precision precision = Precision::automatic;
  bool want_pixels = true;
  bool want_escape_data = false;
};

/// Whole rows of the picture, valid until the sink returns. What was not wanted is empty.
struct Band {
  int first_row = 0;
  int rows = 0;
  std::span<const uint32_t> pixels;  ///< Bytes R, G, B, 255.
  std::span<const int64_t> counts;   ///< -1 for every pixel that did not escape.
  std::span<const float> fractions;
};

/// What was settled before the first band, and holds for the whole picture.
struct StillPlan {
  int64_t limit = 0;
  Fit fit;
};

struct StillReport {
  StillPlan plan;
  DeviceFacts device;
  Precision precision = Precision::automatic;
  double reference_ms = 0;
};

struct StillSink {
  std::function<void(const StillPlan&)> begin;  ///< May be empty.
  std::function<void(const Band&)> band;        ///< Called from the top down.
};

/// Renders pictures of any size with no display, in bounded memory. It keeps its engine and its
/// reference orbit from one picture to the next, so a zoom is fastest from its deep end.
class StillRenderer {
 public:
  /// When a device fails, `on_fallback` is told and the next choice carries on; the last one's
  /// failure is thrown.
  explicit StillRenderer(std::vector<Choice> choices,
                         std::function<void(const Fallback&)> on_fallback = {});
  ~StillRenderer();

  /// Throws Cancelled after a stop.
  StillReport render(const StillRequest& request, const StillSink& sink,
                     const Progress& progress = {}, const std::stop_token& stop = {});

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace mscope

#pragma once

#include <filesystem>

#include "app/ui/devices/comparison.h"

namespace mscope {

/// The verdict on one view, its reason, a bar for each device, and the plot of their curves.
struct ComparisonChart {
  View view;
  Size size;
  Sweep sweep = Sweep::none;
  std::vector<DeviceTime> times;  ///< The fastest first.
  bool has_plot = true;
};

/// In the current window, at its full width.
void draw_chart(const ComparisonChart& chart);

/// One under another, whole, however small the window is. Call it while a frame is being made.
void save_charts(std::span<const ComparisonChart> charts, const std::filesystem::path& path);

}  // namespace mscope

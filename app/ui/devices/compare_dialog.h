#pragma once

#include "app/ui/devices/comparison_chart.h"
#include "app/ui/devices/device_timer.h"
#include "app/ui/files/file_chooser.h"

namespace mscope {

/// The verdict on the machine's devices, the figures behind it, and the ways to measure again.
class CompareDialog {
 public:
  CompareDialog(DeviceSelector& devices, DeviceTimer& timer, FileChooser& chooser, Notices& notices)
      : devices_(devices), timer_(timer), chooser_(chooser), notices_(notices) {}

  /// Starts timing each device, at its best, on the picture in the window.
  void compare_this_view();
  /// About the first scene of the last comparison; empty before one.
  std::string verdict() const;

  /// Returns false when the user has closed it.
  bool draw();

 private:
  enum class Scope { quick, current, standard };

  void draw_controls();
  ComparisonChart chart_of(const BenchScene& scene) const;
  void draw_charts(const BenchReport& report);
  /// Returns false when the user has left for the panes.
  bool draw_buttons();
  void draw_details();
  void draw_exports(const BenchReport& report);

  DeviceSelector& devices_;
  DeviceTimer& timer_;
  FileChooser& chooser_;
  Notices& notices_;
  Sweep sweep_ = Sweep::size;
  Scope scope_ = Scope::quick;
  bool every_step_ = false;
  bool baseline_ = false;
  bool details_open_ = false;
  bool transfers_open_ = false;
  std::string changes_;  ///< Against an earlier report.
};

}  // namespace mscope

#pragma once

#include <thread>

#include "render/device_starter.h"
#include "render/planner.h"

namespace mscope {

/// About how long a GPU's driver takes to load, open the device and fetch its first kernels.
constexpr double usual_driver_start_ms = 270;

/// Decides whether a GPU takes a job over from the native engine, and at which row.
///
/// Engines round differently, so nothing that it answers depends on a clock. Its milliseconds are
/// reckoned from counted work, and from the number and kind of the processor's threads.
class Handover {
 public:
  explicit Handover(DeviceChooser choose, double driver_start_ms = usual_driver_start_ms);

  DeviceStarter& starter() { return starter_; }
  double driver_start_ms() const { return driver_start_ms_; }

  /// Reckons with this many threads, in place of those that the process has.
  void assume_threads(int threads) { threads_ = threads; }
  /// This many pictures of its formula will follow the next one, and share the cost of a start.
  void expect(int later_pictures) { later_pictures_ = later_pictures; }

  /// While the result lives, the goal's reference orbit is being computed. If that goes on for
  /// long, the driver starts meanwhile, which decides nothing.
  [[nodiscard]] std::jthread watch_orbit(const Goal& goal, int64_t limit);

  /// The first row that a GPU should draw, or the picture's height. It starts the driver if the
  /// work will repay that. Throws Cancelled.
  int first_row(const Goal& goal, const Job& job, const std::stop_token& stop);
  /// Of the picture that first_row() was last asked about.
  void finish_picture();

  /// The native engine's time for a picture; infinite when that is plainly far longer than a
  /// driver's start. Throws Cancelled.
  double iteration_ms(const Goal& goal, const Job& job, const std::stop_token& stop) const;
  /// The time for work that takes one thread with AVX-512 this long.
  double shared_ms(double nanoseconds) const;

  /// Whether there is a GPU that is faster at this goal than the native engine. It waits for the
  /// ranking. Throws Cancelled.
  bool has_faster_gpu(const Goal& goal, const Reference* reference, const std::stop_token& stop);

 private:
  /// The time for each row's samples, or nothing where iteration_ms() is infinite.
  std::optional<std::vector<double>> row_times(const Goal& goal, const Job& job,
                                               const std::stop_token& stop) const;
  /// How long into the orbit watch_orbit() starts the driver; infinite if it never does.
  double early_start_ms(const Goal& goal, int64_t limit) const;

  DeviceStarter starter_;
  double driver_start_ms_;
  int threads_;
  int later_pictures_ = 0;

  /// The reckoning of the pictures before this one, and with it. It begins again with each formula,
  /// whose kernels cost about another start.
  struct Account {
    Formula formula;
    int pictures = 0;
    double iteration_ms = 0;
    std::optional<double> wait_ms;  ///< What is left of the driver's start, once that has begun.
  } finished_, current_;
};

}  // namespace mscope

#include "render/handover.h"

#include <cmath>
#include <condition_variable>
#include <numeric>

#include "base/system.h"
#include "engine/cpu/weigh.h"
#include "fractal/orbit/reference.h"

namespace mscope {

namespace {

/// A sample may take this long before its picture is known to be a long one.
constexpr double most_sampling_ms = 3;
/// A GPU must spare the processor this share of its start, since it also needs its own copy of the
/// orbit and its own memory, and takes some time itself.
constexpr double least_saving_of_start = 0.11;
/// Or this share of the orbit's time, up to a whole start. An orbit that comes from the disk hides
/// no start, which is too much to risk for a smaller gain.
constexpr double least_saving_of_orbit = 0.08;
/// The native engine is given rows for this share of the wait, since a GPU that is kept waiting
/// costs more than a processor that is, and pixels that straggle can double the rows' time.
constexpr double filled_share_of_wait = 0.5;
/// Threads share cores, and wait for each band's last block. Sixteen iterate as fast as ten or
/// eleven would alone.
constexpr double loss_to_more_threads = 0.15;

// The nanoseconds of one thread with AVX-512.
constexpr double typical_deep_pixel_ns = 130;
constexpr double colouring_ns = 4;
constexpr double compressing_ns = 10;
/// The multiply-adds of doubles that it makes in a second.
constexpr double thread_fma_rate = 24e9;

/// With its skip tree. Little of that work is shared among threads.
double orbit_ms(const Goal& goal, int64_t steps) {
  const auto bits =
      static_cast<double>(std::max(reference_bits(goal.view, goal.size), goal.least_orbit_bits));
  // Transforms keep the longest numbers near the last figure.
  const double step_ns = 130 + std::min(bits * (0.05 + bits / 28000) / cpu::vector_speed(), 1e4);
  const Formula& formula = goal.view.formula;
  return static_cast<double>(steps) * step_ns / 1e6 *
         (formula.is_typed()       ? 90
          : formula.is_quadratic() ? 1
                                   : 7);
}

double samples_in_row(const Goal& goal) {
  const int side = goal.want_pixels ? goal.supersample : 1;
  return static_cast<double>(goal.size.width) * side * side;
}

}  // namespace

Handover::Handover(DeviceChooser choose, double driver_start_ms)
    : starter_(std::move(choose)),
      driver_start_ms_(driver_start_ms),
      threads_(processor_threads()) {}

double Handover::shared_ms(double nanoseconds) const {
  return nanoseconds / 1e6 / (threads_ * cpu::vector_speed());
}

double Handover::early_start_ms(const Goal& goal, int64_t limit) const {
  if (!choose_arithmetic({}, goal.precision, goal.view, goal.size).needs_reference())
    return INFINITY;
  const Formula& formula = goal.view.formula;
  const double guess = shared_ms(typical_deep_pixel_ns * (formula.is_quadratic() ? 1 : 10) *
                                 samples_in_row(goal) * goal.size.height);
  if (orbit_ms(goal, limit) + guess < driver_start_ms_) return INFINITY;
  // The limit only bounds the orbit's length, and most orbits end within moments. The smaller the
  // picture, the less likely it is to need a GPU afterwards, though the pixels of a long orbit can
  // cost several times the guess.
  return std::max(driver_start_ms_ - 4 * guess, driver_start_ms_ / 20);
}

std::jthread Handover::watch_orbit(const Goal& goal, int64_t limit) {
  const std::chrono::duration<double, std::milli> delay(early_start_ms(goal, limit));
  if (std::isinf(delay.count())) return {};
  return std::jthread([this, delay](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, finished, delay, [] { return false; });
    if (!finished.stop_requested()) starter_.start();
  });
}

std::optional<std::vector<double>> Handover::row_times(const Goal& goal, const Job& job,
                                                       const std::stop_token& stop) const {
  const double samples = samples_in_row(goal);
  const double most_ns =
      std::max(most_sampling_ms / shared_ms(static_cast<double>(cpu::weighed_pixels(goal.size))),
               2 * driver_start_ms_ / shared_ms(samples * goal.size.height));
  std::optional<std::vector<double>> rows = cpu::weigh_rows(job, goal.size, most_ns, stop);
  if (!rows) return std::nullopt;
  const double crowding = std::pow(threads_, loss_to_more_threads);
  for (double& row : *rows)
    row = shared_ms(samples * (crowding * row + (goal.want_pixels ? colouring_ns : 0)));
  return rows;
}

double Handover::iteration_ms(const Goal& goal, const Job& job, const std::stop_token& stop) const {
  const std::optional<std::vector<double>> rows = row_times(goal, job, stop);
  return rows ? std::accumulate(rows->begin(), rows->end(), 0.0) : INFINITY;
}

int Handover::first_row(const Goal& goal, const Job& job, const std::stop_token& stop) {
  const std::optional<std::vector<double>> rows = row_times(goal, job, stop);
  if (finished_.formula != goal.view.formula) finished_ = {goal.view.formula};
  current_ = finished_;
  if (!rows) {
    current_.wait_ms = 0;
    return 0;
  }
  const int height = goal.size.height;
  const double iteration = std::accumulate(rows->begin(), rows->end(), 0.0);
  // The processor compresses the rows whichever engine draws them.
  const double row_output = goal.want_pixels ? shared_ms(compressing_ns * goal.size.width) : 0;
  const double orbit = job.reference ? orbit_ms(goal, job.reference->steps) : 0;
  const double head_start = std::max(orbit - early_start_ms(goal, job.limit), 0.0);
  const double wait =
      std::max(finished_.wait_ms ? *finished_.wait_ms - orbit : driver_start_ms_ - head_start, 0.0);

  ++current_.pictures;
  current_.iteration_ms += iteration;
  const double picture = iteration + row_output * height;
  const double later = later_pictures_ * current_.iteration_ms / current_.pictures;
  const double share_after_wait = 1 - wait / (picture * (iteration + later) / iteration);
  const double least_saving = std::clamp(
      least_saving_of_orbit * orbit, least_saving_of_start * driver_start_ms_, driver_start_ms_);
  const bool repays = (iteration + later) * share_after_wait > least_saving;
  if (repays || finished_.wait_ms) current_.wait_ms = wait - picture;
  if (!repays) return height;

  starter_.start();
  // The wait after an orbit is the difference of two rough times, so rows could well outlast it.
  if (head_start > 0) return 0;
  int row = 0;
  for (double filled = 0; row < height; ++row) {
    filled += (*rows)[row] + row_output;
    if (filled > filled_share_of_wait * wait) break;
  }
  return row;
}

void Handover::finish_picture() { finished_ = current_; }

bool Handover::has_faster_gpu(const Goal& goal, const Reference* reference,
                              const std::stop_token& stop) {
  const DeviceFacts& gpu = starter_.choices(stop).front().device;
  if (gpu.type != DeviceType::gpu) return false;
  const double rate = thread_fma_rate * threads_ * cpu::vector_speed();
  const DeviceFacts native{.f32_rate = 2 * rate, .f64_rate = rate};
  const auto speed_of = [&](const DeviceFacts& device) {
    return step_rate(device,
                     choose_arithmetic(device, goal.precision, goal.view, goal.size, reference));
  };
  // A GPU runs a typed formula compiled, and the native engine interprets it.
  const double interpreting = goal.view.formula.is_typed() ? 4 : 1;
  return gpu.f32_rate == 0 || speed_of(gpu) > speed_of(native) / interpreting;
}

}  // namespace mscope

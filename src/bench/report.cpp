#include "bench/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace mscope {

namespace {

bool competes(const BenchRow& row) { return row.checked && !row.precision.starts_with("textbook"); }

/// The fastest row of a device on a scene, in one precision if that is given, or null.
const BenchRow* best_row(const BenchReport& report, const std::string& scene,
                         const std::string& device, std::string_view precision = {}) {
  const BenchRow* best = nullptr;
  for (const BenchRow& row : report.results) {
    if (!competes(row) || row.scene != scene || row.device != device) continue;
    if (!precision.empty() && row.precision != precision) continue;
    if (best == nullptr || row.nanoseconds_per_pixel() < best->nanoseconds_per_pixel()) best = &row;
  }
  return best;
}

std::string what_limits(const BenchReport& report, const BenchRow& row) {
  const auto percent = [&](double milliseconds) {
    return std::lround(100 * milliseconds / row.frame_ms);
  };
  const double rest_ms = row.frame_ms - row.kernel_ms - row.handover_ms;
  std::string sentence;
  if (row.handover_ms > std::max(row.kernel_ms, rest_ms)) {
    const bool copies = row.route == "copy" || row.route == "none";
    sentence = fmt::format("the {} takes {}% of this frame", copies ? "copy" : "hand-over",
                           percent(row.handover_ms));
    double gb_per_s = 0;
    for (const TransferRow& transfer : report.transfers) {
      if (transfer.device == row.device && transfer.direction == "device-to-host") {
        gb_per_s = std::max(gb_per_s, transfer.gb_per_s);
      }
    }
    if (copies && gb_per_s > 0) {
      sentence += fmt::format("; at {} GB/s, reading it back takes {} ms", figure(gb_per_s),
                              figure(4e-6 * static_cast<double>(row.size.area()) / gb_per_s));
    }
  } else if (rest_ms > row.kernel_ms) {
    sentence =
        fmt::format("launches and work on the host take {}% of this frame", percent(rest_ms));
  } else {
    sentence = fmt::format("the kernels take {}% of this frame", percent(row.kernel_ms));
    if (row.peak_share > 0)
      sentence += fmt::format(", at {:.0f}% of the fma peak", 100 * row.peak_share);
  }
  if (row.reference_ms > 2 * row.frame_ms) {
    sentence += fmt::format("; a new reference orbit takes as long as {:.0f} frames",
                            row.reference_ms / row.frame_ms);
  }
  return sentence;
}

std::string label(const BenchReport& report, const BenchRow& row) {
  if (row.device == "cpu") return "Processor (cpu)";
  const auto device = std::ranges::find(report.devices, row.device, &BenchDevice::id);
  const bool has_note = device != report.devices.end() && !device->note.empty();
  return fmt::format("{} ({}{})", row.device_title, row.device,
                     has_note ? ", " + device->note : "");
}

/// The winner's lead with the rival held to the winner's precision on each scene; 0 when the rival
/// has no such rows.
double lead_at_equal_precision(const BenchReport& report, const std::set<std::string>& scenes,
                               const std::string& winner, const std::string& rival) {
  double log_sum = 0;
  for (const std::string& scene : scenes) {
    const BenchRow& ours = *best_row(report, scene, winner);
    const BenchRow* theirs = best_row(report, scene, rival, ours.precision);
    if (theirs == nullptr) return 0;
    log_sum += std::log(theirs->nanoseconds_per_pixel() / ours.nanoseconds_per_pixel());
  }
  return std::exp(log_sum / static_cast<double>(scenes.size()));
}

/// Devices are compared by the geometric mean of their best rows, over the scenes of one kind.
std::string verdict_for(const BenchReport& report, bool deep) {
  std::set<std::string> scenes;
  std::set<std::string> devices;
  for (const BenchRow& row : report.results) {
    if (row.deep != deep || !competes(row)) continue;
    scenes.insert(row.scene);
    devices.insert(row.device);
  }
  std::multimap<double, const BenchRow*> by_time;
  for (const std::string& device : devices) {
    double log_sum = 0;
    for (const std::string& scene : scenes) {
      const BenchRow* row = best_row(report, scene, device);
      log_sum += row != nullptr ? std::log(row->nanoseconds_per_pixel()) : HUGE_VAL;
    }
    if (log_sum == HUGE_VAL) continue;
    by_time.emplace(std::exp(log_sum / static_cast<double>(scenes.size())),
                    best_row(report, *scenes.begin(), device));
  }
  if (by_time.empty()) return "";

  const auto [time, row] = *by_time.begin();
  std::string sentence =
      fmt::format("{} views: {} is ", deep ? "Deep" : "Shallow", label(report, *row));
  if (by_time.size() == 1) {
    sentence += "the only device measured";
  } else {
    const auto [next_time, next] = *std::next(by_time.begin());
    const double lead = next_time / time;
    const double equal = lead_at_equal_precision(report, scenes, row->device, next->device);
    sentence += fmt::format("fastest, {:.1f}x as fast as {} {}", equal > 0 ? equal : lead,
                            label(report, *next),
                            equal > 0 ? "at equal precision" : "with each in its best precision");
    if (equal > lead + 0.05) sentence += fmt::format(", and {:.1f}x with each in its best", lead);
  }
  sentence += fmt::format(". It draws {} in {} ms in {}", row->scene, figure(row->frame_ms),
                          row->precision);
  if (row->route != "none") sentence += " by " + row->route;
  if (row->reference_ms > 0)
    sentence += fmt::format(", or {} ms with the reference orbit", figure(row->with_reference_ms));
  return sentence + ".";
}

}  // namespace

std::string figure(double value) {
  if (value == 0) return "";
  return fmt::format("{:.{}f}", value, value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0);
}

void interpret(BenchReport& report) {
  for (BenchRow& row : report.results) {
    if (!row.checked) continue;
    if (const BenchRow* native = best_row(report, row.scene, "cpu")) {
      row.speedup = native->nanoseconds_per_pixel() / row.nanoseconds_per_pixel();
    }
    row.limited_by = what_limits(report, row);
  }
}

std::vector<std::string> verdict(const BenchReport& report) {
  std::vector<std::string> sentences{verdict_for(report, false), verdict_for(report, true)};
  std::erase(sentences, "");
  return sentences;
}

}  // namespace mscope

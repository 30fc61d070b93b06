#include "app/ui/devices/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/ui/widgets/number_text.h"
#include "io/places/formula_library.h"
#include "io/places/gallery.h"

namespace mscope {

namespace {

/// A smaller lead is within the noise of a few frames.
constexpr double least_real_lead = 0.1;

const NamedLocation* built_in_place(const View& view) {
  const auto place = std::ranges::find_if(
      gallery(), [&](const NamedLocation& named) { return same_place(named.location.view, view); });
  return place == gallery().end() ? nullptr : &*place;
}

}  // namespace

DeviceTime time_at_size(const BenchRow& row, Size size) {
  const double scale = static_cast<double>(size.area()) / static_cast<double>(row.size.area());
  const FrameParts& parts = row.parts;
  return {.id = row.device,
          .title = row.device_title,
          .milliseconds = parts.orbit_ms + (row.with_reference_ms - parts.orbit_ms) * scale,
          .spread = row.spread,
          .parts = {parts.orbit_ms, parts.iteration_ms * scale, parts.colouring_ms * scale,
                    parts.handover_ms * scale},
          .estimated = row.size != size,
          .doubles = row.precision == "f64",
          .perturbed = row.perturbed,
          .paired = row.paired,
          .route = row.route,
          .curve = row.curve};
}

std::vector<DeviceTime> times_for_scene(const BenchReport& report, const std::string& scene,
                                        Size size, std::span<const DeviceEntry> devices) {
  std::vector<DeviceTime> times;
  for (const BenchRow& row : report.results) {
    if (row.scene != scene || !row.checked || row.with_reference_ms <= 0 ||
        row.precision.starts_with("textbook"))
      continue;
    DeviceTime time = time_at_size(row, size);
    for (const DeviceEntry& device : devices) {
      if (device.facts.id == row.device) time.type = device.facts.type;
    }
    for (const BenchDevice& device : report.devices) {
      if (device.id == row.device) time.hardware = device;
    }
    const auto earlier = std::ranges::find(times, row.device, &DeviceTime::id);
    if (earlier == times.end()) {
      times.push_back(time);
    } else if (time.milliseconds < earlier->milliseconds) {
      *earlier = time;
    }
  }
  std::ranges::sort(times, {}, &DeviceTime::milliseconds);
  return times;
}

bool is_tie(double a_ms, double a_spread, double b_ms, double b_spread) {
  return std::abs(a_ms - b_ms) <=
         std::max({least_real_lead * std::min(a_ms, b_ms), a_spread * a_ms, b_spread * b_ms});
}

bool is_tie(const DeviceTime& a, const DeviceTime& b) {
  return is_tie(a.milliseconds, a.spread, b.milliseconds, b.spread);
}

std::string short_name(const View& view) {
  const NamedLocation* place = built_in_place(view);
  return place != nullptr ? place->name : "zoom " + zoom_text(view);
}

std::string view_title(const View& view) {
  if (const NamedLocation* place = built_in_place(view))
    return fmt::format("{}, zoom {}", place->title, zoom_text(view));
  const std::string julia =
      view.julia ? fmt::format("Julia set {} of ", complex_text(view.julia->re, view.julia->im, 4))
                 : "";
  return fmt::format("{}{} at {}, zoom {}", julia, formula_title(view.formula),
                     complex_text(view.re, view.im, 8), zoom_text(view));
}

}  // namespace mscope

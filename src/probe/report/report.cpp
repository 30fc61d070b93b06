#include "probe/report/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "device/match.h"
#include "engine/engine.h"
#include "probe/host/host.h"
#include "probe/prober.h"
#include "probe/report/advice.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

template <class Map>
typename Map::mapped_type value_or_empty(const Map& map, const std::string& key) {
  return map.contains(key) ? map.at(key) : typename Map::mapped_type{};
}

DeviceEntry native_entry(bool with_display) {
  DeviceEntry entry{.facts = native_device(), .usable = true, .reason = "needs no driver"};
  if (!with_display) return entry;
  entry.routes = {Route::copy};
  for (const Route route : all_routes) {
    if (route == Route::copy) continue;
    entry.refused_routes.push_back(
        {entry.facts.id, name_of(route),
         "its pictures are in ordinary memory, which only copy can show"});
  }
  return entry;
}

void sort_routes(DeviceEntry& entry, const DeviceDetails& details) {
  for (const Route route : all_routes) {
    if (const DriverFault* fault = route != Route::copy ? fault_of(entry.facts, true) : nullptr) {
      entry.refused_routes.push_back({entry.facts.id, name_of(route), fault->reason});
      continue;
    }
    const auto verdict = details.routes.find(name_of(route));
    const bool tried = verdict != details.routes.end();
    // An untried copy route is offered, since it needs no sharing and is tested when it is opened.
    if (tried ? verdict->second.passed() : route == Route::copy) {
      entry.routes.push_back(route);
    } else {
      entry.refused_routes.push_back(
          {entry.facts.id, name_of(route), tried ? verdict->second.message : "it was not tried"});
    }
  }
}

DeviceEntry entry_for(const PlacedDevice& device, const DeviceDetails& details, bool with_display) {
  DeviceEntry entry{.facts = device.listed.facts};
  if (!device.present) {
    entry.reason = "its driver was left out";
  } else if (const DriverFault* fault = fault_of(entry.facts, false)) {
    entry.reason = fault->reason;
  } else if (details.trial && !details.trial->verdict.passed()) {
    entry.reason = "it failed the compute test: " + details.trial->verdict.message;
  } else {
    if (with_display) sort_routes(entry, details);
    entry.usable = !with_display || !entry.routes.empty();
    if (!entry.usable) entry.reason = "no route works: " + entry.refused_routes.back().reason;
  }
  return entry;
}

void mark_display_devices(std::vector<DeviceEntry>& entries, const DisplayMatch& match) {
  for (DeviceEntry& entry : entries) {
    // When several cards match the display, only one that can share with it is taken to drive it.
    const bool shares = !entry.routes.empty() && entry.routes.front() != Route::copy;
    entry.drives_display =
        std::ranges::count(match.devices, entry.facts.id) > 0 && (!match.ambiguous || shares);
  }
}

/// In a phrase, how long the device took for the standard frame, if it was timed.
std::string speed_text(const DeviceEntry& entry, const std::vector<FrameRecord>& times) {
  for (const FrameRecord& time : times) {
    if (time.device == record_key(entry.facts) && time.nanoseconds_per_pixel > 0)
      return fmt::format("a test frame took {:.1f} ms a megapixel", time.nanoseconds_per_pixel);
  }
  return "";
}

std::string describe_usable(const DeviceEntry& entry, const std::vector<FrameRecord>& times,
                            const DisplayMatch& match) {
  std::vector<std::string> parts;
  if (!entry.same_as.empty()) {
    parts.push_back(fmt::format("the same {} as {}",
                                entry.facts.type == DeviceType::cpu ? "processor" : "device",
                                entry.same_as));
  }
  if (entry.drives_display) {
    parts.push_back(fmt::format("drives the display ({})", match.ambiguous
                                                               ? "it alone can share with it"
                                                               : describe(match.evidence)));
  }
  std::string last_reason;
  for (const Fallback& refusal : entry.refused_routes) {
    const bool passed_over =
        entry.routes.front() == Route::copy || refusal.route == name_of(Route::gl_sharing);
    if (!passed_over || refusal.reason == last_reason) continue;
    parts.push_back(fmt::format("no {}: {}", refusal.route, refusal.reason));
    last_reason = refusal.reason;
  }
  parts.push_back(speed_text(entry, times));
  if (!entry.facts.fp64_problem.empty())
    parts.push_back("it draws in floats, since its doubles failed: " + entry.facts.fp64_problem);
  if (!entry.facts.clock_problem.empty()) {
    parts.emplace_back("its event times are wrong, so the wall clock is used");
  }
  std::erase(parts, "");
  return parts.empty() ? "passed the compute test" : fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

MachineReport make_report(const Findings& findings, const DriverOrder& order,
                          const std::optional<DisplayFacts>& display,
                          const DisplayFindings* beside_gl) {
  MachineReport report{.display = display,
                       .problems = findings.listing.problems,
                       .frame_times = findings.frame_times};
  report.devices.push_back(native_entry(display.has_value()));
  report.details[report.devices.front().facts.id] = {};

  const std::vector<PlacedDevice> devices = place_devices(findings, order);
  for (const PlacedDevice& device : devices) {
    const std::string& id = device.listed.facts.id;
    DeviceDetails& details = report.details[id];
    details = {.driver_file = device.driver_file, .properties = device.listed.properties};
    if (findings.trials.contains(id)) details.trial = findings.trials.at(id);
    if (beside_gl != nullptr) details.routes = value_or_empty(beside_gl->routes, id);

    DeviceEntry entry = entry_for(device, details, display.has_value());
    const auto twin = std::ranges::find_if(report.devices, [&](const DeviceEntry& earlier) {
      return same_hardware(earlier.facts, entry.facts);
    });
    if (twin != report.devices.end()) entry.same_as = twin->facts.id;
    report.devices.push_back(std::move(entry));
  }

  DisplayMatch match;
  if (display && beside_gl != nullptr) {
    match = match_display(*display, facts_of(devices), beside_gl->answers);
    mark_display_devices(report.devices, match);
    report.problems.insert(report.problems.end(), beside_gl->problems.begin(),
                           beside_gl->problems.end());
  }
  for (DeviceEntry& entry : report.devices) {
    if (entry.reason.empty()) entry.reason = describe_usable(entry, report.frame_times, match);
    DeviceDetails& details = report.details.at(entry.facts.id);
    details.advice = advice_for_device(entry, details, display);
  }
  if (findings.listed_at != 0 && installed_drivers().empty() && devices.empty()) {
    report.problems.push_back({"OpenCL", Outcome::error,
                               "no OpenCL driver is installed (CL_PLATFORM_NOT_FOUND_KHR, -1001)",
                               advice_for_no_driver()});
  }
  return report;
}

}  // namespace mscope

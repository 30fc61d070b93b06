#include "probe/machine.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "probe/cache.h"
#include "probe/host/host.h"
#include "probe/prober.h"
#include "probe/report/report.h"
#include "probe/request.h"
#include "probe/wire.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

bool can_start_children = false;

Prober start_prober(Retest retest, const std::stop_token& stop) {
  // A probe runs this executable again, so it must be a program that handles the child's flag. Any
  // other, such as a test, would simply run again from the start.
  if (!can_start_children) throw std::logic_error("start_probe_support() was not called");
  return {retest, stop};
}

/// The display's facts, from this process's GL context if it has one, or else from a child process.
std::optional<DisplayFacts> find_display(GlApi api, const std::stop_token& stop,
                                         std::string& why_not) {
  if (std::optional<DisplayFacts> own = GlContext::display()) return own;
  const ProbeResult answer =
      run_probe({.task = ProbeTask::read_display, .with_gl = true, .api = api}, stop);
  if (answer.verdict.passed()) return answer.display;
  why_not = answer.verdict.message;
  return std::nullopt;
}

Problem probe_failure(const std::exception& error) {
  return {"probe", Outcome::error, fmt::format("drivers could not be tried: {}", error.what()),
          "Check that the cache folder or the temporary folder can be written, and try again."};
}

Ranking rank_report(const MachineReport& report, const DeviceRequest& requested) {
  std::vector<FrameRecord> records = frame_records();
  records.insert(records.end(), report.frame_times.begin(), report.frame_times.end());
  Ranking ranking = rank_devices(report.devices, requested, records);
  for (const auto& [use, reason] : earlier_faults()) {
    if (std::ranges::count(ranking.fallbacks, reason, &Fallback::reason) > 0) continue;
    ranking.fallbacks.push_back(
        {use.device_id, use.sharing ? name_of(Route::gl_sharing) : "auto", reason});
  }
  if (requested.names_a_device() && ranking.request_granted) return ranking;
  for (const Problem& problem : report.problems) {
    if (problem.outcome == Outcome::absent) continue;
    ranking.fallbacks.push_back({problem.driver, "auto", problem.message});
  }
  return ranking;
}

MachineReport report_on_everything(std::optional<GlApi> api, const std::stop_token& stop,
                                   Retest retest) {
  Prober prober = start_prober(retest, stop);
  const Findings& findings = prober.findings();
  std::vector<std::string> ids;
  for (const DeviceFacts& device : facts_of(place_devices(findings, {}))) ids.push_back(device.id);
  prober.test(ids);

  std::string why_not = "none was asked for";
  const std::optional<DisplayFacts> display =
      api ? find_display(*api, stop, why_not) : std::nullopt;
  const DisplayFindings* beside_gl = nullptr;
  if (display) {
    beside_gl = &prober.meet_display(*display, *api);
    prober.try_routes(*display, *api);
  }
  const DriverOrder& order = display ? beside_gl->order : findings.listing.order;
  prober.time_gpus(rank_report(make_report(findings, order, display, beside_gl), {}).choices, order,
                   display ? api : std::nullopt);
  MachineReport report = make_report(findings, load_only(order), display, beside_gl);
  report.no_display_reason = why_not;
  add_missing_gpus(report);
  return report;
}

MachineReport native_report() { return make_report({}, {}, GlContext::display(), nullptr); }

/// Drops the choices that a command would never fall back on: all but the first if a device was
/// named, and otherwise all after the native engine, which needs no driver and so cannot fail.
void keep_needed(Ranking& ranking, const DeviceRequest& requested) {
  const auto last = std::ranges::find_if(ranking.choices, [&](const Choice& choice) {
    return requested.names_a_device() || choice.device.is_native();
  });
  ranking.choices.erase(last + 1, ranking.choices.end());
}

std::vector<std::string> opencl_ids(const Ranking& ranking) {
  std::vector<std::string> ids;
  for (const Choice& choice : ranking.choices) {
    if (!choice.device.is_native()) ids.push_back(choice.device.id);
    for (const DeviceFacts& helper : choice.helpers) {
      if (!helper.is_native()) ids.push_back(helper.id);
    }
  }
  return ids;
}

/// The drivers to load for these devices. Each takes tens of milliseconds to load, so if one driver
/// serves them all, only that driver is loaded.
const DriverOrder& smallest_order(const Listing& listing, const MachineReport& report,
                                  const std::vector<std::string>& ids) {
  std::set<std::string> drivers;
  for (const std::string& id : ids) drivers.insert(report.details.at(id).driver_file);
  const bool one_serves = drivers.size() == 1 && listing.alone.contains(*drivers.begin());
  return one_serves ? listing.alone.at(*drivers.begin()) : listing.order;
}

void throw_unless_granted(const Ranking& ranking, const MachineReport& report,
                          const DeviceRequest& requested) {
  if (ranking.request_granted) return;
  std::string known;
  for (const DeviceEntry& entry : report.devices) {
    if (answers_to(entry.facts, requested.device)) {
      throw std::runtime_error(fmt::format("{} ({}) cannot be used: {}. Try `mandelscope doctor`.",
                                           entry.facts.id, entry.facts.name, entry.reason));
    }
    known += fmt::format("\n  {:8}{}", entry.facts.id, title_of(entry.facts));
  }
  for (const Problem& problem : report.problems) {
    if (problem.outcome == Outcome::absent) continue;
    known += fmt::format("\n  ({}: {})", problem.driver, problem.message);
  }
  throw InputError(
      fmt::format("no device is called \"{}\". This machine has:{}", requested.device, known));
}

/// The ids of the devices that draw the display, if there is one.
std::vector<std::string> display_devices(Prober& prober) {
  std::string why_not;
  const std::optional<DisplayFacts> display = find_display(GlApi::automatic, {}, why_not);
  if (!display) return {};
  const DisplayFindings& found = prober.meet_display(*display, GlApi::automatic);
  const DisplayMatch match =
      match_display(*display, facts_of(place_devices(prober.findings(), {})), found.answers);
  return match.ambiguous ? std::vector<std::string>() : match.devices;
}

Ranking choose_among_drivers(const DeviceRequest& requested, const std::stop_token& stop) {
  Prober prober = start_prober(Retest::nothing, stop);
  const Listing& listing = prober.findings().listing;
  const std::vector<std::string> spared =
      requested.keep_display_free ? display_devices(prober) : std::vector<std::string>();
  for (const DeviceFacts& device : facts_of(place_devices(prober.findings(), {}))) {
    if (requested.names_a_device() && answers_to(device, requested.device))
      prober.forget_error(device.id);
  }

  MachineReport report;
  const auto rank_for = [&](const DriverOrder& order) {
    report = make_report(prober.findings(), order, std::nullopt, nullptr);
    for (DeviceEntry& entry : report.devices) {
      entry.drives_display = std::ranges::count(spared, entry.facts.id) > 0;
    }
    Ranking ranking = rank_report(report, requested);
    throw_unless_granted(ranking, report, requested);
    keep_needed(ranking, requested);
    return ranking;
  };
  // Only the devices that would be used are tested. A failure may move an untested device up the
  // ranking, so this repeats until all the chosen devices have been tested.
  Ranking ranking = rank_for(listing.order);
  while (prober.test(opencl_ids(ranking))) ranking = rank_for(listing.order);
  prober.time_gpus(ranking.choices, listing.order, std::nullopt);

  const std::vector<std::string> ids = opencl_ids(ranking);
  if (!ids.empty()) {
    ranking.choices = rank_for(load_only(smallest_order(listing, report, ids))).choices;
  }
  return ranking;
}

}  // namespace

void serve_probe_if_asked(const std::vector<std::string>& arguments) {
  ProbeRequest probe;
  if (arguments.size() == 2 && arguments[0] == child_flag && decode(arguments[1], probe)) {
    serve_probe(probe);
  }
}

void start_probe_support() {
  take_over_loader();
  can_start_children = true;
}

Machine::Machine(MachineReport report)
    : report_(std::make_shared<const MachineReport>(std::move(report))) {}

Machine Machine::native_only() { return Machine(native_report()); }

Machine Machine::probe(std::optional<GlApi> display, const std::stop_token& stop, Retest retest) {
  try {
    return Machine(report_on_everything(display, stop, retest));
  } catch (const Cancelled&) {
    return native_only();
  } catch (const std::runtime_error& error) {
    MachineReport report = native_report();
    report.problems.push_back(probe_failure(error));
    return Machine(std::move(report));
  }
}

bool Machine::has_usable_gpu() const {
  return std::ranges::any_of(devices(), [](const DeviceEntry& entry) {
    return entry.usable && entry.facts.type == DeviceType::gpu;
  });
}

bool Machine::has_spare_gpu() const {
  const auto has_gpu = [&](bool drives_display) {
    return std::ranges::any_of(devices(), [&](const DeviceEntry& entry) {
      return entry.usable && entry.facts.type == DeviceType::gpu &&
             entry.drives_display == drives_display;
    });
  };
  return has_gpu(true) && has_gpu(false);
}

Ranking Machine::rank(const DeviceRequest& requested) const {
  return rank_report(*report_, requested);
}

std::string Machine::summary() const { return summary_text(*report_); }

std::string Machine::diagnosis() const { return diagnosis_text(*report_, rank({})); }

std::string Machine::to_json(bool details) const { return report_json(*report_, details); }

Ranking choose_without_display(const DeviceRequest& requested, const std::stop_token& stop) {
  if (requested.route.value_or(Route::copy) != Route::copy) {
    throw InputError(fmt::format("--route {} leads to a window, and this command opens none",
                                 name_of(*requested.route)));
  }
  MachineReport native = make_report({}, {}, std::nullopt, nullptr);
  if (requested.device == "cpu") return rank_devices(native.devices, requested);
  if (requested.names_a_device() && !earlier_faults().empty()) {
    const auto& [use, reason] = earlier_faults().front();
    throw std::runtime_error(fmt::format("{} ({}): {}", use.device_id, use.device_name, reason));
  }
  try {
    return choose_among_drivers(requested, stop);
  } catch (const std::system_error& error) {
    if (requested.names_a_device()) throw;
    native.problems.push_back(probe_failure(error));
    return rank_report(native, requested);
  }
}

void record_frame_time(const DeviceFacts& device, Route route, const std::string& scene,
                       double nanoseconds_per_pixel, double spread) {
  add_frame_record({record_key(device), route, scene, nanoseconds_per_pixel, spread});
}

}  // namespace mscope

#include "probe/prober.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "device/match.h"
#include "probe/cache.h"
#include "probe/host/host.h"
#include "probe/listing.h"
#include "probe/request.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

/// A driver may list no devices, or fail, only temporarily: after a suspend, or when another job
/// fills the GPU. Such findings are checked again after this long.
constexpr int64_t doubt_after_seconds = int64_t{6} * 60 * 60;

bool is_doubtful(const Findings& findings) {
  if (std::abs(std::time(nullptr) - findings.listed_at) < doubt_after_seconds) return false;
  const auto may_pass = [](Outcome outcome) {
    return outcome != Outcome::passed && outcome != Outcome::hang;
  };
  return std::ranges::any_of(findings.listing.problems, may_pass, &Problem::outcome) ||
         std::ranges::any_of(findings.trials, [&](const auto& trial) {
           return may_pass(trial.second.verdict.outcome);
         });
}

std::vector<Problem> hangs_among(std::vector<Problem> problems) {
  std::erase_if(problems, [](const Problem& problem) { return problem.outcome != Outcome::hang; });
  return problems;
}

/// Lists the drivers, less those that are known to hang.
Listing list_except_hung(std::vector<std::string> drivers, const std::vector<Problem>& known,
                         std::optional<GlApi> gl, const std::stop_token& stop) {
  const std::vector<Problem> hangs = hangs_among(known);
  for (const Problem& hang : hangs) std::erase(drivers, hang.driver);
  Listing listing = list_drivers(drivers, gl, stop);
  listing.problems.insert(listing.problems.begin(), hangs.begin(), hangs.end());
  return listing;
}

std::string key_of(const DisplayFacts& display) {
  return fmt::format("{}|{}|{}|{}|{}", display.binding, display.vendor, display.renderer,
                     display.version, display.uuid);
}

/// Why a route is not worth trying, or nothing when it is.
std::string reason_to_skip(Route route, const ListedDevice& device, const DisplayFacts& display,
                           const DisplayMatch& match) {
  if (route == Route::copy) return "";
  if (std::ranges::count(match.devices, device.facts.id) == 0) {
    return fmt::format("the display is drawn by {}, not by this device", display.renderer);
  }
  if (route == Route::gl_sharing) {
    // NVIDIA's driver 580 shares without listing the extension, so strong evidence is enough.
    const bool worth_trying = device.lists_gl_sharing || match.evidence >= Evidence::driver_answer;
    return worth_trying ? "" : "the driver does not offer cl_khr_gl_sharing";
  }
  if (!display.uuid.empty() && display.uuid == device.facts.uuid) return "";
  return device.lists_external_memory ? "the device's UUID is not the display's"
                                      : "the driver does not offer cl_khr_external_memory";
}

/// A failed build's message has the build log after its first line, which is too long for a reason.
void move_log(std::string& message, std::string& log) {
  const size_t end = message.find('\n');
  if (end == std::string::npos) return;
  log += message.substr(end + 1);
  message.erase(message.find_last_not_of(":\n", end) + 1);
}

/// Gives an address to each GPU whose driver tells none, where only one fits: that of the card
/// that another driver lists by the same name, or else of the system's only GPU of that maker. Two
/// drivers' listings of one card can then be recognised.
void add_missing_addresses(Listing& listing) {
  std::vector<DeviceFacts*> listed;
  for (ListedPlatform& platform : listing.platforms) {
    for (ListedDevice& device : platform.devices) listed.push_back(&device.facts);
  }
  for (DeviceFacts* device : listed) {
    if (device->type != DeviceType::gpu || !device->pci_address.empty()) continue;
    std::set<std::string> fitting;
    for (const DeviceFacts* other : listed) {
      if (!other->pci_address.empty() && other->driver != device->driver &&
          without_chip(other->name) == without_chip(device->name)) {
        fitting.insert(other->pci_address);
      }
    }
    for (const SystemGpu& gpu : fitting.empty() ? system_gpus() : std::vector<SystemGpu>()) {
      if (gpu.maker == maker_of(*device)) fitting.insert(gpu.pci_address);
    }
    if (fitting.size() == 1) device->pci_address = *fitting.begin();
  }
}

}  // namespace

std::vector<PlacedDevice> place_devices(const Findings& findings, const DriverOrder& order) {
  std::vector<PlacedDevice> placed;
  for (size_t index = 0; index < findings.listing.platforms.size(); ++index) {
    const ListedPlatform& platform = findings.listing.platforms[index];
    const int position = position_in(order, findings.listing, index);
    for (ListedDevice device : platform.devices) {
      DeviceFacts& facts = device.facts;
      if (position >= 0) facts.platform_index = position;
      if (const auto trial = findings.trials.find(facts.id); trial != findings.trials.end()) {
        facts.f32_rate = trial->second.f32_rate;
        facts.f64_rate = trial->second.f64_rate;
        facts.fp64_problem = trial->second.fp64_problem;
        facts.fp64 &= facts.fp64_problem.empty();
        facts.truncates_loops = trial->second.truncates_loops;
        facts.clock_problem = trial->second.clock_problem;
      }
      placed.push_back({std::move(device), platform.driver, position >= 0});
    }
  }
  return placed;
}

std::vector<DeviceFacts> facts_of(const std::vector<PlacedDevice>& devices) {
  std::vector<DeviceFacts> facts;
  facts.reserve(devices.size());
  for (const PlacedDevice& device : devices) facts.push_back(device.listed.facts);
  return facts;
}

Prober::Prober(Retest retest, std::stop_token stop) : stop_(std::move(stop)) {
  // A driver that passed according to the cache has now failed, as can happen after a suspend. So
  // test again.
  if (!earlier_faults().empty()) retest = std::max(retest, Retest::all_but_hangs);
  if (retest != Retest::everything) findings_ = load_findings();
  if (findings_.listed_at == 0 || retest != Retest::nothing || is_doubtful(findings_))
    relist(retest);
}

void Prober::relist(Retest retest) {
  std::vector<std::string> drivers;
  for (const Driver& driver : installed_drivers()) drivers.push_back(driver.name);
  Listing listing = list_except_hung(drivers, findings_.listing.problems, std::nullopt, stop_);
  if (listing.order.signatures != findings_.listing.order.signatures) findings_ = {};
  findings_.listing = std::move(listing);
  add_missing_addresses(findings_.listing);
  findings_.listed_at = std::time(nullptr);

  const auto is_dropped = [&](const Verdict& verdict) {
    return verdict.outcome != Outcome::hang && (retest != Retest::nothing || !verdict.passed());
  };
  std::erase_if(findings_.trials, [&](const auto& one) { return is_dropped(one.second.verdict); });
  if (retest != Retest::nothing) findings_.frame_times.clear();
  for (auto& [key, display] : findings_.displays) {
    display.order = {};
    display.answers.clear();
    for (auto& [id, routes] : display.routes) {
      std::erase_if(routes, [&](const auto& route) { return is_dropped(route.second); });
    }
  }
  save_findings(findings_);
}

bool Prober::test(const std::vector<std::string>& ids) {
  const DriverOrder& order = findings_.listing.order;
  std::vector<ProbeRequest> probes;
  for (const DeviceFacts& device : facts_of(place_devices(findings_, order))) {
    if (std::ranges::count(ids, device.id) == 0 || findings_.trials.contains(device.id)) continue;
    if (fault_of(device, false) != nullptr) continue;
    probes.push_back({.task = ProbeTask::compute_test, .drivers = order.drivers, .device = device});
  }
  if (probes.empty()) return false;
  std::vector<ProbeResult> answers = run_probes(probes, stop_);
  for (size_t i = 0; i < probes.size(); ++i) {
    DeviceFacts& device = probes[i].device;
    // A driver that crashes or hangs on doubles may still be sound in floats.
    if (answers[i].died_on_doubles) {
      device.fp64 = false;
      device.fp64_problem = answers[i].verdict.message;
      answers[i] = run_probe(probes[i], stop_);
    }
    Trial& trial = findings_.trials[device.id] = answers[i].trial;
    trial.verdict = answers[i].verdict;
    move_log(trial.verdict.message, trial.build_log);
    move_log(trial.fp64_problem, trial.build_log);
  }
  save_findings(findings_);
  return true;
}

void Prober::forget_error(const std::string& id) {
  const auto trial = findings_.trials.find(id);
  if (trial != findings_.trials.end() && trial->second.verdict.outcome == Outcome::error) {
    findings_.trials.erase(trial);
  }
}

const DisplayFindings& Prober::meet_display(const DisplayFacts& display, GlApi api) {
  DisplayFindings& found = findings_.displays[key_of(display)];
  if (!found.order.signatures.empty() || findings_.listing.platforms.empty()) return found;
  const Listing listing =
      list_except_hung(findings_.listing.order.drivers, found.problems, api, stop_);
  found.order = listing.order;
  found.problems = listing.problems;
  ask_drivers(display, api, found);
  save_findings(findings_);
  return found;
}

void Prober::ask_drivers(const DisplayFacts& display, GlApi api, DisplayFindings& found) {
  const std::vector<PlacedDevice> devices = place_devices(findings_, found.order);
  if (match_display(display, facts_of(devices)).evidence == Evidence::identity) return;

  std::vector<ProbeRequest> probes;
  for (const PlacedDevice& device : devices) {
    const DeviceFacts& facts = device.listed.facts;
    const bool asked =
        !probes.empty() && probes.back().device.platform_index == facts.platform_index;
    const bool cannot_share = found.routes[facts.id].contains(name_of(Route::gl_sharing)) &&
                              !found.routes[facts.id][name_of(Route::gl_sharing)].passed();
    if (asked || cannot_share || !device.present || !device.listed.lists_gl_sharing ||
        is_foreign(display, facts))
      continue;
    probes.push_back({ProbeTask::ask_for_display, found.order.drivers, true, api, facts});
  }
  const std::vector<ProbeResult> answers = run_probes(probes, stop_);
  for (size_t i = 0; i < probes.size(); ++i) {
    const Verdict& verdict = answers[i].verdict;
    for (const PlacedDevice& device : devices) {
      const DeviceFacts& facts = device.listed.facts;
      if (!device.present || facts.platform_index != probes[i].device.platform_index) continue;
      if (facts.device_index == answers[i].device_index) found.answers.insert(facts.id);
      if (verdict.outcome == Outcome::hang)
        found.routes[facts.id][name_of(Route::gl_sharing)] = verdict;
    }
  }
}

void Prober::try_routes(const DisplayFacts& display, GlApi api) {
  DisplayFindings& found = findings_.displays[key_of(display)];
  const std::vector<PlacedDevice> devices = place_devices(findings_, found.order);
  const DisplayMatch match = match_display(display, facts_of(devices), found.answers);

  std::vector<ProbeRequest> probes;
  for (const PlacedDevice& device : devices) {
    const DeviceFacts& facts = device.listed.facts;
    if (!device.present || fault_of(facts, false) != nullptr) continue;
    if (!findings_.trials.at(facts.id).verdict.passed()) continue;
    std::map<std::string, Verdict>& verdicts = found.routes[facts.id];
    const bool has_hung = std::ranges::any_of(
        verdicts, [](const auto& route) { return route.second.outcome == Outcome::hang; });
    for (const Route route : all_routes) {
      if (verdicts.contains(name_of(route))) continue;
      if (route != Route::copy && fault_of(facts, true) != nullptr) continue;
      const std::string reason = reason_to_skip(route, device.listed, display, match);
      if (reason.empty()) {
        probes.push_back({ProbeTask::try_route, found.order.drivers, true, api, facts, route,
                          has_hung ? short_step_limit_ms : step_limit_ms});
      } else {
        verdicts[name_of(route)] = {Outcome::absent, reason};
      }
    }
  }
  if (probes.empty()) return;
  const std::vector<ProbeResult> answers = run_probes(probes, stop_);
  for (size_t i = 0; i < probes.size(); ++i) {
    if (answers[i].gl_failed)
      throw std::runtime_error("OpenGL failed: " + answers[i].verdict.message);
    found.routes[probes[i].device.id][name_of(probes[i].route)] = answers[i].verdict;
  }
  save_findings(findings_);
}

void Prober::time_gpus(const std::vector<Choice>& choices, const DriverOrder& order,
                       std::optional<GlApi> gl) {
  std::vector<Choice> rivals;
  for (const Choice& choice : choices) {
    // A driver that is registered twice would differ from itself only by noise.
    const auto is_it = [&](const Choice& rival) {
      return rival.device.driver == choice.device.driver &&
             rival.device.driver_version == choice.device.driver_version &&
             same_hardware(rival.device, choice.device);
    };
    if (choice.device.type == DeviceType::gpu && std::ranges::none_of(rivals, is_it))
      rivals.push_back(choice);
  }
  if (rivals.size() < 2) return;
  // They take turns, since they may share a card, a bus or a power budget.
  for (const Choice& rival : rivals) {
    FrameRecord record{record_key(rival.device), rival.route, "standard frame"};
    const auto is_it = [&](const FrameRecord& known) {
      return known.device == record.device && (known.route == record.route || !gl);
    };
    if (std::ranges::any_of(findings_.frame_times, is_it)) continue;
    record.nanoseconds_per_pixel =
        run_probe({ProbeTask::time_frame, order.drivers, gl.has_value(),
                   gl.value_or(GlApi::automatic), rival.device, rival.route},
                  stop_)
            .nanoseconds_per_pixel;
    findings_.frame_times.push_back(record);
    save_findings(findings_);
  }
}

}  // namespace mscope

#include "device/ranking.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>

#include "device/match.h"

namespace mscope {

namespace {

/// How many times faster a device or route must be to move ahead. A smaller lead is within the
/// noise of a few frames, and would make `auto` change its choice from run to run.
constexpr double clear_lead = 1.1;

struct Candidate {
  const DeviceEntry* entry;
  std::vector<Route> routes;  ///< Never empty.
  std::string reason;
  std::string route_reason;  ///< Why measurements put the first route first, if they did.
};

using Candidates = std::vector<Candidate>;

/// As std::stable_partition, which in libstdc++ 12 makes a call that Clang reports as deprecated.
/// Returns the items that were not moved.
template <class Item, class Test>
std::span<Item> move_to_front(std::vector<Item>& items, Test test) {
  auto rest = items.begin();
  for (auto item = items.begin(); item != items.end(); ++item) {
    if (test(*item)) rest = std::rotate(rest, item, item + 1);
  }
  return {rest, items.end()};
}

bool has_route(const DeviceEntry& entry, Route route) {
  if (entry.routes.empty()) return route == Route::copy;
  return std::ranges::count(entry.routes, route) > 0;
}

std::vector<Route> routes_to_try(const DeviceEntry& entry, const DeviceRequest& requested) {
  if (entry.routes.empty()) return {Route::copy};
  std::vector<Route> routes = entry.routes;
  // Where both work, external memory hands a frame over in about a twentieth of the time.
  move_to_front(routes, [](Route route) { return route == Route::external_memory; });
  move_to_front(routes, [&](Route route) { return route == requested.route; });
  return routes;
}

/// Where a device stands before anything is timed, from the best to the worst.
enum class Tier { gpu, native, opencl_cpu, other };

Tier tier_of(const DeviceFacts& device) {
  if (device.type == DeviceType::gpu) return Tier::gpu;
  if (device.is_native()) return Tier::native;
  return device.type == DeviceType::cpu ? Tier::opencl_cpu : Tier::other;
}

const char* reason_for(Tier tier) {
  switch (tier) {
    case Tier::gpu:
      return "it is the fastest GPU (graphics card) available";
    case Tier::native:
      return "no GPU (graphics card) can be used";
    case Tier::opencl_cpu:
      return "it is another way to use the processor";
    case Tier::other:
      break;
  }
  return "it is neither a GPU nor a CPU, and may be an emulator";
}

/// The best record of each scene.
std::map<std::string, FrameRecord> times_of(const Candidate& candidate,
                                            std::span<const FrameRecord> records) {
  const std::string key = record_key(candidate.entry->facts);
  std::map<std::string, FrameRecord> times;
  for (const FrameRecord& record : records) {
    // With no display no route is used, so the fastest time by any route is the best estimate.
    const bool route_fits =
        candidate.entry->routes.empty() || record.route == candidate.routes.front();
    if (record.device != key || !route_fits || !(record.nanoseconds_per_pixel > 0)) continue;
    FrameRecord& best = times.try_emplace(record.scene, record).first->second;
    if (record.nanoseconds_per_pixel < best.nanoseconds_per_pixel) best = record;
  }
  return times;
}

/// How many times faster `a` was, in the geometric mean over the scenes that both drew; 1 for none.
double measured_lead(const Candidate& a, const Candidate& b, std::span<const FrameRecord> records) {
  const std::map<std::string, FrameRecord> theirs = times_of(b, records);
  double sum = 0;
  int scenes = 0;
  for (const auto& [scene, own] : times_of(a, records)) {
    if (!theirs.contains(scene)) continue;
    const FrameRecord& other = theirs.at(scene);
    const double ratio = other.nanoseconds_per_pixel / own.nanoseconds_per_pixel;
    if (std::abs(ratio - 1) > std::max(own.spread, other.spread * ratio)) sum += std::log(ratio);
    ++scenes;
  }
  return scenes > 0 ? std::exp(sum / scenes) : 1;
}

void promote_route_by_measurement(Candidate& candidate, std::span<const FrameRecord> records) {
  std::vector<Route>& routes = candidate.routes;
  for (auto rival = routes.begin() + 1; rival != routes.end(); ++rival) {
    const double lead = measured_lead({candidate.entry, {*rival}}, candidate, records);
    if (lead < clear_lead) continue;
    candidate.route_reason = fmt::format("; {} was {:.1f} times as fast as {}", name_of(*rival),
                                         lead, name_of(routes.front()));
    std::rotate(routes.begin(), rival, rival + 1);
  }
}

/// Leads are not transitive when devices drew different scenes, so this cannot be a sort.
void promote_by_measurement(Candidates& candidates, std::span<const FrameRecord> records) {
  for (auto place = candidates.begin(); place != candidates.end(); ++place) {
    auto best = place;
    for (auto rival = place + 1; rival != candidates.end(); ++rival) {
      const double lead = measured_lead(*rival, *best, records);
      if (lead < clear_lead) continue;
      rival->reason = fmt::format("it was {:.1f} times as fast as {} when measured", lead,
                                  title_of(best->entry->facts));
      best = rival;
    }
    std::rotate(place, best, best + 1);
  }
}

bool is_display_gpu(const Candidate& candidate) {
  return candidate.entry->drives_display && candidate.entry->facts.type == DeviceType::gpu;
}

Candidates order_candidates(std::span<const DeviceEntry> devices, const DeviceRequest& requested,
                            std::span<const FrameRecord> records) {
  Candidates candidates;
  for (const DeviceEntry& entry : devices) {
    if (!entry.usable) continue;
    Candidate& candidate =
        candidates.emplace_back(Candidate{&entry, routes_to_try(entry, requested)});
    if (candidate.routes.front() != requested.route)
      promote_route_by_measurement(candidate, records);
    candidate.reason = reason_for(tier_of(entry.facts));
  }
  // Between GPUs that are equally fast, the one that needs no copy spares the processor.
  std::ranges::sort(candidates, {}, [](const Candidate& candidate) {
    return std::tuple(tier_of(candidate.entry->facts), candidate.routes.front() == Route::copy,
                      candidate.entry);
  });
  promote_by_measurement(candidates, records);

  if (requested.route) {
    move_to_front(candidates,
                  [&](const Candidate& one) { return has_route(*one.entry, *requested.route); });
  }
  if (requested.keep_display_free) {
    for (Candidate& spared : move_to_front(candidates, std::not_fn(is_display_gpu))) {
      spared.reason = "it is kept free for the display";
    }
  }
  return candidates;
}

/// Moves the named device to the front, or says why it cannot be had.
void grant_device(std::span<const DeviceEntry> devices, const DeviceRequest& requested,
                  Candidates& candidates, Ranking& ranking) {
  const auto named = std::ranges::find_if(candidates, [&](const Candidate& one) {
    return answers_to(one.entry->facts, requested.device);
  });
  if (named != candidates.end()) {
    named->reason = "you chose it";
    std::rotate(candidates.begin(), named, named + 1);
    return;
  }
  ranking.request_granted = false;
  const auto broken = std::ranges::find_if(
      devices, [&](const DeviceEntry& entry) { return answers_to(entry.facts, requested.device); });
  const char* route = requested.route ? name_of(*requested.route) : "auto";
  if (broken != devices.end()) {
    ranking.fallbacks.push_back({broken->facts.id, route, broken->reason});
  } else {
    ranking.fallbacks.push_back(
        {requested.device, route, fmt::format("no device is called \"{}\"", requested.device)});
  }
}

void explain_route(const Candidate& leader, const DeviceRequest& requested, Ranking& ranking) {
  const DeviceEntry& entry = *leader.entry;
  const Route taken = leader.routes.front();
  if (requested.route == taken) return;
  if (requested.route) ranking.request_granted = false;
  if (requested.route && entry.routes.empty()) {
    ranking.fallbacks.push_back({entry.facts.id, name_of(*requested.route), "there is no display"});
  }
  for (const Route route : all_routes) {
    // For any device but the display's GPU, copying is the normal route, and no fallback.
    const bool passed_over = route < taken && is_display_gpu(leader);
    if (!passed_over && route != requested.route) continue;
    const auto refusal = std::ranges::find(entry.refused_routes, name_of(route), &Fallback::route);
    if (refusal != entry.refused_routes.end()) ranking.fallbacks.push_back(*refusal);
  }
}

/// The candidates after `leader`, each piece of hardware once.
std::vector<DeviceFacts> helpers_for(const Candidates& candidates, size_t leader,
                                     const DeviceRequest& requested) {
  std::vector<DeviceFacts> team{candidates[leader].entry->facts};
  for (const Candidate& candidate : std::span(candidates).subspan(leader + 1)) {
    const DeviceFacts& device = candidate.entry->facts;
    const auto is_it = [&](const DeviceFacts& member) { return same_hardware(member, device); };
    if (requested.keep_display_free && is_display_gpu(candidate)) continue;
    // Intel's FPGA emulator is the usual one of these, and would only take the CPU's time.
    if (device.type == DeviceType::other) continue;
    if (std::ranges::none_of(team, is_it)) team.push_back(device);
  }
  return {team.begin() + 1, team.end()};
}

}  // namespace

std::string record_key(const DeviceFacts& device) {
  return fmt::format("{} {} {}", device.id, device.name, device.driver_version);
}

bool answers_to(const DeviceFacts& device, const std::string& name) {
  // Many OpenCL devices have "CPU" in their names, but "cpu" is the native engine's id.
  const bool is_id = name.size() == 3 ? contains_ignoring_case(name, "cpu")
                                      : contains_ignoring_case(name.substr(0, 3), "cl:");
  if (is_id) return device.id.size() == name.size() && contains_ignoring_case(device.id, name);
  return !name.empty() && (contains_ignoring_case(device.name, name) ||
                           contains_ignoring_case(title_of(device), name) ||
                           contains_ignoring_case(device.driver, name) ||
                           // Its platform spells the name out, but this is what everybody calls it.
                           (device.is_pocl() && contains_ignoring_case(name, "pocl")));
}

Ranking rank_devices(std::span<const DeviceEntry> devices, const DeviceRequest& requested,
                     std::span<const FrameRecord> records) {
  Ranking ranking;
  Candidates candidates = order_candidates(devices, requested, records);
  if (requested.names_a_device()) {
    grant_device(devices, requested, candidates, ranking);
  } else {
    for (const DeviceEntry& entry : devices) {
      const auto works_for_it = [&](const DeviceEntry& other) {
        return other.usable && same_hardware(other.facts, entry.facts);
      };
      if (entry.facts.type != DeviceType::gpu || std::ranges::any_of(devices, works_for_it))
        continue;
      ranking.fallbacks.push_back({entry.facts.id, "auto", entry.reason});
    }
  }
  if (!candidates.empty()) explain_route(candidates.front(), requested, ranking);

  for (size_t i = 0; i < candidates.size(); ++i) {
    for (const Route route : candidates[i].routes) {
      Choice choice{
          .device = candidates[i].entry->facts, .route = route, .reason = candidates[i].reason};
      if (route == candidates[i].routes.front()) choice.reason += candidates[i].route_reason;
      if (requested.device == "all") choice.helpers = helpers_for(candidates, i, requested);
      ranking.choices.push_back(std::move(choice));
    }
  }
  return ranking;
}

}  // namespace mscope

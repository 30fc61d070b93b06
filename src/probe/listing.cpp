#include "probe/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "probe/host/host.h"
#include "probe/report/advice.h"
#include "probe/request.h"

namespace mscope {

namespace {

using Names = std::vector<std::string>;

DriverOrder order_of(const Names& drivers, const std::vector<ListedPlatform>& platforms) {
  DriverOrder order{.drivers = drivers};
  for (const ListedPlatform& platform : platforms) order.signatures.push_back(platform.signature());
  return order;
}

/// The number of GPUs, then of all devices, so that the better answer compares greater.
std::pair<int, int> device_counts(const ProbeResult& answer) {
  if (!answer.verdict.passed()) return {-1, -1};
  std::pair<int, int> count;
  for (const ListedPlatform& platform : answer.platforms) {
    for (const ListedDevice& device : platform.devices) {
      count.first += device.facts.type == DeviceType::gpu ? 1 : 0;
      ++count.second;
    }
  }
  return count;
}

Names without(Names names, const std::string& name) {
  std::erase(names, name);
  return names;
}

class DriverSearch {
 public:
  DriverSearch(Names drivers, std::optional<GlApi> gl, std::stop_token stop)
      : drivers_(std::move(drivers)), gl_(gl), stop_(std::move(stop)) {}

  Listing run() {
    // Each driver is listed alone at the same time as all together, so that a hang is waited for
    // only once. With GL they have all passed alone before, and one child is likely to be enough.
    std::vector<Names> sets{drivers_};
    if (!gl_ && drivers_.size() > 1) {
      for (const std::string& driver : drivers_) sets.push_back({driver});
    }
    const std::vector<ProbeResult> answers = list(sets);
    ProbeResult together = answers.front();
    for (size_t i = 0; i < sets.size(); ++i) {
      if (sets[i].size() == 1) alone_[sets[i].front()] = answers[i];
    }
    if (!together.verdict.passed()) together = recover(together);

    listing_.order = order_of(drivers_, together.platforms);
    listing_.platforms = together.platforms;
    if (!gl_) assign_platforms_to_drivers();
    return listing_;
  }

 private:
  std::vector<ProbeResult> list(const std::vector<Names>& sets) {
    std::vector<ProbeRequest> probes;
    probes.reserve(sets.size());
    for (const Names& set : sets) {
      probes.push_back({.task = ProbeTask::list,
                        .drivers = set,
                        .with_gl = gl_.has_value(),
                        .api = gl_.value_or(GlApi::automatic),
                        .step_ms = step_ms_});
    }
    std::vector<ProbeResult> answers = run_probes(probes, stop_);
    for (const ProbeResult& answer : answers) {
      if (answer.gl_failed) throw std::runtime_error("OpenGL failed: " + answer.verdict.message);
      if (answer.verdict.outcome == Outcome::hang) step_ms_ = short_step_limit_ms;
    }
    return answers;
  }

  void leave_out(const std::string& driver, const Verdict& verdict, const std::string& setting) {
    listing_.problems.push_back(
        {.driver = driver,
         .outcome = verdict.outcome,
         .message = fmt::format("left out, since {}{}{}", gl_ ? "once OpenGL was loaded " : "",
                                verdict.message, setting),
         .advice = advice_for_left_out(driver, verdict.outcome)});
    drivers_ = without(drivers_, driver);
  }

  /// Drops drivers until the rest can be listed together.
  ProbeResult recover(ProbeResult together) {
    if (alone_.empty()) {
      std::vector<Names> sets;
      for (const std::string& driver : drivers_) sets.push_back({driver});
      const std::vector<ProbeResult> answers = list(sets);
      for (size_t i = 0; i < sets.size(); ++i) alone_[drivers_[i]] = answers[i];
    }
    const size_t before = drivers_.size();
    for (const auto& [driver, answer] : alone_) {
      if (!answer.verdict.passed()) leave_out(driver, answer.verdict, "");
    }
    if (drivers_.empty()) return {};
    if (drivers_.size() == 1) return alone_.at(drivers_.front());
    if (drivers_.size() < before) together = list({drivers_}).front();
    return together.verdict.passed() ? together : resolve_conflict(together.verdict);
  }

  /// For drivers that work alone and fail together. It leaves out the one that costs the fewest
  /// devices. When leaving out any one is not enough, it keeps only the driver with the most.
  ProbeResult resolve_conflict(const Verdict& verdict) {
    const Names conflicting = drivers_;
    const auto blame = [&](const std::string& driver) {
      leave_out(driver, verdict,
                fmt::format(" beside {}, though it works alone",
                            fmt::join(without(conflicting, driver), ", ")));
    };
    if (conflicting.size() > 2) {
      std::vector<Names> sets;
      for (const std::string& driver : conflicting) sets.push_back(without(conflicting, driver));
      const std::vector<ProbeResult> answers = list(sets);
      const auto best = std::ranges::max_element(answers, {}, device_counts);
      if (best->verdict.passed()) {
        blame(conflicting[best - answers.begin()]);
        return *best;
      }
    }
    const std::string keeper = *std::ranges::max_element(
        conflicting, {},
        [&](const std::string& driver) { return device_counts(alone_.at(driver)); });
    for (const std::string& driver : without(conflicting, keeper)) blame(driver);
    return alone_.at(keeper);
  }

  /// The loader does not say which driver a platform came from, but the lone listings do.
  void assign_platforms_to_drivers() {
    for (const std::string& driver : drivers_) {
      const std::vector<ListedPlatform>& own = alone_.at(driver).platforms;
      listing_.alone[driver] = order_of({driver}, own);
      for (const ListedPlatform& platform : own) {
        const auto found = std::ranges::find_if(listing_.platforms, [&](const ListedPlatform& one) {
          return one.driver.empty() && one.signature() == platform.signature();
        });
        if (found != listing_.platforms.end()) found->driver = driver;
      }
      note_if_empty(driver, alone_.at(driver));
    }
  }

  void note_if_empty(const std::string& driver, const ProbeResult& answer) {
    const std::string library =
        std::ranges::find(installed_drivers(), driver, &Driver::name)->library;
    if (!answer.load_error.empty()) {
      listing_.problems.push_back(
          {driver, Outcome::absent,
           fmt::format("gave no platform: {} cannot be loaded ({})", library, answer.load_error),
           advice_for_unloadable_driver()});
    } else if (answer.platforms.empty()) {
      listing_.problems.push_back(
          {driver, Outcome::absent,
           fmt::format("gave no platform: {} was loaded, and found no hardware", library),
           advice_for_empty_driver()});
    }
    for (const ListedPlatform& platform : answer.platforms) {
      if (!platform.devices.empty()) continue;
      const bool failed = !platform.error.empty();
      listing_.problems.push_back({driver, failed ? Outcome::error : Outcome::absent,
                                   fmt::format("its platform \"{}\" gave no device{}{}",
                                               platform.name, failed ? ": " : "", platform.error),
                                   advice_for_empty_driver()});
    }
  }

  Names drivers_;
  std::optional<GlApi> gl_;
  std::stop_token stop_;
  int step_ms_ = step_limit_ms;
  std::map<std::string, ProbeResult> alone_;
  Listing listing_;
};

}  // namespace

std::string ListedPlatform::signature() const {
  std::string text = fmt::format("{}|{}", name, version);
  for (const ListedDevice& device : devices) {
    text +=
        fmt::format("|{} {} {}", device.facts.name, device.facts.uuid, device.facts.pci_address);
  }
  return text;
}

Listing list_drivers(std::vector<std::string> drivers, std::optional<GlApi> gl,
                     const std::stop_token& stop) {
  // With nothing installed, a loader may still have a platform built in, as Oclgrind's has.
  if (drivers.empty() && !installed_drivers().empty()) return {};
  return DriverSearch(std::move(drivers), gl, stop).run();
}

int position_in(const DriverOrder& order, const Listing& listing, size_t platform) {
  // A platform that is listed twice takes its copies in order, and the last when they run out.
  const std::vector<std::string>& own = listing.order.signatures;
  auto earlier = std::count(own.begin(), own.begin() + static_cast<int>(platform), own[platform]);
  int position = -1;
  for (size_t i = 0; i < order.signatures.size() && earlier >= 0; ++i) {
    if (order.signatures[i] != own[platform]) continue;
    position = static_cast<int>(i);
    --earlier;
  }
  return position;
}

}  // namespace mscope

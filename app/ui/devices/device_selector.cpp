#include "app/ui/devices/device_selector.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/ui/window/frame_pacer.h"
#include "base/error.h"
#include "base/text.h"

namespace mscope {

namespace {

template <class Choices, class Value>
bool set_by_name(const Choices& choices, std::string_view name, Value& value) {
  const auto found =
      std::ranges::find_if(choices, [&](const Value& choice) { return name == name_of(choice); });
  if (found != choices.end()) value = *found;
  return found != choices.end();
}

template <class Choices, class Value>
void step_through(const Choices& choices, Value& value) {
  value = choices[(std::ranges::find(choices, value) - choices.begin() + 1) % choices.size()];
}

/// A name that this version does not know becomes automatic.
DeviceSelection from_setting(const DeviceSetting& setting) {
  DeviceSelection selection{
      {.device = setting.device, .keep_display_free = setting.keep_display_free}};
  set_by_name(route_choices, setting.route, selection.request.route);
  set_by_name(precision_choices, setting.precision, selection.precision);
  return selection;
}

DeviceSelection parse_pane(std::string_view text) {
  const std::vector<std::string_view> words = split(text, "+");
  if (words.empty()) throw InputError("--side-by-side has a pane with no device");
  DeviceSelection pane{{std::string(trimmed(words.front()))}};
  for (size_t i = 1; i < words.size(); ++i) {
    if (!set_by_name(precision_choices, words[i], pane.precision) &&
        !set_by_name(route_choices, words[i], pane.request.route)) {
      throw InputError(
          fmt::format("--side-by-side: \"{}\" is neither a precision nor a route", words[i]));
    }
  }
  return pane;
}

}  // namespace

std::string obstacle(const std::optional<Choice>& in_use, Precision precision) {
  if (precision != Precision::f64 || !in_use || in_use->device.fp64) return {};
  const DeviceFacts& device = in_use->device;
  if (device.fp64_problem.empty())
    return title_of(device) + " has no 64-bit numbers, so it cannot use f64.";
  return fmt::format("{} cannot use f64: {}.", title_of(device), device.fp64_problem);
}

std::string idle_gpu_text(const Problem& problem) {
  return fmt::format("Your {} is not in use. {}{}{}", problem.idle_gpu, problem.advice,
                     problem.command.empty() ? "" : "\n", problem.command);
}

const char* name_of(std::optional<Route> route) { return route ? name_of(*route) : "auto"; }

DeviceSetting to_setting(const DeviceSelection& selection) {
  return {selection.request.device, name_of(selection.request.route), name_of(selection.precision),
          selection.request.keep_display_free};
}

std::vector<DeviceSelection> parse_panes(std::string_view text) {
  std::vector<DeviceSelection> panes;
  for (const std::string_view pane : split(text, ",")) panes.push_back(parse_pane(pane));
  if (panes.size() < 2 || panes.size() > max_panes) {
    throw InputError(fmt::format(
        "--side-by-side \"{}\" must be \"all\", or 2 to {} devices with commas between them", text,
        max_panes));
  }
  return panes;
}

std::vector<DeviceSelection> default_panes(const std::vector<DeviceEntry>& devices) {
  std::vector<DeviceSelection> panes;
  std::vector<DeviceFacts> shown;
  for (const DeviceEntry& device : devices) {
    const auto is_repeated = [&](const DeviceFacts& earlier) {
      return earlier.driver == device.facts.driver && same_hardware(earlier, device.facts);
    };
    if (!device.usable || panes.size() == max_panes || std::ranges::any_of(shown, is_repeated))
      continue;
    shown.push_back(device.facts);
    panes.push_back({{device.facts.id}});
  }
  if (panes.size() > 1) return panes;
  return {{{"cpu"}, Precision::f64}, {{"cpu"}, Precision::f32}};
}

DeviceSelector::DeviceSelector(const Settings& settings, GlApi api, Notices& notices)
    : selection(from_setting(settings.device)), notices_(notices) {
  for (const DeviceSetting& pane : settings.panes) {
    if (side_by_side.size() < max_panes) side_by_side.push_back(from_setting(pane));
  }
  probe_.start([this, api](const Progress&, const std::stop_token& stop) {
    return [this, machine = Machine::probe(api, stop)] { machine_ = machine; };
  });
}

bool DeviceSelector::finish_probe() {
  if (!probing()) return false;
  notices_.attempt([&] { probe_.poll(); });
  if (probing()) return false;
  // While another GPU works, the panel alone mentions an idle one.
  const auto idle = std::ranges::find_if(
      machine_.problems(), [](const Problem& problem) { return !problem.idle_gpu.empty(); });
  if (idle != machine_.problems().end() && !machine_.has_usable_gpu()) {
    const auto copy = [command = idle->command] { ImGui::SetClipboardText(command.c_str()); };
    notices_.tell(idle_gpu_text(*idle), idle->command.empty() ? "" : "Copy the command", copy);
  }
  return true;
}

void DeviceSelector::update() {
  if (!awaits_all_ || probing()) return;
  side_by_side = default_panes(machine_.devices());
  awaits_all_ = false;
}

std::vector<Choice> DeviceSelector::export_choices() const {
  const DeviceRequest& request = selection.request;
  // Files need no route, so only each device's first choice is kept.
  std::vector<Choice> choices;
  for (Choice& choice : machine_.rank({request.device, {}, request.keep_display_free}).choices) {
    const auto same = [&](const Choice& other) { return other.device.id == choice.device.id; };
    if (std::ranges::none_of(choices, same)) choices.push_back(std::move(choice));
  }
  return choices;
}

void DeviceSelector::next_device(const std::optional<Choice>& in_use) {
  const std::vector<DeviceEntry>& devices = machine_.devices();
  const auto index_of = [&](const std::string& id) -> size_t {
    const auto id_of = [](const DeviceEntry& entry) { return entry.facts.id; };
    return std::ranges::find(devices, id, id_of) - devices.begin();
  };
  std::string& chosen = first().request.device;
  // Counting from the chosen device, even if it has failed, lets the key move past that one.
  size_t index = index_of(chosen);
  if (index == devices.size() && in_use) index = index_of(in_use->device.id);
  // The native engine is always usable, so this loop ends.
  for (++index; !devices[index % devices.size()].usable;) ++index;
  chosen = devices[index % devices.size()].facts.id;
}

std::string DeviceSelector::obstacle(const DeviceSelection& chosen,
                                     std::optional<Route> route) const {
  if (!route) return {};
  std::string reasons;
  for (const DeviceEntry& device : machine_.devices()) {
    if (!device.usable ||
        (chosen.request.names_a_device() && !answers_to(device.facts, chosen.request.device)))
      continue;
    const auto refusal =
        std::ranges::find(device.refused_routes, name_of(*route), &Fallback::route);
    if (refusal == device.refused_routes.end()) return {};
    reasons += (reasons.empty() ? "" : "\n") + describe(*refusal, {});
  }
  return reasons;
}

std::string DeviceSelector::describe(const Fallback& fallback,
                                     const std::optional<Choice>& in_use) const {
  const auto& devices = machine_.devices();
  const auto device = std::ranges::find(devices, fallback.device,
                                        [](const DeviceEntry& entry) { return entry.facts.id; });
  if (device == devices.end())
    return fmt::format("Another device draws, since {}.", fallback.reason);
  const std::string title = title_of(device->facts);
  if (in_use && in_use->device.id == fallback.device && name_of(in_use->route) == fallback.route)
    return fmt::format("{}: {}.", title, fallback.reason);
  const bool whole =
      fallback.route == "auto" || fallback.route.empty() || (fallback.route == "copy" && in_use);
  return fmt::format("{} cannot {}: {}.", title, whole ? "be used" : "use " + fallback.route,
                     fallback.reason);
}

// Both loops end, since "auto" can always be had.
void DeviceSelector::next_route() {
  do {
    step_through(route_choices, first().request.route);
  } while (!obstacle(first(), first().request.route).empty());
}

void DeviceSelector::next_precision(const std::optional<Choice>& in_use) {
  do {
    step_through(precision_choices, first().precision);
  } while (!mscope::obstacle(in_use, first().precision).empty());
}

void DeviceSelector::toggle_side_by_side() {
  if (side_by_side.empty()) compare_all();
  side_by_side.clear();
}

}  // namespace mscope

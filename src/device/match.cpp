#include "device/match.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"

namespace mscope {

namespace {

/// Lower-case words between single spaces, with a space at each end, less the trademark signs.
std::string words_of(std::string_view text) {
  std::string words = " ";
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) {
      words += static_cast<char>(std::tolower(letter));
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  if (words.back() != ' ') words += ' ';
  for (const std::string_view mark : {" r ", " tm "}) {
    for (size_t at = words.find(mark); at != std::string::npos; at = words.find(mark)) {
      words.erase(at, mark.size() - 1);
    }
  }
  return words;
}

Maker maker_in(const std::string& text) {
  // Software comes first: llvmpipe's vendor string has named several companies over the years.
  static constexpr std::pair<const char*, Maker> signs[] = {
      {" llvmpipe ", Maker::software}, {" softpipe ", Maker::software},
      {" software ", Maker::software}, {" nvidia ", Maker::nvidia},
      {" nouveau ", Maker::nvidia},    {" geforce ", Maker::nvidia},
      {" amd ", Maker::amd},           {" ati ", Maker::amd},
      {" radeon ", Maker::amd},        {" advanced micro ", Maker::amd},
      {" intel ", Maker::intel},       {" apple ", Maker::apple}};
  const std::string words = words_of(text);
  for (const auto& [sign, maker] : signs) {
    if (words.find(sign) != std::string::npos) return maker;
  }
  return Maker::unknown;
}

Evidence evidence_for(const DisplayFacts& display, const DeviceFacts& device,
                      const std::set<std::string>& answers) {
  if (device.is_native()) return Evidence::none;
  if ((!display.uuid.empty() && display.uuid == device.uuid) ||
      (!display.luid.empty() && display.luid == device.luid)) {
    return Evidence::identity;
  }
  if (is_foreign(display, device)) return Evidence::none;
  if (answers.contains(device.id)) return Evidence::driver_answer;

  // What follows a name in brackets is the chip, which GL and OpenCL describe differently. Apple
  // adds "Compute Engine" to the one name and "OpenGL Engine" to the other.
  std::string name = words_of(without_chip(device.name));
  name = name.substr(0, name.find("compute engine"));
  if (name.size() > 1 && words_of(display.renderer).find(name) != std::string::npos) {
    return Evidence::name;
  }
  const bool same_maker =
      maker_of(device) != Maker::unknown && maker_of(device) == maker_of(display);
  return same_maker && device.type == DeviceType::gpu ? Evidence::vendor : Evidence::none;
}

}  // namespace

std::string_view without_chip(std::string_view name) {
  return name.ends_with(')') ? name.substr(0, name.rfind(" (")) : name;
}

Maker maker_of(const DisplayFacts& display) {
  return maker_in(display.vendor + " " + display.renderer);
}

Maker maker_of(const DeviceFacts& device) { return maker_in(device.vendor + " " + device.name); }

bool is_foreign(const DisplayFacts& display, const DeviceFacts& device) {
  if (!display.uuid.empty() && display.uuid == device.uuid) return false;
  const Maker drawing = maker_of(display);
  const Maker computing = maker_of(device);
  if (device.type == DeviceType::cpu) return drawing != computing || drawing != Maker::software;
  return drawing != Maker::unknown && computing != Maker::unknown && drawing != computing;
}

const char* describe(Evidence evidence) {
  switch (evidence) {
    case Evidence::identity:
      return "its UUID or LUID is the display's";
    case Evidence::driver_answer:
      return "its driver says so";
    case Evidence::name:
      return "its name is in the GL renderer's";
    case Evidence::vendor:
      return "its vendor is the display's";
    case Evidence::none:
      break;
  }
  return "nothing links it to the display";
}

DisplayMatch match_display(const DisplayFacts& display, std::span<const DeviceFacts> devices,
                           const std::set<std::string>& answers) {
  DisplayMatch match;
  std::vector<const DeviceFacts*> best;
  for (const DeviceFacts& device : devices) {
    const Evidence evidence = evidence_for(display, device, answers);
    if (evidence == Evidence::none || evidence < match.evidence) continue;
    if (evidence > match.evidence) best.clear();
    match.evidence = evidence;
    best.push_back(&device);
  }
  for (const DeviceFacts& device : devices) {
    const auto is_it = [&](const DeviceFacts* found) {
      return found == &device || (device.type != DeviceType::cpu && same_hardware(*found, device));
    };
    if (std::ranges::any_of(best, is_it)) match.devices.push_back(device.id);
  }
  match.ambiguous = std::ranges::any_of(
      best, [&](const DeviceFacts* found) { return !same_hardware(*found, *best.front()); });
  return match;
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return lower_case(text).find(lower_case(part)) != std::string::npos;
}

}  // namespace mscope

#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "device/facts.h"

namespace mscope {

enum class Maker { unknown, software, amd, apple, intel, nvidia };

Maker maker_of(const DisplayFacts& display);
Maker maker_of(const DeviceFacts& device);

/// "AMD Radeon RX 6800" for "AMD Radeon RX 6800 (gfx1030)".
std::string_view without_chip(std::string_view name);

/// True when the device's driver must never be handed this display: some crash on another's.
bool is_foreign(const DisplayFacts& display, const DeviceFacts& device);

/// From the weakest to the strongest.
enum class Evidence { none, vendor, name, driver_answer, identity };

/// "its UUID is the display's".
const char* describe(Evidence evidence);

struct DisplayMatch {
  Evidence evidence = Evidence::none;
  /// The ids that the evidence points to, with other listings of the same cards.
  std::vector<std::string> devices;
  bool ambiguous = false;  ///< They are different cards, so only sharing can tell.
};

/// Finds the device that draws the display. `answers` are the ids that drivers named when asked.
DisplayMatch match_display(const DisplayFacts& display, std::span<const DeviceFacts> devices,
                           const std::set<std::string>& answers = {});

/// For ASCII letters, which is all that drivers use.
bool contains_ignoring_case(std::string_view text, std::string_view part);

}  // namespace mscope

#include "colour/looks.h"

#include <algorithm>

#include "base/error.h"

namespace mscope {

namespace {

/// Colours by the slope of the count, which traces filaments. The palette goes round once while the
/// slope grows e^`span` times.
KallesColouring by_slope(double span, float slope_ratio) {
  return {.method = 7,
          .differences = 1,
          .divisor = span / 1024,
          .slope_power = 20,
          .slope_ratio = slope_ratio};
}

std::vector<Look> make_looks() {
  const auto palette = [](const char* name) { return *find_palette(name); };
  const Palette paper = Palette::evenly_spaced("paper", {{250, 247, 238}});
  const Palette stone = Palette::evenly_spaced("stone", {{196, 188, 176}, {232, 226, 214}});
  const Rgb navy{12, 20, 64};
  return {
      {"classic", {}},
      {"relief", {.density = 1.3F, .edges = 0.25F, .lighting = 0.55F}},
      {"gilt", {.palette = palette("brass"), .density = 1.1F, .edges = 0.1F, .lighting = 0.5F}},
      {"furnace", {.palette = palette("ember"), .mapping = Mapping::histogram, .lighting = 0.3F}},
      {"frost", {.palette = palette("glacier"), .density = 1.2F, .lighting = 0.3F}},
      {"enamel",
       {.palette = palette("lagoon"),
        .density = 2.5F,
        .offset = 0.1F,
        .edges = 0.75F,
        .lighting = 0.3F,
        .edge_width = 0.5F}},
      {"velvet",
       {.palette = palette("orchid"), .density = 1.5F, .edges = 0.35F, .lighting = 0.45F}},
      {"delft",
       {.palette = palette("porcelain"), .density = 1.2F, .lighting = 0.2F, .interior = navy}},
      {"etching", {.palette = paper, .edges = 1, .interior = {20, 18, 16}}},
      {"plaster", {.palette = stone, .edges = 0.35F, .lighting = 0.9F, .interior = {60, 56, 52}}},
      {"filament",
       {.palette = palette("ember"), .mapping = Mapping::kalles, .kalles = by_slope(14, 0)}},
      {"carnival",
       {.palette = palette("carnival"),
        .mapping = Mapping::kalles,
        .offset = 0.9F,
        .kalles = by_slope(22, 25)}},
  };
}

}  // namespace

const std::vector<Look>& built_in_looks() {
  static const std::vector<Look> looks = make_looks();
  return looks;
}

std::string look_names() {
  std::string names;
  for (const Look& look : built_in_looks()) names += (names.empty() ? "" : ", ") + look.name;
  return names;
}

const Look& find_look(std::string_view name) {
  const auto found = std::ranges::find(built_in_looks(), name, &Look::name);
  if (found != built_in_looks().end()) return *found;
  throw InputError("there is no look named '" + std::string(name) + "'; the looks are " +
                   look_names());
}

}  // namespace mscope

#include "colour/looks.h"

#include "base/text.h"

namespace mscope {

namespace {

std::vector<Look> make_looks() {
  const auto palette = [](const char* name) { return *find_palette(name); };
  const Palette paper = Palette::evenly_spaced("paper", {{250, 247, 238}});
  const Palette stone = Palette::evenly_spaced("stone", {{206, 198, 186}, {232, 226, 214}});
  const Palette night =
      Palette::evenly_spaced("night", {{4, 4, 14}, {24, 8, 48}, {70, 10, 50}, {10, 20, 60}});
  const Palette gold = Palette::evenly_spaced(
      "gold", {{42, 20, 4}, {122, 70, 16}, {216, 156, 48}, {255, 233, 168}, {184, 112, 24}});
  const Rgb navy{12, 20, 64};
  const Rgb ink{20, 18, 16};
  return {
      {"classic", {}},
      {"relief",
       {.density = 1.3F,
        .offset = 0.08F,
        .edges = 0.5F,
        .lighting = 0.7F,
        .edge_width = 0.1F,
        .gloss = 0.4F}},
      {"gilt",
       {.palette = gold,
        .density = 0.6F,
        .offset = 0.2F,
        .edges = 0.5F,
        .lighting = 0.9F,
        .edge_width = 0.06F,
        .gloss = 0.8F,
        .pattern = Pattern::stripes,
        .pattern_contrast = 0}},
      {"furnace",
       {.palette = palette("ember"),
        .offset = 0.1F,
        .lighting = 0.3F,
        .pattern = Pattern::stripes}},
      {"frost",
       {.palette = palette("glacier"),
        .density = 0.9F,
        .offset = 0.02F,
        .lighting = 0.6F,
        .gloss = 0.3F,
        .pattern = Pattern::cross,
        .pattern_shift = 0.2F}},
      {"enamel",
       {.palette = palette("lagoon"),
        .density = 2,
        .offset = 0.15F,
        .edges = 0.8F,
        .lighting = 0.4F,
        .edge_width = 0.2F,
        .gloss = 0.3F,
        .tiles = 0.8F,
        .period_tint = 0.6F}},
      {"velvet",
       {.palette = palette("orchid"),
        .density = 1.5F,
        .lighting = 0.45F,
        .pattern = Pattern::stripes}},
      {"delft",
       {.palette = palette("porcelain"),
        .density = 0.6F,
        .edges = 0.7F,
        .lighting = 0.25F,
        .interior = navy,
        .edge_width = 0.1F,
        .edge_colour = navy,
        .pattern = Pattern::ring,
        .pattern_contrast = 0}},
      {"etching",
       {.palette = paper, .edges = 1, .interior = ink, .edge_width = 0.4F, .edge_colour = ink}},
      {"plaster",
       {.palette = stone,
        .edges = 0.4F,
        .lighting = 0.8F,
        .interior = {60, 56, 52},
        .edge_width = 0.2F}},
      {"filament",
       {.palette = night,
        .density = 1.5F,
        .edges = 1,
        .edge_width = 0.3F,
        .edge_colour = {255, 216, 144},
        .pattern = Pattern::stripes,
        .pattern_contrast = 0.15F}},
      {"carnival",
       {.palette = palette("carnival"),
        .density = 2,
        .edges = 0.7F,
        .lighting = 0.6F,
        .edge_width = 0.1F,
        .gloss = 0.6F,
        .period_tint = 0.8F}},
  };
}

}  // namespace

const std::vector<Look>& built_in_looks() {
  static const std::vector<Look> looks = make_looks();
  return looks;
}

std::vector<std::string> look_names() { return names_of(built_in_looks(), &Look::name); }

const Look& find_look(std::string_view name) {
  return built_in_looks()[index_among(look_names(), name, "the look")];
}

}  // namespace mscope

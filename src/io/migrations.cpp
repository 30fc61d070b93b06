#include "io/migrations.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace mscope {

namespace {

int64_t known_version(int64_t version, int newest, std::string_view what) {
  if (version <= newest) return version;
  throw InputError(
      fmt::format("{} {} needs a newer Mandelscope; this one reads {}", what, version, newest));
}

int64_t version_of(const Fields& fields, int newest) {
  return known_version(fields.integer("version", 1, 1'000'000).value_or(1), newest,
                       fields.describe("version"));
}

/// Releases 0.1 and 0.2 left out `distance` when relief came from the neighbouring pixels. They
/// always wrote `stops`, so gloss without those was typed by a person, who wants it to show.
void name_the_distance(Fields& fields) {
  const auto number = [&](const std::string& key, double otherwise = 0) {
    return fields.number("colouring." + key).value_or(otherwise);
  };
  const bool goes_by_slope =
      lower_case(fields.text("colouring.mapping").value_or("")) == "kalles" &&
      number("kalles.method", 7) >= 5 && number("kalles.method") <= 8 &&
      number("kalles.differences") == 7;
  const bool has_relief = number("edges") > 0 || number("lighting") > 0 || goes_by_slope;
  const bool asks_for_gloss = number("gloss") > 0 && !fields.has("colouring.stops");
  if (has_relief && !asks_for_gloss && !fields.has("colouring.distance"))
    fields.add("colouring.distance", "neighbours", 1);
}

/// The edges of release 0.1 were one pixel wide, at whatever size the file records.
void name_the_edge_width(Fields& fields) {
  const auto height = fields.integer("picture.height", 1, max_picture_side);
  if (height && fields.number("colouring.edges") > 0 && !fields.has("colouring.edge_width"))
    fields.add("colouring.edge_width", fmt::format("{}", 1080 / static_cast<float>(*height)), 1);
}

/// The panel had sections, of which several could be open. Place and Devices were open at first, so
/// any other says more about what the user was doing.
void choose_a_tab(nlohmann::json& preferences) {
  const auto open = preferences.value("open_sections", std::vector<std::string>());
  preferences.erase("open_sections");
  for (const auto& [section, tab] : {std::pair("Devices", "Devices"),
                                     {"Place", "Location"},
                                     {"Files", "Files"},
                                     {"Formula", "Formula"},
                                     {"Colour", "Colour"}}) {
    if (std::ranges::count(open, section) > 0) preferences["tab"] = tab;
  }
}

}  // namespace

void migrate_location(Fields& fields) {
  if (version_of(fields.require("version"), location_version) < 3) {
    name_the_distance(fields);
    name_the_edge_width(fields);
  }
}

void migrate_film(Fields& fields) {
  if (version_of(fields, film_version) < 2) name_the_distance(fields);
}

void migrate_settings(nlohmann::json& contents) {
  const int64_t version = known_version(contents.at("format"), settings_version, "its format");
  if (version < 2) {
    // Release 0.2 kept a location that 0.1 could not read beside a stand-in.
    for (const std::string key : {"location", "retreat"}) {
      if (contents.contains(key + "_2")) contents[key] = contents[key + "_2"];
      contents.erase(key + "_2");
    }
  }
  if (version < 3 && contents.contains("preferences")) choose_a_tab(contents["preferences"]);
  contents["format"] = settings_version;
}

void migrate_bookmark(nlohmann::json& contents) {
  known_version(contents.at("format"), bookmark_version, "its format");
}

void migrate_work(nlohmann::json& contents) {
  known_version(contents.at("format"), work_version, "its format");
}

}  // namespace mscope

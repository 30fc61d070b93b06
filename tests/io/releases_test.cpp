// What a release stored opens whole. Each file under releases/ was written by that release, with
// the options that the values here repeat. Add a folder for each release, and never edit one.

#include "colour/looks.h"
#include "io/places/film.h"
#include "io/store/bookmarks.h"
#include "io/store/settings.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

/// Some tests save, so each test has a copy.
class Releases : public testing::Test {
 protected:
  Releases() {
    std::filesystem::copy(RELEASES_FOLDER, folder_ / "", std::filesystem::copy_options::recursive);
  }

  const ScratchFolder folder_;
};

Location spiral(DistanceMethod distance, float edge_width = 1) {
  return {{Decimal::parse("-0.7436438870371587"), Decimal::parse("0.1318259042053120"),
           Decimal::parse("0.002"), 30, false, 700},
          {.palette = *find_palette("ember"),
           .mapping = Mapping::histogram,
           .density = 1.5F,
           .offset = 0.25F,
           .edges = 0.5F,
           .lighting = 0.75F,
           .light_angle = 45,
           .edge_width = edge_width,
           .distance = distance}};
}

Location enamel_ship() {
  return {{.re = Decimal::parse("-1.75"),
           .im = Decimal::parse("-0.03"),
           .radius = Decimal::parse("0.05"),
           .iterations = 200,
           .formula = Formula::parse("burning-ship"),
           .stretch = {2, 30}},
          find_look("enamel").colouring};
}

void expect_whole(const std::filesystem::path& path, const Location& expected) {
  LoadedLocation loaded = load_location(path);
  EXPECT_EQ(loaded.accept_shader(), expected) << path;
  EXPECT_THAT(loaded.notes, testing::IsEmpty()) << path;
  EXPECT_EQ(location_from_text(location_to_text(expected), "saved").accept_shader(), expected);
}

TEST_F(Releases, LocationsAndPicturesOpenWhole) {
  // The edges of 0.1 were one pixel wide, and the pictures are 27 pixels high.
  for (const char* name : {"0.1/place.toml", "0.1/picture.png", "0.1/picture.exr"}) {
    expect_whole(folder_ / name, spiral(DistanceMethod::neighbours, 40));
    EXPECT_EQ(load_location(folder_ / name).picture, (PictureFormat{{48, 27}, 2}));
  }
  for (const char* name : {"0.2/place.toml", "0.2/picture.png", "0.2/picture.exr",
                           "0.2/picture.jpg", "0.2/picture.tif"}) {
    expect_whole(folder_ / name, spiral(DistanceMethod::analytic));
    EXPECT_EQ(load_location(folder_ / name).picture, (PictureFormat{{48, 27}, 2}));
  }

  Location relief{spiral({}).view, find_look("relief").colouring};
  relief.colouring.distance = DistanceMethod::neighbours;
  expect_whole(folder_ / "0.2/neighbours.toml", relief);
  Location shaded = enamel_ship();
  shaded.colouring.shader = {"s.glsl",
                             "\nuniform float level;\nvec3 colour() { return vec3(level); }\n",
                             {{"level", {0.5}}}};
  expect_whole(folder_ / "0.2/ship.toml", shaded);
}

TEST_F(Releases, FilmsOpenWhole) {
  const Location end = spiral(DistanceMethod::neighbours);
  const Film expected{{{}, {.view = end.view, .spin = 2}, {end.view}}, end.colouring};
  EXPECT_EQ(load_film(folder_ / "0.2/tour.film.toml"), expected);
  EXPECT_EQ(film_from_text(film_to_text(expected), "saved", {}), expected);
}

TEST_F(Releases, SettingsOpenWhole) {
  for (const auto& [name, location] :
       {std::pair("0.1/settings.json", spiral(DistanceMethod::neighbours)),
        {"0.2/settings.json", enamel_ship()}}) {
    const LoadedSettings loaded = load_settings(folder_ / name);
    EXPECT_EQ(loaded.problem, std::nullopt);
    EXPECT_EQ(loaded.settings.location, location) << name;
    EXPECT_EQ(loaded.settings.preferences.window, (Size{900, 700}));
    EXPECT_EQ(loaded.settings.preferences.tab, name[2] == '1' ? "Location" : "Devices");
    save_settings(folder_ / name, loaded.settings, loaded.settings);
    EXPECT_EQ(load_settings(folder_ / name).settings, loaded.settings);
  }
}

TEST_F(Releases, BookmarksAndPalettesOpenWhole) {
  const auto locations_in = [&](const char* name) {
    const LoadedBookmarks loaded = load_bookmarks(folder_ / name);
    EXPECT_THAT(loaded.problems, testing::IsEmpty());
    std::vector<Location> locations;
    for (const Bookmark& bookmark : loaded.bookmarks) {
      EXPECT_THAT(bookmark.name, testing::HasSubstr("oom "));
      EXPECT_GT(bookmark.thumbnail.pixels.size(), 0);
      locations.push_back(bookmark.location);
    }
    return locations;
  };
  EXPECT_EQ(locations_in("0.1/bookmarks"), std::vector{spiral(DistanceMethod::neighbours)});
  EXPECT_EQ(locations_in("0.2/bookmarks"),
            (std::vector{spiral(DistanceMethod::analytic), enamel_ship()}));

  Palette edited{"Café", find_palette("ember")->stops};
  add_stop(edited, 1 / 12.F);
  EXPECT_EQ(load_bookmarks(folder_ / "0.2/palettes").bookmarks.at(0).location.colouring.palette,
            edited);
}

}  // namespace
}  // namespace mscope

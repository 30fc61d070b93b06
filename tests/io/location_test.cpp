#include "io/location.h"
#include "io/kalles/kalles.h"

#include <fmt/format.h>

#include <set>

#include "base/files.h"
#include "colour/looks.h"
#include "colour/shading.h"
#include "io/places/gallery.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kalles = "Re: -0.75\r\nIm: 0.125\r\nZoom: 4E100\r\nIterations: 5000000000\r\n";
const std::string own =
    "format = \"mandelscope-location\"\nversion = 1\n[view]\nre = \"1\"\nim = \"0\"\nradius = "
    "\"2\"\n";

LoadedLocation load(const std::string& text) {
  return location_from_text(text, is_kalles_text(text) ? "a.kfr" : "a file");
}
View view_of(const std::string& text) { return load(text).location.view; }
auto loading(const std::string& text) {
  return [text] { load(text); };
}

/// Where the pixel right of and above the middle of a picture is, in pixels from the centre.
std::complex<double> corner(const View& view) {
  const Size size{100, 100};
  return (offset_of(view, size, {52, 49}) * (FloatExp(1) / pixel_size(view, size))).to_double();
}

TEST(OwnFormat, KeepsEverything) {
  const PictureFormat picture{{30000, 20000}, 3};
  const LoadedLocation loaded = load(location_to_text(unusual_location(), picture));
  EXPECT_EQ(loaded.location, unusual_location());
  EXPECT_EQ(loaded.picture, picture);
  EXPECT_THAT(loaded.notes, IsEmpty());
  EXPECT_EQ(load(location_to_text({})).location, Location());
}

TEST(OwnFormat, KeepsTwoHundredThousandDigits) {
  const Location location{{.re = Decimal::parse("0." + std::string(200'000, '7'))}};
  EXPECT_EQ(load(location_to_text(location)).location, location);
}

TEST(OwnFormat, KeepsAPaletteNamedInAnotherEncoding) {
  Location location;
  location.colouring.palette.name = "caf\xE9";
  EXPECT_EQ(load(location_to_text(location)).location.colouring.palette.stops,
            location.colouring.palette.stops);
}

TEST(OwnFormat, KeepsANameWithOneAccent) {
  for (const std::string name : {"Café", "Müller", "Ångström", "海", "😀"}) {
    const std::string text =
        fmt::format("{}[colouring]\nstops = [[0, '#000000']]\npalette = '{}'", own, name);
    EXPECT_EQ(load(text).location.colouring.palette.name, name);
  }
}

TEST(OwnFormat, NamesWhatIsWrong) {
  EXPECT_THAT(loading("format = \"mandelscope-location\"\nversion = 4"), refuses("newer"));
  EXPECT_THAT(loading(own.substr(0, own.find("radius"))), refuses("view.radius is missing"));
  EXPECT_THAT(loading(own + "iterations = 0"), refuses("line 7: view.iterations"));
  EXPECT_THAT(loading(own + "rotation = nan"), refuses("view.rotation"));
  EXPECT_THAT(loading(own + "julia = {re = 0.3, im = \"0\"}"), refuses("must be in quotes"));
  EXPECT_THAT(loading(own + "[colouring]\npalette = \"nope\""), refuses("not built in"));
  EXPECT_THAT(loading(own + "[picture]\nwidth = 9999999\nheight = 1"), refuses("200000"));
  EXPECT_THAT(loading(own + "oops"), refuses("line 7: this is not valid TOML"));
  EXPECT_THAT(load(own + "rotaton = 3").notes, Contains(HasSubstr("rotaton")));
}

TEST(Kalles, ReadsTheView) {
  const View view = view_of(kalles + "real: 1\r\nimag: 1\r\nNewKey: x\r\n");
  EXPECT_EQ(view.re.text(), "-0.75");
  EXPECT_EQ(view.im.text(), "0.125");
  EXPECT_EQ(view.radius.text(), "5e-101");
  EXPECT_EQ(view.iterations, 5'000'000'000);
}

TEST(Kalles, GrowsDownwardAndThenTurns) {
  EXPECT_LT(std::abs(corner(view_of(kalles)) - std::complex(2., -1.)), 1e-9);
  EXPECT_LT(std::abs(corner(view_of(kalles + "RotateAngle: 90")) - std::complex(1., 2.)), 1e-9);
  EXPECT_LT(std::abs(corner(view_of(kalles + "ImagPointsUp: 1")) - std::complex(2., 1.)), 1e-9);
  const View up_and_turned = view_of(kalles + "ImagPointsUp: 1\nRotateAngle: 90");
  EXPECT_LT(std::abs(corner(up_and_turned) - std::complex(1., -2.)), 1e-9);
}

TEST(Kalles, ReadsAsPeopleSave) {
  for (const char* text : {
           "\xEF\xBB\xBFRe: -0.75\nIm: 0.125\nZoom: 4.00e0100\nIterations: 5000000000",
           "Re: -0.75\rIm: 0.125\rZoom: 4E+100\rIterations: 5e9\r\x1A",
           "Re\u00a0: -0.75\u00a0\nIm:\u00a00.125\nZoom: 4E100\nIterations: 5000000000",
           "My place\n\n  RE :\t-0.75  \n\nim:0.125\nZOOM: 4E100\niterations: 5000000000.0\n\n",
           "Re: -0.75\r\r\nRe: -0.75\r\r\nIm: 0.125\r\r\nZoom: 4E100\r\r\nIterations: 5e9\r\r\n",
       }) {
    EXPECT_EQ(view_of(text), view_of(kalles)) << text;
  }
}

TEST(Kalles, NamesTheLineAndTheCause) {
  EXPECT_THAT(loading("Re: 0\nIm: 0,125"), refuses("a.kfr, line 2: Im \"0,125\""));
  EXPECT_THAT(loading("Re: 0.123\n456\nIm: 0"), refuses("line 2: \"456\" has no key"));
  EXPECT_THAT(loading("Re: 0\nIm = 1"), refuses("line 2: \"Im = 1\" needs a colon"));
  EXPECT_THAT(loading(kalles + "Re: 1"), refuses("another value on line 5"));
  EXPECT_THAT(loading("Zoom: 0"), refuses("must be positive"));
  EXPECT_THAT(loading("Zoom: 1e1500000"), refuses("a.kfr: radius"));
  EXPECT_THAT(loading("Iterations: 60.000"), refuses("plain digits"));
  EXPECT_THAT(loading("Iterations: 99999999999999999999"), refuses("must be from 1 to"));
  EXPECT_THAT(loading("Re: 0." + std::string(2'000'001, '1')), refuses("the limit is 2000000"));
  EXPECT_THAT(loading("Colors: 1,2,3,4,"), refuses("has 4 numbers"));
  EXPECT_THAT(loading({"R\0e\0:\0", 6}), refuses("UTF-16"));
  EXPECT_THAT(loading("\n"), refuses("is empty"));
  EXPECT_THAT(loading("Dear diary"), refuses("holds no location"));
  EXPECT_THAT(load("Re: 0.25").notes, Contains(HasSubstr("Zoom is missing")));
}

TEST(Kalles, RefusesWhatWeLackByName) {
  EXPECT_THAT(loading(kalles + "SeedR: 0.1"), refuses("seed"));
  EXPECT_THAT(loading(kalles + "ExponentialMap: 1"), refuses("exponential map"));
}

TEST(Kalles, ColoursByItsOwnRule) {
  // With our escape radius, the file's counts are one below ours.
  const std::string colours = kalles +
                              "Colors: 255,0,0,0,255,0,0,0,255,9,9,9,\nColorOffset: 256\n" +
                              "BailoutRadiusPreset: 3\nBailoutRadiusCustom: 256\n";
  const auto colour_at = [](const std::string& text, int64_t count) {
    return kernel::to_bytes(
        Shading::of(load(text).location.colouring, {}).flat_colour(count + 1, 0), 1, 0);
  };
  EXPECT_EQ(colour_at(colours + "IterDiv: 2", 0), 0x00ff00U);
  EXPECT_EQ(colour_at(colours + "IterDiv: 2", 512), 0x0000ffU);
  EXPECT_EQ(colour_at(colours + "IterDiv: 2", 1536), 0xff0000U);
  const std::string log = fmt::format("ColorMethod: 3\nIterDiv: {}", std::log(1000) / 256);
  EXPECT_EQ(colour_at(colours + log, 1000), 0x0000ffU);
  EXPECT_THAT(load(colours + "ColorMethod: 7\nSlopes: 1").notes, IsEmpty());
  EXPECT_EQ(load(colours + "ColorPhaseStrength: 25").location.colouring.angle_shift, 0.25F);
  EXPECT_TRUE(
      traces_for(load(colours + "ColorMethod: 7\nDifferences: 7").location.colouring).distance);
  EXPECT_THAT(loading(colours + "ColorMethod: 12"), refuses("ColorMethod"));
  EXPECT_THAT(loading(colours + "MultiColor: 1\nMultiColors: 1\t2,"), refuses("has 2 numbers"));
}

TEST(Kalles, EverySettingOfItsColoursSurvivesBothFormats) {
  const Location location = load(kalles +
                                 "Colors: 1,2,3,4,5,6,\nColorMethod: 8\nDifferences: 2\nIterDiv: "
                                 "0.37\nColorOffset: 77\nFlat: 1\n"
                                 "Smooth: 0\nSlopes: 1\nSlopePower: 20\nSlopeRatio: "
                                 "35\nSlopeAngle: 10\nMultiColor: 1\nBlendMC: 1\n"
                                 "ColorPhaseStrength: 7\nMultiColors: 100\t0\t0,-70\t0\t2,")
                                .location;
  EXPECT_EQ(location.colouring.kalles.waves, (std::vector<KallesWave>{{100, 0}, {-70, 2}}));
  EXPECT_NEAR(location.colouring.kalles.count_shift, -0.268, 1e-3);
  EXPECT_EQ(load(write_kfr(location).text).location, location);
  EXPECT_EQ(load(location_to_text(location)).location, location);
}

TEST(Kalles, ALockedColouringOfOursKeepsItsColours) {
  for (const Mapping mapping : {Mapping::smooth, Mapping::log}) {
    for (const Fit& fit : {Fit{20, 10}, Fit{3e6, 500}}) {
      const Colouring ours{.mapping = mapping, .offset = 0.3F, .locked_fit = fit};
      const Colouring theirs = load(write_kfr({{}, ours}).text).location.colouring;
      for (const double spreads : {0.0, 0.5, 2.0, 9.0, 30.0}) {
        const auto count = static_cast<int64_t>(fit.low + spreads * fit.spread);
        EXPECT_NEAR(Shading::of(theirs, fit).flat_colour(count, 0).g,
                    Shading::of(ours, fit).flat_colour(count, 0).g, 0.01)
            << count;
      }
    }
  }
}

TEST(OwnFormat, KeepsEveryLookAndEitherDistance) {
  for (const Look& look : built_in_looks()) {
    for (const DistanceMethod method : {DistanceMethod::analytic, DistanceMethod::neighbours}) {
      Location location{{}, look.colouring};
      location.colouring.distance = method;
      const LoadedLocation loaded = load(location_to_text(location));
      EXPECT_EQ(loaded.location, location) << look.name;
      EXPECT_THAT(loaded.notes, IsEmpty());
    }
  }
  EXPECT_THAT(loading(own + "[colouring]\npattern = 'dots'"), refuses("stripes"));
  EXPECT_THAT(loading(own + "[colouring]\nstripes = 17"), refuses("colouring.stripes"));
}

TEST(OwnFormat, ReliefOfEarlierReleasesStillComesFromNeighbours) {
  for (const char* keys :
       {"edges = 0.5", "lighting = 0.5", "mapping = 'kalles'\nkalles.differences = 7"}) {
    EXPECT_EQ(load(own + "[colouring]\n" + keys).location.colouring.distance,
              DistanceMethod::neighbours)
        << keys;
  }
}

TEST(OwnFormat, GlossThatAPersonTypedShows) {
  for (const char* version : {"version = 1", "version = 3"}) {
    std::string text = own + "[colouring]\nlighting = 0.5\ngloss = 0.5";
    text.replace(text.find("version = 1"), 11, version);
    EXPECT_TRUE(load(text).location.colouring.has_analytic_relief()) << version;
  }
}

TEST(OwnFormat, EdgesOfTheFirstReleaseStayAPixelWideAtTheRecordedSize) {
  const std::string text =
      "format = 'mandelscope-location'\nversion = 1\n[view]\nre = '0'\nim = '0'\nradius = '1'\n"
      "[colouring]\nedges = 0.5\n[picture]\nwidth = 480\nheight = 270\n";
  const Colouring colouring = load(text).location.colouring;
  EXPECT_EQ(Shading::of(colouring, {}, 100, {480, 270}).parameters.edge_scale, 1);
}

TEST(Fraktaler, ReadsKeysTablesAndWrappedNumbers) {
  const View view = view_of("location.real = \"\"\"\n-0.\\\n  75\\\n\"\"\"\nlocation.zoom = \"8\"");
  EXPECT_EQ(view,
            view_of("[location]\r\nreal = '-0.75'\r\nzoom = '8'\r\n[[formula]]\r\npower = 2"));
  EXPECT_EQ(view, (View{.radius = Decimal::parse("0.25"), .iterations = 1024}));
}

// As measured from Fraktaler 3.1's own pictures.
TEST(Fraktaler, TurnsAndReflects) {
  const auto turned = [](const std::string& more) {
    return corner(view_of("[transform]\nrotate = 90.0\n" + more));
  };
  EXPECT_LT(std::abs(turned("") - std::complex(-1., 2.)), 1e-9);
  EXPECT_LT(std::abs(turned("reflect = true") - std::complex(-1., -2.)), 1e-9);
  EXPECT_LT(std::abs(turned("vertical_flip = true") - std::complex(1., 2.)), 1e-9);
  EXPECT_THAT(load("transform.rotate = 30").notes, Contains(HasSubstr("30.0")));
}

TEST(Fraktaler, RefusesWhatWeLackByName) {
  EXPECT_THAT(loading("transform.exponential_map = true"), refuses("exponential map"));
  EXPECT_THAT(loading("location.real = '1'\nlocation.img = '1'"), refuses("location.img"));
  EXPECT_THAT(loading("[package]\nname = 'x'"), refuses("holds no location"));
}

TEST(Saving, OtherFormatsGiveTheSamePicture) {
  const ScratchFolder folder;
  Location location = unusual_location();
  location.view.julia.reset();
  for (const char* name : {"a.kfr", "b.F3.TOML"}) {
    for (const auto& [rotation, reflected] :
         {std::pair(0., false), {0., true}, {30., true}, {30., false}, {1e-7, false}}) {
      location.view.rotation = rotation;
      location.view.reflected = reflected;
      save_location(folder / name, location);
      EXPECT_EQ(load_location(folder / name).location.view, location.view)
          << name << " " << rotation << " " << reflected;
    }
  }
}

TEST(Saving, KallesColoursSurvive) {
  const ScratchFolder folder;
  const Location location =
      load(kalles + "Colors: 1,2,3,4,5,6,7,8,9,\nIterDiv: 2.5\nColorOffset: 9").location;
  EXPECT_THAT(save_location(folder / "a.kfr", location), IsEmpty());
  EXPECT_EQ(load_location(folder / "a.kfr").location, location);
}

TEST(Saving, ARefusalLeavesTheOldFile) {
  const ScratchFolder folder;
  write_file_atomically(folder / "a.kfr", "old");
  EXPECT_THAT([&] { save_location(folder / "a.kfr", unusual_location()); }, refuses("Julia"));
  EXPECT_THAT([&] { save_location(folder / "a.txt", {}); }, refuses("must end in"));
  EXPECT_EQ(read_file(folder / "a.kfr", 10), "old");
}

TEST(Palettes, EveryFormatGivesTheSameColours) {
  const auto expected = Palette::evenly_spaced("", {{0, 10, 20}, {255, 128, 7}}).stops;
  for (const auto& [name, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"a.MAP", "  0  10  20 Lava ... by nobody\r\n255 128 7\r\n\x1A"},
           {"a.map", "\xEF\xBB\xBF; two\n\n0\t10\t20;dark\n255, 128, 7"},
           {"a.gpl",
            "GIMP Palette\nName: 1 2 3\nColumns: 4\n#\n  0 10 20\tUntitled\n255 128 7 #ff8007\n"},
           {"a.kfp", "FractalType: 3\r\nColors: 20,10,0,7,128,255,\r\n"}}) {
    EXPECT_EQ(palette_from_text(text, name).stops, expected) << text;
  }
}

TEST(Palettes, NameTheLineAndTheCause) {
  const auto reading = [](const char* text) {
    return [text] { palette_from_text(text, "a.map"); };
  };
  EXPECT_THAT(reading("0 0 0\n\n1 2 256000"), refuses("a.map, line 3: blue \"256000\""));
  EXPECT_THAT(reading("0 0 0\n1 2"), refuses("line 2"));
  EXPECT_THAT(reading("0.5 0.5 0.5"), refuses("whole number"));
  EXPECT_THAT(reading("GIMP Palette"), refuses("no colours"));
}

TEST(Gallery, HoldsValidPlacesWithDistinctNames) {
  std::set<std::string> names;
  for (const NamedLocation& place : gallery()) {
    EXPECT_NO_THROW(validate(place.location.view));
    EXPECT_TRUE(names.insert(place.name).second);
  }
  ASSERT_NE(find_location("1E1000"), nullptr);
  EXPECT_EQ(find_location("nowhere"), nullptr);
}

}  // namespace
}  // namespace mscope

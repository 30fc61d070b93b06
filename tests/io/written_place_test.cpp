#include "io/written/written_place.h"
#include "io/written/written_numbers.h"
#include "tests/io/samples.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

LoadedLocation paste(const std::string& text) { return location_from_text(text, "the clipboard"); }
View pasted_view(const std::string& text) { return paste(text).location.view; }
auto pasting(const std::string& text) {
  return [text] { paste(text); };
}

void expect_seahorse(const std::string& text, const char* im = "0.131825904") {
  SCOPED_TRACE(text);
  View view;
  ASSERT_NO_THROW(view = pasted_view(text));
  EXPECT_EQ(view.re.minus(Decimal::parse("-0.743643887")).mantissa, 0);
  EXPECT_EQ(view.im.minus(Decimal::parse(im)).mantissa, 0);
  EXPECT_NEAR(view.radius.approximate().to_double(), 1e-5, 1e-14);
  EXPECT_FALSE(view.reflected || view.julia || !view.formula.is_quadratic());
}

TEST(WrittenPlace, EveryUsualFormIsOnePlaceTheRightWayUp) {
  for (const char* text : written_places) expect_seahorse(text);
  for (const char* text : {
           "(-0.743643887, 0.131825904)",
           "0.131825904i - 0.743643887",
           "**Real axis:** -0.743643887 **Imaginary axis:** 0.131825904 **Zoom:** 200k",
           "re,im,zoom\n-0.743643887,0.131825904,0.2M",
           "X\tY\tR\n-0.743643887\t0.131825904\t1e-5",
           "Re = -0.743643887 Im = 0.131825904 Zoom = 2 x 10 ^ 5",
           "type=mandel center-mag=-0.743643887/0.131825904/1e5",
           "[-0.743643887,0.131825904]",
           "-0.743643887\t0.131825904",
           "-0.743643887\n0.131825904\n",
           "-0,743643887; 0,131825904",
           "-0,743643887 0,131825904",
           "c = –0.743643887 + 0.131825904 i",
           "z = -0.743643887+0.131825904j",
           "-0.743643887 + i 0.131825904",
           "-0.743643887 + 0.131825904*i",
           "-0.743\u202f643\u202f887… + 0.131\u2009825\u2009904… i",
           "-7.43643887e-1 1.31825904E-01",
           "Seahorse valley (picture 14): -0.743643887, 0.131825904 at 200,000×",
           "The Mandelbrot set at -0.743643887 + 0.131825904i, magnified 2e5x.",
           "Re(c) = -.743643887, Im(c) = .131825904, H = .00002",
           "Real part: -0.743643887\nImaginary part: 0.131825904\nZoom level: 200 000",
           "Center X: -0.743643887, Center Y: 0.131825904, Radius: 1·10⁻⁵",
           "centre -0.743643887 0.131825904 zoom 0.2 million",
           "Re = -0,743643887  Im = 0,131825904  Zoom = 2,0e5",
           "re = -0.743643887\nim = 0.131825904\nzoom = 2e5\n",
           "RE:-0.743643887;IM:0.131825904;ZOOM:x200000",
           "Re: -0.7436\\\n43887 Im: 0.131825904 Zoom: 2 \\times 10^{5}",
           R"({"centerX": "-0.743643887", "centerY": 0.131825904, "zoom": 2e+5, "julia": false})",
           "http://10.0.0.1:80/#r=-0.743643887&i=0.131825904&zoom=2e%2B5&width=1920",
           "https://example.org/?center=-0.743643887%2C0.131825904&radius=0.00001",
           "render --re=-0.743643887 --im=0.131825904 --zoom 2e5 --size 1920x1080 -o a.png",
           "xmin=-0.743663887 xmax=-0.743623887 ymin=0.131815904 ymax=0.131835904",
       }) {
    expect_seahorse(text);
  }
  for (const char* text : {"-0.743643887 - 0.131825904i", "-0.743643887-0.131825904i",
                           "-0.743643887 + -0.131825904i", "-0.743643887 − i0.131825904"}) {
    expect_seahorse(text, "-0.131825904");
  }
}

TEST(WrittenPlace, ReadsTheRestOfAView) {
  EXPECT_EQ(pasted_view("x=0.5 y=0.1 power=3").formula.text(), "mandelbrot^3");
  EXPECT_EQ(pasted_view("-1,0").re.text(), "-1");
  EXPECT_EQ(pasted_view("x=-1 y=0 max iterations: 10,000").iterations, 10'000);
  EXPECT_EQ(pasted_view("-1.5, 0.0 with 5000 iterations").iterations, 5000);
  EXPECT_EQ(pasted_view("Julia set for c = -0.8 + 0.156i").julia->im.text(), "0.156");
  EXPECT_EQ(pasted_view("The Burning Ship at -1.76, -0.03").formula.text(), "burning-ship");
  EXPECT_EQ(pasted_view("x --fractal \"Multibrot 3\" --center 0.5 0.1 --zoom 2").formula.text(),
            "mandelbrot^3");
}

TEST(WrittenPlace, TheOneLineFormKeepsTheWholeView) {
  View view = unusual_location().view;
  view.formula = Formula::parse("burning-ship^3,absx sqr rot{30} add");
  view.stretch = {2, 30};
  EXPECT_EQ(pasted_view(view_to_line(view)), view);
  view = {.julia = Julia{Decimal::parse("0"), Decimal::parse("1")}, .stretch = {0.5, -1.5}};
  EXPECT_EQ(pasted_view(view_to_line(view)), view);
  EXPECT_EQ(pasted_view(view_to_line({})), View{});
}

TEST(WrittenPlace, SaysWhichWayImWasRead) {
  using testing::Contains;
  using testing::HasSubstr;
  const std::string start = "Re: -0.75\nIm: 0.1\nZoom: 2E5\nIterations: 500\n";
  EXPECT_FALSE(pasted_view(start).reflected);
  EXPECT_THAT(paste(start).notes, Contains(HasSubstr("Im growing upward")));
  EXPECT_TRUE(pasted_view(start + "IterDiv: 1\n").reflected);
  EXPECT_THAT(paste(start + "IterDiv: 1\n").notes, Contains(HasSubstr("Im grows downward")));
  EXPECT_TRUE(location_from_text(start, "a.KFR").location.view.reflected);
}

TEST(WrittenPlace, WhatIsAmbiguousOrDamagedNamesItsCause) {
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"-0.75, 0.1, 0.001", "a zoom, a radius or a width"},
           {"-0.75+0.1I @ 2e5", "third number"},
           {"x=-0.743,643,887 y=0.131", "followed by"},
           {"x=-0.7436O3887 y=0.131", "followed by"},
           {"x=-0.75 y=0.1 zoom=1:2000", "followed by"},
           {"x=-0.75 y=0.1 radius=1.0D-5", "followed by"},
           {"-0,75", "only one number"},
           {"Re: -0.75", "no imaginary part"},
           {"x=-0.75 y=0.1 scale=300", "in place of \"scale\""},
           {"x=-0,75 y=0,1 zoom=1.500", "thousands"},
           {"x=-0.75 y=0.1 zoom=2,500e3", "thousands or decimals"},
           {"x=-0.75 y=0.1 zoom=2×105", "2×10^5"},
           {"x=-0.75 y=0.1 zoom=2^40", "followed by"},
           {"Re: -0.7512\n3456\nIm: 0.1", "join it again"},
           {"x=-0.75 y=0.1 x=0.3 y=0.2", "twice"},
           {"-0.75+0.1i or 0.3+0.5i", "several pairs"},
           {"A Julia set near Re=0.1 Im=0.2", "its constant"},
           {"x=0 y=0 fractal=newton", "newton"},
           {"x=0 y=0 zoom=-3", "must be positive"},
           {"Meet me on 2020-10-12 at 9:30", "holds no location"}}) {
    EXPECT_THAT(pasting(text), refuses(cause)) << text;
  }
}

const std::string seahorse = "Re: -0.743643887\nIm: 0.131825904\n";

TEST(WrittenPlace, OnlyWholeLabelsCountAndTheyHaveUnits) {
  for (const char* lines :
       {"Zoom: 200000\nEscape radius: 2", "escapeRadius = 2, zoom = 2e5", "Half width: 1e-5",
        "Diameter of the picture: .00002", "Zoom: 200000\nRadius: 1e-5",
        "Zoom: 2e5 (roughly)\nPeriod: 12\nColour rotation: 30", "Zoom: 2e5\nMinimum iterations: 50",
        "magn=2e5 entry=\"Mandelbrot\" p_power=2/0 p_start=0/0"}) {
    expect_seahorse(seahorse + lines);
    EXPECT_EQ(pasted_view(seahorse + lines).iterations, std::nullopt);
    EXPECT_EQ(pasted_view(seahorse + lines).rotation, 0);
  }
  EXPECT_NEAR(pasted_view(seahorse + "Rotation: 1.5708 rad").rotation, 90, 1e-3);
  EXPECT_EQ(pasted_view(seahorse + "Rotation: 30 degrees Zoom: 5").rotation, 30);
  for (const char* limit : {"N=5000", "Maximum iteration count: 5000"})
    EXPECT_EQ(pasted_view(seahorse + limit).iterations, 5000);
  EXPECT_EQ(pasted_view(seahorse + "--zoom 0.5").radius.text(), "4");
  for (const char* text : {"Re: －0.743643887 Im: 0.131825904", "&minus;0.743643887 + 0.131825904i",
                           "<box><xmin>-0.743663887</xmin><xmax>-0.743623887</"
                           "xmax>\n<ymin>0.131815904</ymin><ymax>0.131835904</ymax></box>"}) {
    expect_seahorse(text);
  }
}

TEST(WrittenPlace, ALineThatMayMoveThePlaceIsQuotedInARefusal) {
  for (const std::string line : {"Zoom exponent: 5",
                                 "log10(zoom) = 5",
                                 "Zoom (log10): 5",
                                 "Log of the zoom: 5",
                                 "Zoom (power of 2): 17",
                                 "Rotation: 30 deg clockwise",
                                 "Zoom: 5 e 3",
                                 "Flip: vertical",
                                 "Degree: 3",
                                 "Zoom: 3 quadrillion",
                                 "Zoom: 20 octaves",
                                 "Zoom: 500%",
                                 "Zoom: very deep",
                                 "Rotation: 0.25 turns",
                                 "Rotation (rad): 1.57",
                                 "Pixel size: 1e-9",
                                 "Seed: -0.8, 0.156",
                                 "Offset x: 0.001",
                                 "N=3",
                                 "Vergroesserung: 200000",
                                 "p_power=3/0"}) {
    EXPECT_THAT(pasting(seahorse + line), refuses(line));
    EXPECT_THROW(paste(seahorse + line), UnclearPlace) << line;
  }
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {seahorse + "Zoom: 1 : 200000", "followed by"},
           {seahorse + "zoom = 0.005", "the picture's size"},
           {seahorse + "Zoom: 200000\nRadius: 2", "disagree"},
           {seahorse + "Type: Phoenix", "phoenix"},
           {"➖0.75, 0.1", "may be a sign"},
           {"&plusmn;0.75, 0.1", "may be a sign"},
           {"center=0.25/0.3 magn=2 entry=\"Phoenix\"", "phoenix"}}) {
    EXPECT_THAT(pasting(text), refuses(cause)) << text;
  }
}

TEST(WrittenPlace, ALabelledLineNeverMovesAPlaceSilently) {
  constexpr std::array qualifiers{"Escape", "Minimum", "Log",   "Pixel", "Colour",
                                  "Seed",   "Inverse", "Mouse", "Start"};
  constexpr std::array labels{"radius", "zoom", "exponent", "power",  "angle", "iterations",
                              "width",  "re",   "im",       "centre", "scale", "rotation"};
  constexpr std::array values{"2", "0.5", "1e-9", "3 turns", "0.1, 0.2", "50%"};
  const std::string place = seahorse + "Zoom: 200000\n";
  const View usual = pasted_view(place);
  std::mt19937 random(1);
  const auto any = [&](const auto& list) { return std::string(list[random() % list.size()]); };
  for (int run = 0; run < 2000; ++run) {
    const std::string line = any(qualifiers) + any(std::array{" ", "_", "-", ""}) + any(labels) +
                             any(std::array{": ", "=", " "}) + any(values) + "\n";
    try {
      EXPECT_EQ(pasted_view(run % 2 == 0 ? place + line : line + place), usual) << line;
    } catch (const InputError&) {
      continue;
    }
  }
}

TEST(WrittenPlace, FilesOpenInsideLinksFencesAndOtherNames) {
  const View xaos = pasted_view("(initstate)(maxiter 5000)(view -0.7436 0.1318 0.002 0.002)");
  EXPECT_EQ(pasted_view("https://xaos.app?(maxiter 5000)(view -0.7436 0.1318 0.002 0.002)"), xaos);
  EXPECT_EQ(
      pasted_view("https://xaos.app/?%28maxiter%205000)(view%20-0.7436%200.1318%200.002%200.002)"),
      xaos);
  EXPECT_EQ(
      paste("Look:\n```toml\n" + location_to_text(unusual_location()) + "```\nNice, no?").location,
      unusual_location());
  expect_seahorse("```\n" + seahorse + "```\nZoom: 200000");
  EXPECT_FALSE(entries_from_text("IterDiv: 1\nColors: 1,2,3,\n", "a.kfp.txt").front().has_view);
}

TEST(WrittenNumbers, ACommaHasOneMeaningOrIsRefused) {
  const auto count = [](const char* text) { return parse_written_count(text, "It", 1, INT64_MAX); };
  EXPECT_EQ(count("2,5e3"), 2500);
  for (const char* text :
       {"1,250,000", "1250,000", "1 250 000", "1.250.000", "1’250’000", "1.25e6"})
    EXPECT_EQ(count(text), 1'250'000) << text;
  for (const char* text : {"1,0000", "1,00", "60.000", "2,5", "1,000,00", "12 34", "many"})
    EXPECT_THAT([&] { count(text); }, refuses("It \"")) << text;
  for (const char* text : {"0,1", " +0.1i", ",1", "0,100", "1×10⁻¹"}) {
    EXPECT_EQ(parse_written_number(text, NumberKind::coordinate, "Im").approximate().to_double(),
              0.1);
  }
}

}  // namespace
}  // namespace mscope

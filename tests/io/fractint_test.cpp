#include <fmt/format.h>

#include "base/files.h"
#include "tests/io/samples.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

using testing::HasSubstr;

std::string par(const std::string& words) { return "A { reset=2004 " + words + "\n}"; }

/// The text of the formula that a view gives to an entry with that heading.
std::string formula_for(const std::string& words, const std::string& heading = "F") {
  const std::string entry = "\nfrm:" + heading + " {\n z = p1: z = fn1(z) + pixel, |z| < maxit\n}";
  return view_in_file(par("type=formula formulaname=f " + words) + entry, "a.par").formula.text();
}

std::string value_in(const View& view, const std::string& name) {
  for (const auto& parameter : view.formula.parameters()) {
    if (parameter.name == name) return parameter.value;
  }
  return "absent";
}

TEST(Fractint, ListsEveryViewWithWhyItDoesNotOpen) {
  const std::vector<FileEntry> entries = entries_from_text(sample_par, "a.par");
  ASSERT_EQ(entries.size(), 3);
  EXPECT_EQ(view_to_line(entries[0].loaded.location.view),
            "--re -0.75 --im +0.125 --radius 0.0025 --iterations 500 --rotation -30");
  EXPECT_THAT(entries[1].refusal, testing::HasSubstr("\"plasma\""));
  EXPECT_EQ(choose_entry(entries, "a.par", "dust").loaded.location.view.julia->im.text(), "0.156");
  EXPECT_EQ(choose_entry(entries, "a.par", "3").name, "Dust");
  EXPECT_THAT(choose_entry(entries, "a.par").loaded.notes[0], testing::HasSubstr("3 entries"));
  EXPECT_THAT([&] { choose_entry(entries, "a.par", "2"); }, refuses("line 11"));
  EXPECT_THAT([&] { choose_entry(entries, "a.par", "4"); }, refuses("from 1 to 3"));
  const auto& stops = entries[0].loaded.location.colouring.palette.stops;
  EXPECT_EQ(stops[1].colour, (Rgb{255, 0, 0}));
  EXPECT_EQ(stops[2].colour, (Rgb{170, 0, 85}));
  EXPECT_EQ(stops[255].colour, (Rgb{0, 255, 0}));
}

TEST(Fractint, CornersLieAtThePicturesCorners) {
  // The second view is turned, skewed and stretched, and the third is mirrored.
  for (const auto& [left, right, bottom, top, x, y] : {std::array{-2.0, 1.0, -0.5, 0.5, -2.0, -0.5},
                                                       {-1.0, 0.5, 0.25, 0.75, -0.75, -0.5},
                                                       {1.0, -1.0, -0.5, 0.5, 1.0, -0.5}}) {
    const View view = view_in_file(
        par(fmt::format("corners={}/{}/{}/{}/{}/{}", left, right, bottom, top, x, y)), "a.par");
    expect_at(view, {0, 0}, {left, top});
    expect_at(view, {400, 300}, {right, bottom});
    expect_at(view, {0, 300}, {x, y});
  }
  const View deep = view_in_file(
      par("corners=0.30000000000000000000000/0.30000000000000000000008/0/6e-23"), "a.par");
  EXPECT_EQ(deep.re.text(), "0.30000000000000000000004");
  EXPECT_EQ(deep.stretch, Stretch{});
}

TEST(Fractint, TheMagnificationIsWidenedSkewedAndThenTurnedClockwise) {
  const View view = view_in_file(par("center-mag=0/0/2/0.5/90/45"), "a.par");
  expect_at(view, {400, 150}, {0, -4 / 3.0});
  expect_at(view, {200, 0}, {0.5, -0.5});
  EXPECT_EQ(view_in_file(par("center-mag=0/0/1e+500"), "a.par").radius.text(), "1e-500");
  EXPECT_EQ(view_in_file(par("type=manzpower params=0/0/5/0"), "a.par").formula.text(),
            "mandelbrot^5");
  EXPECT_EQ(view_in_file(par("center-mag=0/0/1/1.3333 viewwindows=1/1/yes/0/0"), "a.par").stretch,
            Stretch{});
}

TEST(Fractint, WhatWouldBeAnotherPictureIsRefused) {
  for (const auto& [words, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"type=formula formulaname=Mix4", "Mix4"},
           {"type=formula", "no formulaname="},
           {"type=ifs", "the type \"ifs\""},
           {"type=mandel inside=startrail", "inside=startrail"},
           {"type=mandel inside=bof62", "inside="},
           {"type=mandel passes=t fillcolor=3", "fillcolor="},
           {"type=mandel ranges=9/5", "rising"},
           {"type=mandel symmetry=sideways", "symmetry="},
           {"type=mandelfn function=sine", "sine"},
           {"center-mag=0/0/1.2\n34e+012", "broken across lines"},
           {"corners=0/0/0/1", "no width"},
           {"colors=@other.map", "no view"}}) {
    EXPECT_THAT(opening_file(par(words), "a.par"), refuses(cause)) << words;
  }
  EXPECT_FALSE(entries_from_text("A { colors=000<254>zzz }", "a.par")[0].has_view);
  EXPECT_THAT(opening_file("A { type=mandel center-mag=0/0/12", "a.par"), refuses("cut short"));
  EXPECT_THAT(opening_file("A { reset=3D1960 type=3Dmandel }", "a.par"), refuses("=3D"));
}

TEST(Fractint, AWidthWithinTwoPerCentIsRoundedOff) {
  expect_at(view_in_file(par("center-mag=0/0/1/0.985"), "a.par"), {400, 0}, {4 / 3.0, 1});
  expect_at(view_in_file(par("center-mag=0/0/1/0.8"), "a.par"), {400, 0}, {5 / 3.0, 1});
}

TEST(Fractint, PlainViewsKeepOurOwnFormulasAtAnyDepth) {
  for (const char* words : {"center-mag=-1.75/0/1e200 logmap=900 inside=maxiter symmetry=xaxis",
                            "center-mag=0/1/1e10 bailout=100 ranges=0/9/20"}) {
    const Location location = location_from_text(par(words), "a.par").location;
    EXPECT_EQ(location.view.formula, Formula()) << words;
    EXPECT_FALSE(traces_for(location.colouring).any()) << words;
  }
  for (const char* words : {"params=0.1/0", "invert=1/0/0", "bailoutest=real", "symmetry=yaxis"})
    EXPECT_NE(view_in_file(par(fmt::format("type=mandel {}", words)), "a.par").formula, Formula());
}

TEST(Fractint, AFormulaTakesTheViewsValuesAndKeepsThemInOurFormat) {
  const Location location =
      location_from_text(
          par("type=formula formulaname=Mix params=1/2/3.5 function=tan/exp ismand=n "
              "maxiter=90 inside=bof60 potential=200/10/50 ranges=0/-2/9/50") +
              "\nfrm:MIX { ; by nobody\n z = p2*ismand: z = fn2(z) + pixel, |z| < 4 }",
          "a.par")
          .location;
  EXPECT_EQ(value_in(location.view, "p2"), "3.5,0");
  EXPECT_EQ(value_in(location.view, "fn2"), "exp");
  EXPECT_THAT(value_in(location.view, "ismand"), testing::StartsWith("0"));
  EXPECT_THAT(location.view.formula.text(), HasSubstr("by nobody"));
  EXPECT_EQ(location.view.iterations, 89);
  EXPECT_EQ(location_from_text(location_to_text(location), "saved").location, location);
}

TEST(Fractint, SymmetryAppliesOnlyWhereFractintWouldUseIt) {
  EXPECT_THAT(formula_for("", "F(XYAXIS)"), HasSubstr("F(xyaxis)"));
  EXPECT_THAT(formula_for("center-mag=5/0/1", "F (XYAXIS)"), HasSubstr("F(xaxis)"));
  EXPECT_THAT(formula_for("params=1/0", "F(XAXIS_NOIMAG)"), HasSubstr("F(xaxis)"));
  EXPECT_THAT(formula_for("symmetry=origin outside=real"), HasSubstr("F(origin)"));
  for (const char* words : {"symmetry=none", "center-mag=0/0/1/1/30", "center-mag=0/5/1",
                            "decomp=8", "outside=real", "invert=1/0/1", "params=0/1"}) {
    EXPECT_THAT(formula_for(words, "F(XAXIS_NOIMAG)"), testing::StartsWith("F {")) << words;
  }
}

TEST(Fractint, AFormulaSeesTheAuthorsLimitAndView) {
  EXPECT_THAT(formula_for("maxiter=77"), HasSubstr("maxit = (77,0)"));
  const std::string text =
      view_in_file(par("type=formula formulaname=V center-mag=1/2/4/-0.5/0/45") +
                       "\nfrm:V { z = z*z + pixel + center + magxmag + rotskew, |z| < 4 }",
                   "a.par")
          .formula.text();
  EXPECT_THAT(text, HasSubstr("center = (1,2)"));
  EXPECT_THAT(text, HasSubstr("magxmag = (4,-0.5)"));
  EXPECT_THAT(text, testing::ContainsRegex("rotskew = .0,(45|44.99999+).:"));
}

TEST(Fractint, FindsItsFormulasAndPalettesNearbyInAnyCase) {
  const ScratchFolder library;
  for (const char* folder : {"par", "Formula", "maps", "private"})
    std::filesystem::create_directory(library / folder);
  const auto formula = [](const char* name, int bailout) {
    return fmt::format("{} {{\r\n z = 0: z = z*z + pixel, |z| < {}\r\n}}\r\n", name, bailout);
  };
  write_file_atomically(library / "par/NEAR.FRM", formula("One", 11) + formula("one", 12));
  write_file_atomically(library / "Formula/far.frm", formula("A_name_longer_than_eighteen", 13));
  write_file_atomically(library / "private/secret.frm", formula("One", 14));
  write_file_atomically(library / "maps/Two.map", "1 2 3\n4 5 6\n");
  const auto entry = [&](const std::string& words) {
    write_file_atomically(
        library / "par/a.par",
        par("type=formula " + words) + "\n" + formula("frm:One", 15) + formula("frm:Own", 16));
    return load_entries(library / "par/a.par").front().loaded;
  };
  for (const auto& [words, bailout] : std::initializer_list<std::pair<const char*, const char*>>{
           {"formulafile=c:\\frm\\near.frm formulaname=ONE", "11"},
           {"formulafile=Far formulaname=A_name_longer_than", "13"},
           {"formulafile=../private/secret.frm formulaname=one", "15"},
           {"formulafile=near.frm formulaname=own", "16"}}) {
    EXPECT_THAT(entry(words).location.view.formula.text(), HasSubstr(bailout)) << words;
  }
  EXPECT_THAT([&] { entry("formulafile=near.frm formulaname=x"); }, refuses("neither in"));
  EXPECT_THAT([&] { entry("formulafile=gone.frm formulaname=x"); }, refuses("\"gone.frm\""));
  EXPECT_EQ(entry("formulaname=own colors=@two").location.colouring.interior, (Rgb{4, 5, 6}));
  EXPECT_THAT(entry("formulaname=own colors=@gone.map").notes.at(0), HasSubstr("gone.map"));
}

TEST(Fractint, AFileOfFormulasListsEachOne) {
  const std::string frm =
      "comment { Any words. }\n"
      "Good(XAXIS) [function=cos params=2/0] {\n z = p1: z = fn1(z)*pixel, |z| < 50\n}\n"
      "Bad { z = pixel: z = z*(z + 1, |z| < 4 }\nCut { z = pixel:";
  for (const char* name : {"a.FRM", "The clipboard"}) {
    const std::vector<FileEntry> entries = entries_from_text(frm, name);
    ASSERT_EQ(entries.size(), 3);
    EXPECT_EQ(entries[0].name, "Good");
    EXPECT_EQ(value_in(entries[0].loaded.location.view, "fn1"), "cos");
    EXPECT_FALSE(entries[0].loaded.has_colouring);
    EXPECT_THAT(entries[1].refusal, HasSubstr("line 5"));
    EXPECT_THAT(entries[2].refusal, HasSubstr("cut short"));
  }
}

TEST(Fractint, AnEntryWithNoColoursHasThoseOfVga) {
  const auto stops =
      location_from_text(par("type=mandel"), "a.par").location.colouring.palette.stops;
  EXPECT_EQ(stops.at(6).colour, (Rgb{170, 85, 0}));
  EXPECT_EQ(stops.at(33).colour, (Rgb{65, 0, 255}));
  EXPECT_EQ(stops.at(247).colour, (Rgb{44, 48, 65}));
  EXPECT_FALSE(location_from_text("center-mag=0/0/1", "pasted").has_colouring);
}

}  // namespace
}  // namespace mscope

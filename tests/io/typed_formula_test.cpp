// The library, and typed formulas in all that stores a view.
#include <set>

#include "fractal/program/pixel_program.h"
#include "fractal/program/typed_job.h"
#include "io/json.h"
#include "io/places/formula_library.h"
#include "io/places/place_finder.h"
#include "io/store/settings.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

std::vector<Formula> awkward_formulas() {
  return {Formula::parse("-z^3 + a*z² + [r - x]c")
              .with_start("k/2 + c")
              .with_parameters(std::vector<FormulaParameter>{
                  {"a", "0.12345678901234567890123456789,-1e-40"}, {"k", "-2"}, {"r", "3"}}),
          Formula::parse("burning-ship, tricorn").with_start("0.5"),
          Formula::parse("Odd\"Name$(XAXIS) { ; it's \"quoted\", \"\"\" ''' \\n zoom=5 # ü\n"
                         "\tz = pixel, re = 3, type = 1 : ; --radius 7 `date`\n"
                         "  if (real(z) != 0 && |z| > 1)\n"
                         "    z = fn1(z)*p1 + \\\n pixel\n"
                         "  else\n"
                         "    z = z*z + re\n"
                         "  endif\n"
                         "  |z| < 4 ; ```\n"
                         "}\n")
              .with_parameters(std::vector<FormulaParameter>{{"fn1", "cos"}, {"p1", "0.5,1"}})};
}

TEST(TypedFormulas, LocationsBookmarksAndSettingsHoldThemWhole) {
  for (const Formula& formula : awkward_formulas()) {
    const Location location{{.formula = formula}};
    const LoadedLocation loaded = location_from_text(location_to_text(location), "a.toml");
    EXPECT_EQ(loaded.location, location) << loaded.location.view.formula.text();
    EXPECT_THAT(loaded.notes, testing::IsEmpty());
    EXPECT_EQ(settings_from_text(settings_to_text({.location = location})).location, location);
    const ScratchFolder folder;
    Bookmark bookmark{"a", location};
    save_bookmark(folder / "bookmarks", bookmark);
    EXPECT_EQ(load_bookmarks(folder / "bookmarks").bookmarks.at(0).location, location);
  }
}

TEST(TypedFormulas, TheLineOfOptionsHoldsAllButTheCommentsAndIsSafeInAShell) {
  for (const Formula& formula : awkward_formulas()) {
    const std::string line = view_to_line({.formula = formula});
    EXPECT_EQ(line.find_first_of("\n$`\\"), std::string::npos) << line;
    View view = location_from_text(line, "the clipboard").location.view;
    EXPECT_EQ(view_to_line(view), line);
    EXPECT_EQ(view.formula.start(), formula.start());
    EXPECT_EQ(view.formula.parameters(), formula.parameters());
    view.formula = {};
    EXPECT_EQ(view, View());
  }
}

TEST(TypedFormulas, APastedLineMayBeTypedByHand) {
  const auto formula_in = [](const std::string& options) {
    return location_from_text("--re 0 --im 0 --radius 2 " + options, "it").location.view.formula;
  };
  const Formula cubic = Formula::parse("z^3 - a*z + c").with_parameter("a", "0.7,1");
  EXPECT_EQ(formula_in("--parameter=a=0.7,1 --formula='z^3 - a*z + c'"), cubic);
  EXPECT_EQ(formula_in("--formula “z^3 - a*z + c” --parameter a=0.7,1"), cubic);
  EXPECT_EQ(formula_in("--formula nova").start(), "1");
  EXPECT_THAT([&] { formula_in("--formula \"z^3 + c"); }, refuses("never closed"));
  EXPECT_THAT([&] { formula_in("--parameter a=1"); }, refuses("no parameter"));
}

TEST(TypedFormulas, JsonHasTheStartAndTheParameters) {
  const auto json = view_json<nlohmann::json>(find_library_formula("nova")->location().view);
  EXPECT_EQ(json["start"], "1");
  EXPECT_EQ(json["parameters"].dump(), R"({"a":"1"})");
}

TEST(FormulaLibrary, EachHasItsOwnNameAndFirstView) {
  std::set<std::string> names;
  for (const Family& family : families()) names.emplace(family.name);
  for (const LibraryFormula& entry : formula_library()) {
    SCOPED_TRACE(entry.name);
    EXPECT_TRUE(names.insert(entry.name).second);
    const Location& location = entry.location();
    EXPECT_TRUE(location.view.formula.is_typed());
    EXPECT_EQ(formula_from_text(entry.name, ""), location.view.formula);
    EXPECT_EQ(first_view(location.view.formula), location.view);
    EXPECT_EQ(PlaceFinder().find("formula:" + entry.name, "").location, location);
  }
}

TEST(FormulaLibrary, ASliderChangesTheProgramOnlyWithTheWayThatOrbitsEnd) {
  const auto program_key = [](const Formula& formula) {
    return typed::program_of(make_job({.formula = formula}, {8, 8}, 10, {}, nullptr)).key;
  };
  const auto ending = [](const Formula& formula) {
    const std::string& remark = formula.remark();
    return remark.substr(std::min(remark.find("ends when"), remark.size()));
  };
  for (const LibraryFormula& entry : formula_library()) {
    const Formula& formula = entry.location().view.formula;
    std::map<std::string, std::string> keys{{ending(formula), program_key(formula)}};
    for (const FormulaParameter& parameter : formula.parameters()) {
      if (parameter.is_function()) continue;
      for (const char* value : {"1.25", "1", "-0.613", "0.4,0.7"}) {
        const Formula moved = formula.with_parameter(parameter.name, value);
        EXPECT_EQ(keys.try_emplace(ending(moved), program_key(moved)).first->second,
                  program_key(moved))
            << entry.name << " with " << parameter.name << "=" << value;
      }
    }
  }
}

}  // namespace
}  // namespace mscope

#include "explore/variations.h"

#include <gtest/gtest.h>

#include <set>

#include "colour/looks.h"
#include "io/options/options.h"
#include "io/places/formula_library.h"

namespace mscope {
namespace {

std::vector<Variation> eight_of(const Location& location, Trait trait, Boldness boldness) {
  Dice dice(5);
  std::vector<Variation> variations = vary(location, trait, boldness, 8, dice);
  EXPECT_EQ(variations.size(), 8);
  return variations;
}

TEST(Variations, KeepToTheirTraitAndReachEveryControl) {
  std::set<std::string> changed;
  for (const Look& look : built_in_looks()) {
    for (const Trait trait : {Trait::colours, Trait::light}) {
      for (const auto& [location, words] :
           eight_of({.colouring = look.colouring}, trait, Boldness::a_lot)) {
        SCOPED_TRACE(look.name + ": " + words);
        EXPECT_EQ(location.view, View());
        EXPECT_TRUE(trait == Trait::colours ||
                    location.colouring.palette == look.colouring.palette);
        for (const OptionOf<Colouring>& option : colour_options()) {
          if (option.get(location.colouring) == option.get(look.colouring)) continue;
          EXPECT_EQ(option.shapes_light, trait == Trait::light) << option.key;
          changed.insert(option.key);
        }
      }
    }
  }
  for (const OptionOf<Colouring>& option : colour_options()) {
    if (option.control.label == nullptr || option.group() != option.key) continue;
    EXPECT_EQ(changed.contains(option.key), option.key != "distance") << option.key;
  }
}

TEST(Variations, ALittleIsLessThanALot) {
  const Location julia{{.julia = Julia{Decimal::parse("-0.8"), Decimal::parse("0.156")}}};
  const auto moves = [&](const Location& from, Boldness boldness) {
    std::vector<double> sizes;
    for (const Variation& each : eight_of(from, Trait::formula, boldness))
      sizes.push_back(
          std::abs(each.location.view.julia->re.minus(from.view.julia->re).to_double()));
    return std::ranges::minmax(sizes);
  };
  EXPECT_GT(moves(julia, Boldness::a_little).min, 0);
  EXPECT_LT(moves(julia, Boldness::a_little).max, moves(julia, Boldness::a_lot).min);

  Location deep = julia;
  deep.view.radius = Decimal::parse("1e-40");
  EXPECT_GT(moves(deep, Boldness::a_lot).min, 0);
  EXPECT_LT(moves(deep, Boldness::a_lot).max, 1e-40);
}

TEST(Variations, ChangeTheParametersOfEveryFormulaThatHasThem) {
  EXPECT_NE(why_cannot_vary({}, Trait::formula), "");
  int varied = 0;
  for (const LibraryFormula& entry : formula_library()) {
    const Location& location = entry.location();
    if (!why_cannot_vary(location, Trait::formula).empty()) continue;
    ++varied;
    for (const Boldness boldness : {Boldness::a_little, Boldness::a_lot}) {
      SCOPED_TRACE(entry.name);
      for (const Variation& each : eight_of(location, Trait::formula, boldness)) {
        EXPECT_EQ(each.location.colouring, location.colouring);
        EXPECT_EQ(each.location.view.formula.text(), location.view.formula.text());
      }
    }
  }
  EXPECT_GT(varied, 5);
}

}  // namespace
}  // namespace mscope

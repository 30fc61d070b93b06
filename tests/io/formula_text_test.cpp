#include "fractal/formula/formula.h"

#include "tests/io/support.h"

namespace mscope {
namespace {

auto parsing(const std::string& text) {
  return [text] { Formula::parse(text, "--formula"); };
}

std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

TEST(FormulaText, NamesAndOperationsAgree) {
  EXPECT_EQ(Formula::parse("mandelbrot"), Formula());
  EXPECT_EQ(Formula::parse(" Burning Ship ^ 3 "), Formula::parse("absx absy store sqr mul add"));
  EXPECT_EQ(Formula::parse("NEGY\tsqr add,sqr sqr absx add").text(), "tricorn, celtic^4");
  EXPECT_EQ(Formula::parse("sqr rot{-1.50} add").text(), "sqr rot{-1.5} add");
  for (const Family& family : families()) {
    for (int power = 3; power <= Phase::max_named_power; ++power) {
      const std::string text = std::string(family.name) + "^" + std::to_string(power);
      EXPECT_EQ(Formula::parse(text).text(), text);
      EXPECT_EQ(Formula::parse(text).highest_degree(), power);
    }
  }
}

TEST(FormulaText, AFaultIsGivenItsPlace) {
  EXPECT_THAT(parsing(""), refuses("--formula is empty"));
  EXPECT_THAT(parsing("tricorn,"), refuses("--formula, phase 2 is empty"));
  EXPECT_THAT(parsing("ship"), refuses("\"ship\" is not a known name. Give one of mandelbrot, "));
  EXPECT_THAT(parsing("celtic, sqr abs add"), refuses("phase 2, word 2: \"abs\" is not one of"));
  EXPECT_THAT(parsing("sqr add sqr add"), refuses("word 2: add must come once"));
  EXPECT_THAT(parsing("absx sqr"), refuses("the last word must be add"));
  EXPECT_THAT(parsing("sqr rot add"), refuses("word 2: \"rot\" needs an angle"));
  EXPECT_THAT(parsing("sqr rot{nan} add"), refuses("word 2: the angle"));
  EXPECT_THAT(parsing("sqr rot{1);} add"), refuses("word 2: the angle"));
  EXPECT_THAT(parsing("absx add, negy add"), refuses("never raises z to a power"));
  for (const char* power : {"", "1", "17", "2.5", "-2"}) {
    EXPECT_THAT(parsing(std::string("tricorn^") + power), refuses("whole number from 2 to 16"));
  }
}

TEST(FormulaText, SizeIsLimited) {
  EXPECT_EQ(Formula::parse(repeated("tricorn,", 63) + "celtic").cycle_length(), 64);
  EXPECT_THAT(parsing(repeated("tricorn,", 64) + "celtic"), refuses("65 phases; the limit is 64"));
  EXPECT_EQ(Formula::parse(repeated("sqr ", 5) + "add").highest_degree(), 32);
  EXPECT_THAT(parsing(repeated("sqr ", 6) + "add"),
              refuses("word 6: this raises z to the power 64"));
  EXPECT_THAT(parsing(repeated("negx ", 32) + "sqr add"), refuses("word 33: a phase may have 32"));
  EXPECT_THAT(parsing("sqr rot{1e7} add"), refuses("within 1000000 degrees"));
}

}  // namespace
}  // namespace mscope

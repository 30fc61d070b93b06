// Formulas and stretch in our own files and in other programs'.

#include <fmt/format.h>

#include <glm/glm.hpp>

#include "base/files.h"
#include "io/store/settings.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

using testing::HasSubstr;

View view_in(const std::string& text) { return location_from_text(text, "a file").location.view; }
std::string formula_in(const std::string& text) { return view_in(text).formula.text(); }
auto opening(const std::string& text) {
  return [text] { view_in(text); };
}
std::string hybrid(const std::string& value) {
  return "FractalType: 14\nUseHybridFormula: 1\nHybridFormula: " + value;
}

const std::string no_term = ";0,0,0,0,0,0,0;0";
const std::string square_line = "|0,0,0,0,2,1,0" + no_term;
const std::string ship_line = "|1,1,0,0,2,1,0" + no_term;
const Location ship{{.formula = Formula::parse("burning-ship"), .stretch = {2.5, -30}}};

glm::dmat2 turning(double degrees) {
  const double angle = glm::radians(degrees);
  return {std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle)};
}
glm::dmat2 stretching(double factor, double degrees) {
  return turning(degrees) * glm::dmat2(factor, 0, 0, 1 / factor) * turning(-degrees);
}
const glm::dmat2 mirror(1, 0, 0, -1);

/// `matrix` takes pixels right of and above the centre to an offset in the plane, in pixels.
void expect_offsets(const View& view, const glm::dmat2& matrix) {
  const Size size{100, 100};
  for (const glm::dvec2 pixels : {glm::dvec2(3, 0), glm::dvec2(0, 7)}) {
    const ComplexExp offset = offset_of(view, size, {50 + pixels.x, 50 - pixels.y});
    const auto found = (offset * (FloatExp(1) / pixel_size(view, size))).to_double();
    EXPECT_NEAR(found.real(), (matrix * pixels).x, 1e-9);
    EXPECT_NEAR(found.imag(), (matrix * pixels).y, 1e-9);
  }
}

/// One step from a point in each quadrant, which tells two spellings of a phase from two phases.
std::vector<std::complex<double>> images_under(const Phase& phase) {
  using Kind = Operation::Kind;
  std::vector<std::complex<double>> images{{1, 2}, {-2, 1}, {-1, -2}, {2, -1}};
  for (std::complex<double>& z : images) {
    std::complex<double> stored = z;
    for (const Operation& operation : phase.operations) {
      const Kind kind = operation.kind;
      if (kind == Kind::absx || kind == Kind::negx)
        z.real(kind == Kind::absx ? std::abs(z.real()) : -z.real());
      if (kind == Kind::absy || kind == Kind::negy)
        z.imag(kind == Kind::absy ? std::abs(z.imag()) : -z.imag());
      if (kind == Kind::store) stored = z;
      if (kind == Kind::sqr || kind == Kind::mul) z *= kind == Kind::sqr ? z : stored;
    }
  }
  return images;
}

TEST(FormulaFiles, OurOwnFormatKeepsThem) {
  const auto text = [](const View& view) { return location_to_text({view}); };
  for (const View& view : {View{.formula = Formula::parse("sqr rot{0.1} add, tricorn^5")},
                           View{.stretch = {1 / 3.0, 1e-9}}}) {
    EXPECT_EQ(view_in(text(view)), view);
  }
  const std::string start = text({}).substr(0, text({}).find("rotation"));
  EXPECT_THAT(opening(start + "formula = 'sqr ad'"), refuses("line 8: view.formula, word 2"));
  EXPECT_THAT(opening(start + "stretch = 2"), refuses("view.stretch.factor is missing"));
  EXPECT_THAT(opening(start + "stretch.factor = 0"),
              refuses("view.stretch.factor \"0\" must be from"));
}

TEST(FormulaFiles, SettingsKeepThem) {
  const ScratchFolder folder;
  Settings settings{.location = ship, .retreat = ship};
  settings.location.view.re = Decimal::parse("-1.762");
  save_settings(folder / "settings.json", settings, {});
  EXPECT_EQ(load_settings(folder / "settings.json").settings, settings);
  EXPECT_EQ(settings_from_text(settings_to_text(settings)), settings);
}

TEST(FormulaFiles, FraktalerBlocks) {
  EXPECT_EQ(formula_in("[[formula]]\nabs_x = true\nabs_y = true\npower = 3"), "burning-ship^3");
  EXPECT_EQ(formula_in("[[formula]]\nneg_y = true\nabs_x = true"), "perpendicular-mandelbrot");
  EXPECT_EQ(formula_in("[[formula]]\npower = 5\nopcodes = 'sqr absx add'"), "celtic");
  EXPECT_EQ(formula_in("[[formula]]\n[[formula]]\nneg_y = true\n[[formula]]\n[[formula]]"),
            "mandelbrot, tricorn, mandelbrot, mandelbrot");
  EXPECT_EQ(view_in("[[formula]]\n[[formula]]\nopcodes = 'store mul add'").formula, Formula());

  EXPECT_THAT(opening("[[formula]]\n[[formula]]\nopcodes = 'sqr sin add'"),
              refuses("formula, phase 2, word 2: \"sin\""));
  EXPECT_THAT(opening("[[formula]]\nopcodes = 'sqr add,sqr add'"), refuses("no comma"));
  EXPECT_THAT(opening("[[formula]]\npower = 33"), refuses("line 2: formula.0.power"));
  EXPECT_THAT(opening("[[formula]]\nabsx = true"), refuses("formula.0.absx is unknown"));
  EXPECT_THAT(opening("[formula]\npower = 3"), refuses("formula.power is unknown"));
}

TEST(FormulaFiles, FraktalerStretchesAndThenTurns) {
  const std::string text =
      "[transform]\nrotate = 25.0\nstretch_angle = 70.0\nstretch_amount = 200.0\n";
  expect_offsets(view_in(text), turning(25) * stretching(4, 70));
  expect_offsets(view_in(text + "reflect = true"), turning(-25) * stretching(4, 70) * mirror);
  expect_offsets(view_in(text + "vertical_flip = true"), turning(25) * stretching(4, 70) * mirror);
  EXPECT_EQ(view_in("transform.stretch_angle = 70.0").stretch, Stretch{});
  EXPECT_THAT(opening("transform.stretch_amount = 1e9"), refuses("stretch factor"));
}

TEST(FormulaFiles, KallesTurnsAndThenStretches) {
  const std::string text = "RotateAngle: 25\nStretchAngle: 70\nStretchAmount: 2\n";
  const glm::dmat2 matrix = stretching(4, 70) * turning(25) * mirror;
  expect_offsets(view_in(text), matrix);
  expect_offsets(view_in(text + "ImagPointsUp: 1"), mirror * matrix);
}

TEST(FormulaFiles, KallesTypes) {
  EXPECT_EQ(formula_in("Power: 7"), "mandelbrot^7");
  EXPECT_EQ(formula_in("FractalType: 2\nPower: 3"), "buffalo^3");
  EXPECT_EQ(formula_in("FractalType: 4\nPower: 4"), "tricorn^4");
  EXPECT_EQ(formula_in("FractalType: 4\nPower: 3"), "negx store sqr mul add");
  EXPECT_EQ(formula_in("FractalType: 9"), "perpendicular-buffalo");
  EXPECT_EQ(formula_in("FractalType: 29\nPower: 5"), "celtic-tricorn^5");
  EXPECT_THAT(opening("FractalType: 14"), refuses("Cubic Quasi Perpendicular (type 14)"));
  EXPECT_THAT(opening("FractalType: 44"), refuses("TheRedshiftRider"));
  EXPECT_THAT(opening("FractalType: 500"), refuses("number 500"));
  EXPECT_THAT(opening("Power: 2.5"), refuses("line 1: Power"));
}

TEST(FormulaFiles, KallesProductsOfFoldedPowers) {
  const std::complex<double> z(-2, 1);
  const std::complex<double> folded(2, 1);
  int type = 54;
  for (int degree = 2; degree <= 6; ++degree) {
    for (int plain = 1; plain < degree; ++plain, ++type) {
      for (const std::string& text :
           {fmt::format("FractalType: {}", type),
            hybrid(fmt::format("0/1|0,0,0,0,{},1,0;1,1,0,0,{},1,0;2", plain, degree - plain))}) {
        if (type == 57 || type == 61 || type == 64) {
          EXPECT_THAT(opening(text), refuses("does not draw"));
        } else {
          const auto expected = std::pow(z, plain) * std::pow(folded, degree - plain);
          EXPECT_LT(std::abs(images_under(view_in(text).formula.phases()[0])[1] - expected), 1e-9)
              << text;
        }
      }
    }
  }
}

TEST(FormulaFiles, KallesHybrids) {
  EXPECT_EQ(view_in(hybrid("0/1000" + square_line)).formula, Formula());
  EXPECT_EQ(formula_in(hybrid("0/2" + square_line + "/1" + ship_line)),
            "mandelbrot, mandelbrot, burning-ship");
  EXPECT_EQ(formula_in(hybrid("0/1" + square_line + "|1,0,0,0,1,1,0" + no_term)), "celtic");
  EXPECT_EQ(formula_in(hybrid("0/1|0,0,0,0,0,0,0;0,0,0,0,2,1,0;1")), "sqr negx negy add");
  EXPECT_EQ(formula_in(hybrid("1/1" + ship_line + "/2" + square_line + "/1" + ship_line)),
            "burning-ship, mandelbrot, mandelbrot");

  const auto refused = [](const std::string& value, const char* words) {
    EXPECT_THAT(opening(hybrid(value)), refuses(words));
  };
  refused("1/2" + ship_line + "/1" + square_line, "stanzas that run only once");
  refused("0/1|0,0,0,0,2,1,0;0,0,0,0,3,1,0;0", "stanza 1, line 1 asks for a sum");
  refused("0/1|0,0,0,0,4,1,0;0,0,0,0,2,1,0;3", "a quotient");
  refused("0/1|0,0,0,0,2,0.5,0" + no_term, "a factor other than");
  refused("0/64" + square_line + "/1" + ship_line, "more than 64 phases");
  refused("0/1|0,0,0,2,1,0" + no_term, "must have 7 parts");
  refused("1/1" + square_line, "the loop's start");
  refused("", "has no stanza");
}

TEST(FormulaFiles, OtherFormatsKeepTheFormulaAndTheOffsets) {
  const ScratchFolder folder;
  for (const char* name : {"a.kfr", "a.f3.toml"}) {
    for (const char* text : {"burning-ship", "tricorn^3", "celtic^16", "perpendicular-celtic^3",
                             "negx absx negy sqr add", "absy add, sqr mul add, sqr mul add",
                             "sqr store absx mul negy add"}) {
      for (const bool reflected : {false, true}) {
        const View view{.rotation = 25,
                        .reflected = reflected,
                        .formula = Formula::parse(text),
                        .stretch = {0.3, 70}};
        save_location(folder / name, {view});
        const View saved = load_location(folder / name).location.view;
        expect_offsets(saved,
                       stretching(0.3, 70) * turning(25) * (reflected ? mirror : glm::dmat2(1)));
        ASSERT_EQ(saved.formula.phases().size(), view.formula.phases().size());
        for (size_t i = 0; i < saved.formula.phases().size(); ++i) {
          EXPECT_EQ(images_under(saved.formula.phases()[i]), images_under(view.formula.phases()[i]))
              << name << " " << text;
        }
      }
    }
  }
  save_location(folder / "a.kfr", ship);
  EXPECT_THAT(read_file(folder / "a.kfr", 1 << 20), HasSubstr("FractalType: 1\r\nPower: 2\r\n"));
}

TEST(FormulaFiles, KallesIsRefusedWhatItCannotDraw) {
  const ScratchFolder folder;
  const auto saving = [&](const char* text) {
    return [&, text] { save_location(folder / "a.kfr", {{.formula = Formula::parse(text)}}); };
  };
  EXPECT_THAT(saving("sqr rot{1} add"), refuses("has no rot"));
  EXPECT_THAT(saving("store sqr absx mul add"), refuses("has no such mul"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.kfr"));
}

}  // namespace
}  // namespace mscope

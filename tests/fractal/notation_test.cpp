#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "fractal/analysis/exact_count.h"
#include "fractal/analysis/whole_set.h"
#include "fractal/graph/exact_run.h"
#include "fractal/program/typed_job.h"

namespace mscope {
namespace {

using testing::HasSubstr;
using Value = std::complex<double>;

typed::ExactRun run_of(const Formula& formula, Value pixel = 0, int64_t bits = 128) {
  typed::ExactRun run(typed::bound_to({.formula = formula}, {640, 480}, 77)->recurrence, bits);
  run.start({}, {}, {pixel.real(), pixel.imag()});
  return run;
}

/// z after one step of an entry with these statements.
Value entry_value(const std::string& start, const std::string& loop, Value pixel = 0) {
  typed::ExactRun run = run_of(Formula::parse("a {" + start + ":" + loop + "\n1}"), pixel);
  run.step();
  return run.variable(0).to_double();
}

/// One step in ordinary notation, from z = 3 with c = 2i.
Value step_value(const std::string& text) {
  typed::ExactRun run = run_of(Formula::parse(text).with_start("3"), {0, 2});
  run.step();
  return run.variable(0).to_double();
}

MATCHER_P(IsNear, value, "") {
  return std::abs(arg - Value(value)) <= 1e-13 * (1 + std::abs(Value(value)));
}

std::string refusal_of(const std::string& text) {
  try {
    Formula::parse(text, "F");
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Notation, ALineBreakReadsAsABlank) {
  EXPECT_EQ(Formula::parse("z^3\r\n\t- z + c").one_line(), "z^3 - z + c");
}

TEST(Notation, OrdinaryPrecedenceIsTheUsualOne) {
  const Value i(0, 1);
  const std::vector<std::pair<std::string, Value>> cases{
      {"-z^2", -9},
      {"z^2^3 - z", 6558},
      {"2z^2 + 1/2z", 19.5},
      {"z^-2", 1.0 / 9},
      {"z(z+1)c", 24.0 * i},
      {"z - c - 1", 2.0 - 2.0 * i},
      {"|z + 2c| + |c||z|", 11},
      {"z = z² − 2·c", 9.0 - 4.0 * i},
      {"sin z^2", std::sin(9.0)},
      {"sin(z)^2", std::pow(std::sin(3.0), 2)},
      {"e^(i pi z)", -1},
      {"2e-1z", 0.6},
      {"Z**2 + IM(C)", 11},
      {"z^0.5 + z^c", std::sqrt(3.0) + std::pow(Value(3), 2.0 * i)}};
  for (const auto& [text, value] : cases) EXPECT_THAT(step_value(text), IsNear(value)) << text;
}

TEST(Notation, AnEntryHasFractintsQuirks) {
  const std::vector<std::pair<std::string, Value>> cases{
      {"z = -x^2", 4},
      {"z = x^3^2", 64},
      {"z = 1||0&&0", 0},
      {"z = |(3,4)|", 25},
      {"z = cabs((3,4))", 5},
      {"z = flip((3,4))", {4, 3}},
      {"z = abs((-3,-4))", {3, 4}},
      {"z = (1,9) < (2,0)", 1},
      {"z = y = x + 1", 3},
      {"y = sqr((1,2)), z = lastsqr", 5},
      {"Z = X *\\\n 1 0 ; a comment", 20},
      {"z = never + maxit", 77},
      {"z = scrnmax", {640, 480}},
      {"z = floor((-1.5,2.5)) + trunc(-1.5)", {-3, 2}},
      {"if (x == 1), z = 5, elseif (x != 2), z = 6, else, z = 7, endif", 7}};
  for (const auto& [loop, value] : cases)
    EXPECT_THAT(entry_value("x = 2", loop), IsNear(value)) << loop;
}

TEST(Notation, FunctionsAgreeWithTheStandardLibrary) {
  using Of = Value (*)(const Value&);
  const std::vector<std::pair<std::string, Of>> cases{
      {"sin", std::sin},   {"cos", std::cos},     {"tan", std::tan},     {"sinh", std::sinh},
      {"cosh", std::cosh}, {"tanh", std::tanh},   {"asin", std::asin},   {"acos", std::acos},
      {"atan", std::atan}, {"asinh", std::asinh}, {"atanh", std::atanh}, {"exp", std::exp},
      {"log", std::log},   {"sqrt", std::sqrt}};
  for (const auto& [name, function] : cases) {
    for (const Value z : {Value(0.3, 0.7), Value(-1.9, 0.2), Value(-0.4, -2.6), Value(5, -0.001)}) {
      // Fractint's acos takes another branch where the parts have different signs.
      const double sign = name == "acos" && z.real() * z.imag() < 0 ? -1 : 1;
      EXPECT_THAT(entry_value("", "z = " + name + "(pixel)", z), IsNear(sign * function(z)))
          << name << z;
    }
  }
}

TEST(Notation, AFaultIsGivenItsPlace) {
  EXPECT_EQ(refusal_of("z^2 + "), "F, column 7: a value is missing before the end");
  EXPECT_EQ(refusal_of("z² + (c"), "F, column 6: this ( is never closed");
  EXPECT_EQ(refusal_of("z^2 + c)"), "F, column 8: this ) closes nothing");
  EXPECT_THAT(refusal_of("c + sinn(z)"),
              HasSubstr("column 5: \"sinn\" is not a known function. Did you mean sin?"));
  EXPECT_THAT(refusal_of("z2 + c"), HasSubstr("column 2: an operator is missing"));
  EXPECT_THAT(refusal_of("z + c$"), HasSubstr("column 6: \"$\" has no meaning here"));
  EXPECT_THAT(refusal_of("0z + c"), HasSubstr("must depend on z"));
  EXPECT_THAT(refusal_of("a {\nz = 0: ; start\n  if (z < 1)\nz = 2\n|z| < 4 }"),
              HasSubstr("line 3, column 3: this if has no endif"));
}

TEST(Notation, SizeIsLimited) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '(') + "z^3" + std::string(depth, ')') + "+ c + 1";
  };
  EXPECT_EQ(refusal_of(nested(Formula::max_nesting - 2)), "");
  EXPECT_THAT(refusal_of(nested(Formula::max_nesting)), HasSubstr("nested more than"));
  EXPECT_THAT(refusal_of("a { z = " + std::string(5000, '-') + "1 }"),
              HasSubstr("nested more than"));
  EXPECT_THAT(refusal_of("z" + std::string(Formula::max_length, ' ')), HasSubstr("the limit is"));
  std::string long_chain = "a { : z = z";
  for (int i = 0; i < 8000; ++i) long_chain += ",z=trunc(z)";
  EXPECT_THAT(refusal_of(long_chain + "}"), HasSubstr("operations"));
}

TEST(Notation, NamedFormulasAreRecognised) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"z^2 + c", "mandelbrot"},
      {"c + z*z*z*z*z", "mandelbrot^5"},
      {"abs(z)^2 + c", "burning-ship"},
      {"(|re(z)| + i|im(z)|)^2 + c", "burning-ship"},
      {"conj(z)^3 + c", "tricorn^3"},
      {"m { z = 0 : z = sqr(z) + pixel, |z| <= 65536 }", "mandelbrot"}};
  for (const auto& [text, name] : cases)
    EXPECT_EQ(Formula::parse(text), Formula::parse(name)) << text;
  for (const char* text :
       {"z^2 + c + 1e-400", "z^2 - c", "z^p + c", "m { z = 0 : z = z*z + pixel, |z| <= 4 }"})
    EXPECT_TRUE(Formula::parse(text).is_typed()) << text;
}

TEST(Notation, NamesAndOperationWordsAreGraphsToo) {
  for (const char* text :
       {"celtic^3", "absx absy sqr add, negx store mul absx add, rot{37} negy sqr absy add"}) {
    const View tuned = whole_set(Formula::parse(text));
    View graph = tuned;
    graph.formula = tuned.formula.untuned();
    ASSERT_TRUE(graph.formula.is_typed());
    for (int column = 0; column < 40; ++column) {
      const Point point{column + 0.5, 0.6 * column};
      EXPECT_EQ(exact_count(graph, {40, 30}, point, 60), exact_count(tuned, {40, 30}, point, 60));
    }
  }
}

TEST(OneLine, StartsAtACriticalPoint) {
  const Value c(0.3, 0.4);
  const std::vector<std::pair<const char*, Value>> cases{
      {"z^3 - z + c", std::sqrt(1.0 / 3)},
      {"c z (1 - z)", 0.5},
      {"c sin(z)", std::numbers::pi / 2},
      {"z - (z^3 - 1)/(3z^2) + c", 1},
      {"z^2.5 + c", 0},
      {"c z exp(z)", -1},
      {"z^2 + c z", -c / 2.0},
      {"z^2 + c/z^2", std::pow(c, 0.25)},
      {"((z^2 + c - 1)/(2z + c - 2))^2", std::sqrt(1.0 - c)},
      {"z^3 - 1", c}};
  for (const auto& [text, start] : cases)
    EXPECT_THAT(run_of(Formula::parse(text), c).variable(0).to_double(), IsNear(start)) << text;
  EXPECT_THAT(Formula::parse("z^3 - z + c").remark(),
              HasSubstr("critical point 0.57735. The degree is 3"));
}

TEST(OneLine, ItsCriticalPointAndItsDecimalsAreExactAtAnyDepth) {
  constexpr int bits = 20'000;
  const Formula formula = Formula::parse("z^3 - a z + c").with_parameter("a", "0.1");
  BigFloat exact(Decimal::parse("0.1"), bits);
  mpfr_div_ui(exact.get(), exact.get(), 3, MPFR_RNDN);
  mpfr_sqrt(exact.get(), exact.get(), MPFR_RNDN);
  EXPECT_LT(run_of(formula, 0, bits).minus({exact, BigFloat(bits)}, 0).exponent, 10 - bits);
}

TEST(OneLine, TheFirstViewFramesTheSet) {
  constexpr Size size{40, 30};
  for (const char* text :
       {"z^3 - z + c", "c z (1 - z)", "0.001z^3 + c", "100z^2 + c", "z^2 + c - 3i"}) {
    const View view = whole_set(Formula::parse(text));
    int left = size.width, right = 0, top = size.height, bottom = 0;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        if (exact_count(view, size, {x + 0.5, y + 0.5}, 20) >= 0) continue;
        std::tie(left, right) = std::pair(std::min(left, x), std::max(right, x));
        std::tie(top, bottom) = std::pair(std::min(top, y), std::max(bottom, y));
      }
    }
    EXPECT_TRUE(left > 0 && top > 0 && right < size.width - 1 && bottom < size.height - 1) << text;
    EXPECT_TRUE(right - left > size.width / 2 || bottom - top > size.height / 2) << text;
  }
}

TEST(Parameters, MovingOneChangesNoCode) {
  const auto program = [](const Formula& formula, bool perturbed) {
    return typed::bound_to({.formula = formula}, {8, 8}, 9)->program({.perturbed = perturbed});
  };
  const Formula before = Formula::parse("z^p - a z + c").with_parameter("p", "3");
  const Formula after = before.with_parameter("a", "-0.3, 2").with_parameter("p", "3.5");
  for (const bool perturbed : {false, true}) {
    EXPECT_EQ(program(before, perturbed).key, program(after, perturbed).key);
    EXPECT_NE(program(before, perturbed).constants, program(after, perturbed).constants);
  }
  EXPECT_THAT([&] { before.with_parameter("b", "1"); },
              testing::ThrowsMessage<InputError>(HasSubstr("it has a, p")));
  EXPECT_THROW(before.with_parameter("a", "1);"), InputError);
}

// Any text must give an InputError, or a formula whose programs can be written and run.
TEST(Notation, SurvivesDamagedText) {
  const std::array<std::string, 4> seeds{
      "z - (z^3 - 1)/(3z^2) + a c", "|z|^2.5 sin(c z) + 0.3prev - log(z)",
      "a(XAXIS) { z = pixel, k = (1,2) : z = fn1(z)^p1 + k*rand, |z| <= 4 && real(z) > -9 }",
      "b { z = 0 :\nif (whitesq || imag(z) == 0)\nz = 1/z\nelse\nz = floor(z) + "
      "sqr(pixel)\nendif\nlastsqr < 1e30 }"};
  const std::array<std::string, 22> pieces{
      "(",  ")",  "|",    "^",     "/0", "0^",       "-", ",",  ":", "{",    "}",
      "\n", "if", "else", "endif", "=",  "1e999999", "z", "\\", ";", "\xff", "exp(exp(exp(z)))"};
  std::mt19937 random(24);
  int accepted = 0;
  const char* const wanted = std::getenv("MANDELSCOPE_FUZZ_ROUNDS");
  for (int round = wanted != nullptr ? std::stoi(wanted) : 2000; round > 0; --round) {
    std::string text = seeds.at(random() % seeds.size());
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits)
      text.replace(random() % text.size(), random() % 3, pieces.at(random() % pieces.size()));
    SCOPED_TRACE(text);
    try {
      const View view{.formula = Formula::parse(text)};
      if (!view.formula.is_typed()) continue;
      EXPECT_EQ(Formula::parse(view.formula.one_line()).parameters(), view.formula.parameters());
      const Job job = make_job(view, {8, 8}, 9, {}, nullptr);
      EXPECT_LE(typed::plain_count(typed::program_of(job), typed::arguments_of(job), {1, 2}, 9), 9);
      if (++accepted % 8 == 0 && !view.formula.reads_screen())
        job.typed->program({.perturbed = true});
    } catch (const InputError& error) {
      EXPECT_NE(error.what()[0], '\0');
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace mscope

#include <numbers>

#include "io/options/options.h"
#include "tests/export/film_support.h"

namespace mscope {
namespace {

/// Checks that the zoom and the centre's movement on the screen are slow, and never change
/// abruptly.
void expect_smooth(const Timeline& timeline, double tolerance = 0.003) {
  std::array<double, 3> speed{};
  for (int frame = 1; frame < timeline.frames(); ++frame) {
    const View before = view_of_frame(timeline, frame - 1);
    const View view = view_of_frame(timeline, frame);
    const FloatExp radius = view.radius.approximate();
    const std::complex<double> move =
        (centre_offset(before, view) * (FloatExp(1) / radius)).to_double();
    const std::array next{(before.radius.approximate() / radius).log2(), move.real(), move.imag()};
    for (size_t i = 0; i < next.size(); ++i)
      ASSERT_NEAR(next.at(i), speed.at(i), tolerance) << frame;
    speed = next;
  }
}

TEST(Timeline, FallsSmoothlyFromTheWholeSetToTheTarget) {
  const View target = place("-1.99", "0", "4e-114");
  const Timeline timeline(timed_dive(target, 60), frame_size);
  EXPECT_GT(view_of_frame(timeline, 0).radius.approximate().to_double(), 1.99 + 0.5);
  EXPECT_EQ(view_of_frame(timeline, 3599), target);
  expect_smooth(timeline);
}

TEST(Timeline, ItsLengthFollowsTheDepthUnlessItIsGiven) {
  Film film = Film::dive_to({place("-1.99", "0", "1e-30")});
  EXPECT_NEAR(Timeline(film, frame_size).seconds(), 71, 1);
  film.stops.back().hold = 4;
  film.seconds = 10;
  EXPECT_EQ(Timeline(film, frame_size).legs()[0].seconds(), 6);
  film.seconds = 3;
  EXPECT_THAT([&] { Timeline(film, frame_size); }, refuses("add up to 4 s"));
}

TEST(Timeline, CrossesSmoothlyBetweenDeepPlacesAndStandsAtEach) {
  View middle = place("1e-400", "1", "1e-401");
  middle.rotation = 350;
  const std::array views{View{}, middle, place("-3e-398", "1", "1e-405"),
                         place("-1.5", "0", "1e-3")};
  Film film{.fps = {30}};
  for (const View& view : views) film.stops.push_back({.view = view, .hold = 1});
  const Timeline timeline(film, frame_size);
  expect_smooth(timeline);
  for (size_t i = 0; i < 3; ++i) {
    View held = view_of_frame(timeline, static_cast<int>(30 * timeline.legs()[i].start()) - 15);
    EXPECT_EQ(std::remainder(
                  std::exchange(held.rotation, views.at(i).rotation) - views.at(i).rotation, 360),
              0);
    EXPECT_NEAR((held.radius.approximate() / views.at(i).radius.approximate()).to_double(), 1,
                1e-9);
    EXPECT_EQ(held.re, views.at(i).re);
  }
  EXPECT_EQ(view_of_frame(timeline, timeline.frames() - 1), views.back());
}

TEST(Timeline, GrowsTheStretchFromNone) {
  View target = place("-1.8", "0", "1e-9");
  target.formula = Formula::parse("burning-ship");
  target.stretch = {8, 30};
  const Timeline timeline(timed_dive(target, 30), frame_size);
  double factor = 1;
  for (int frame = 0; frame < timeline.frames(); ++frame) {
    const View view = view_of_frame(timeline, frame);
    ASSERT_EQ(view.formula, target.formula);
    ASSERT_GE(view.stretch.factor, factor);
    ASSERT_LT(view.stretch.factor, factor * 1.01);
    factor = view.stretch.factor;
  }
  EXPECT_EQ(factor, 8);
}

TEST(Timeline, GoesOnThroughAStopWithNeitherAHaltNorAJerk) {
  const std::vector<std::vector<View>> paths{
      {place("-0.7", "0.3", "1"), place("-0.7", "0.3", "1e-3"), place("-0.7", "0.3", "1e-4")},
      {place("-0.7", "0.3", "1"), place("-0.74", "0.13", "1e-3"),
       place("-0.7405", "0.1303", "1e-6")},
      {place("0", "0", "1"), place("1", "0.3", "1"), place("1.8", "1", "0.7")}};
  for (const std::vector<View>& views : paths) {
    Film film{.fps = {240}};
    for (const View& view : views) film.stops.push_back({.view = view, .seconds = 4});
    const Timeline timeline(film, frame_size);
    expect_smooth(timeline, 3e-4);
    const View at_stop = timeline.view_at(timeline.at_time(4));
    const View after = timeline.view_at(timeline.at_time(4.01));
    EXPECT_EQ(at_stop, views[1]);
    const FloatExp radius = at_stop.radius.approximate();
    EXPECT_GT((centre_offset(at_stop, after).abs() / radius).to_double() +
                  std::abs((after.radius.approximate() / radius).log2()),
              1e-3);
  }
}

TEST(Timeline, ASpinLeavesEachStopAsItWasComposed) {
  for (const auto& [last, spin, turn] : {std::array{0.0, 0.5, 360.0},
                                         {180, 0.5, 180},
                                         {-30, 1, 330},
                                         {20, -0.25, -340},
                                         {350, 0, -10}}) {
    View end = place("0", "1", "0.1");
    end.rotation = last;
    const Timeline timeline({{{View()}, {.view = end, .spin = spin}}}, frame_size);
    EXPECT_EQ(view_of_frame(timeline, 0).rotation, 0);
    EXPECT_EQ(view_of_frame(timeline, timeline.frames() - 1), end);
    EXPECT_NEAR(timeline.legs()[0].rotation_at(0.25) - timeline.legs()[0].rotation_at(0.2),
                turn * 0.05 / 0.75, 0.05 * std::abs(turn) * 0.1);
  }
  Film dive = Film::dive_to({});
  dive.stops.back().spin = 0.25;
  EXPECT_EQ(view_of_frame(Timeline(dive, frame_size), 0).rotation, -90);
}

TEST(Timeline, EveryNumberOfTheColoursMovesOrDissolves) {
  for (const OptionOf<Colouring>& option : colour_options()) {
    if (option.type > OptionType::whole_number || option.group() == "fit") continue;
    std::array<Colouring, 2> ends;
    const bool is_whole = option.type == OptionType::whole_number;
    option.set(ends[0], is_whole ? "2" : "0.25", option.key);
    option.set(ends[1], is_whole ? "3" : "1", option.key);
    const Timeline timeline(
        {{{.view = View(), .colouring = ends[0]}, {.view = View(), .colouring = ends[1]}}},
        frame_size);
    EXPECT_EQ(timeline.colouring_at({0, 0}), ends[0]) << option.key;
    EXPECT_EQ(timeline.colouring_at({0, 1}), ends[1]) << option.key;
    const bool dissolves = is_whole || option.group() == "fractint";
    EXPECT_EQ(timeline.legs()[0].dissolved(0.5), dissolves ? 0.5 : 0) << option.key;
    if (dissolves) continue;
    EXPECT_NEAR(parse_number(option.get(timeline.colouring_at({0, 0.5})), ""),
                option.range.interpolation == Interpolation::linear ? 0.625 : 0.5, 1e-6)
        << option.key;
  }
}

TEST(Timeline, ThePaletteTheLimitAndATypedParameterMove) {
  const Formula formula = Formula::parse("z^3 - a*z + c");
  const auto stop = [&](const char* a, int64_t limit, Rgb colour) {
    return FilmStop{.view = View{.iterations = limit, .formula = formula.with_parameter("a", a)},
                    .colouring = Colouring{Palette::evenly_spaced("", {colour})}};
  };
  Film film{{stop("0.5", 10, {200, 0, 0}), stop("1.5,-1", 1000, {0, 0, 100})}};
  const Timeline timeline(film, frame_size);
  const View half = timeline.view_at({0, 0.5});
  const auto [re, im] = half.formula.parameters().at(0).parts();
  EXPECT_NEAR(re.approximate().to_double(), 1, 1e-12);
  EXPECT_NEAR(im.approximate().to_double(), -0.5, 1e-12);
  EXPECT_EQ(half.iterations, 100);
  EXPECT_EQ(timeline.colouring_at({0, 0.5}).palette.at(0.3), (Rgb{100, 0, 50}));
  EXPECT_EQ(timeline.view_at({0, 0}), film.stops[0].view);
  EXPECT_EQ(timeline.view_at({0, 1}), film.stops[1].view);
  film.stops[1].view->formula = Formula::parse("z^4 - a*z + c");
  EXPECT_THAT([&] { Timeline(film, frame_size); }, refuses("stop 2 has another formula"));
}

std::complex<double> constant_at(const Timeline& timeline, int frame) {
  const Julia c = *view_of_frame(timeline, frame).julia;
  return {c.re.approximate().to_double(), c.im.approximate().to_double()};
}

TEST(Timeline, AJuliaConstantLoopsEvenlyRoundItsCurve) {
  Film film{{{julia_set("-0.75", "0")}, {.view = julia_set("-0.75", "0"), .seconds = 1}}};
  film.stops[1].julia_path = JuliaPath::cardioid;
  const Timeline cardioid(film, frame_size);
  film.stops[1].julia_path = JuliaPath::circle;
  film.stops[1].julia_laps = -2;
  film.stops[1].julia_centre = {Decimal::parse("-1"), Decimal()};
  const Timeline circle(film, frame_size);
  ASSERT_TRUE(circle.loops());
  for (int frame = 0; frame < 60; ++frame) {
    const double angle = 2 * std::numbers::pi * frame / 60;
    const std::complex<double> multiplier = -std::polar(1.0, angle);
    ASSERT_LT(
        std::abs(constant_at(cardioid, frame) - multiplier / 2.0 + multiplier * multiplier / 4.0),
        1e-9);
    ASSERT_LT(std::abs(constant_at(circle, frame) + 1.0 - std::polar(0.25, -2 * angle)), 1e-9);
  }
}

TEST(Timeline, ALoopThroughSeveralConstantsHasNoJerkWhereItCloses) {
  const Film film{{{julia_set("0.3", "0.5")},
                   {julia_set("-0.1", "0.8")},
                   {julia_set("-0.8", "0.2")},
                   {julia_set("0.4", "0.1")},
                   {julia_set("0.3", "0.5")}}};
  const Timeline timeline(film, frame_size);
  for (int frame = 0; frame < timeline.frames(); ++frame) {
    ASSERT_LT(std::abs(constant_at(timeline, frame + 1) - 2.0 * constant_at(timeline, frame) +
                       constant_at(timeline, frame - 1)),
              4e-4);
  }
  EXPECT_GT(std::abs(constant_at(timeline, 0) - constant_at(timeline, -1)), 1e-3);
}

TEST(FilmFile, AStopsColoursChangeItsPlacesOrTheFilms) {
  const std::string stops =
      "format = 'mandelscope-film'\n[[stop]]\nplace = 'needle'\ncolouring.offset = "
      "0.5\n[[stop]]\nplace = '1e50'\n";
  const Film own = film_from_text(stops, "a", {});
  EXPECT_EQ(Timeline(own, frame_size).stop(0).colouring,
            (Colouring{.palette = *find_palette("ember"), .offset = 0.5F}));
  EXPECT_EQ(Timeline(own, frame_size).stop(1).colouring.palette.name, "moss");
  EXPECT_EQ(Timeline(film_from_text(film_to_text(own), "b", {}), frame_size).stop(1),
            Timeline(own, frame_size).stop(1));
  const Film shared = film_from_text("version = 2\n" + stops + "[colouring]\nedges = 1", "a", {});
  EXPECT_EQ(Timeline(shared, frame_size).stop(0).colouring,
            (Colouring{.offset = 0.5F, .edges = 1}));
}

TEST(FilmFile, KeepsEverySettingAndRefusesWhatItDoesNotKnow) {
  const Location location = unusual_location();
  const Film film{{{.hold = 1.5}, {location.view, 7.25, 2, -0.5, Easing::smooth}, {}},
                  location.colouring,
                  40,
                  {30'000, 1001},
                  3,
                  std::nullopt,
                  std::filesystem::absolute("a \"b\".ogg")};
  EXPECT_EQ(film_from_text(film_to_text(film), "a", {}), film);
  EXPECT_EQ(film.reversed().stops[2].spin, -0.5);
  const auto reading = [](const std::string& stops) {
    return [=] { film_from_text("format = 'mandelscope-film'\n[[stop]]\n" + stops, "a", {}); };
  };
  EXPECT_THAT([] { Timeline({.stops = {{View()}}}, frame_size); }, refuses("at least two"));
  EXPECT_THAT(reading("[[stop]]\nhlod = 2"), refuses("line 4: stop.1.hlod"));
  EXPECT_THAT(reading("[[stop]]\nplace = 'no such place'"), refuses("not a built-in place"));
}

TEST(FilmFile, ReadsFrameRates) {
  EXPECT_EQ(FrameRate::parse("29.97", "").text(), "30000/1001");
  EXPECT_EQ(FrameRate::parse("23.976", "").text(), "24000/1001");
  EXPECT_EQ(FrameRate::parse("12.5", "").text(), "25/2");
  EXPECT_EQ(FrameRate::parse("60/2", "").text(), "30");
  EXPECT_THAT([] { FrameRate::parse("30/0", "fps"); }, refuses("fps"));
}

}  // namespace
}  // namespace mscope

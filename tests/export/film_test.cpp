#include <gmock/gmock.h>

#include "export/film/film_frames.h"
#include "tests/io/support.h"

namespace mscope {
namespace {

constexpr Size frame_size{96, 64};

View place(const char* re, const char* im, const char* radius) {
  return {Decimal::parse(re), Decimal::parse(im), Decimal::parse(radius)};
}

View view_of_frame(const Timeline& timeline, int frame) {
  return timeline.view_at(timeline.at(frame));
}

Film timed_dive(const View& target, double seconds) {
  Film film = Film::dive_to({target});
  film.seconds = seconds;
  return film;
}

/// Checks that the zoom and the centre's movement on the screen are slow, and never change
/// abruptly.
void expect_smooth(const Timeline& timeline) {
  std::array<double, 3> speed{};
  for (int frame = 1; frame < timeline.frames(); ++frame) {
    const View before = view_of_frame(timeline, frame - 1);
    const View view = view_of_frame(timeline, frame);
    const FloatExp radius = view.radius.approximate();
    const std::complex<double> move =
        (centre_offset(before, view) * (FloatExp(1) / radius)).to_double();
    const std::array next{(before.radius.approximate() / radius).log2(), move.real(), move.imag()};
    for (size_t i = 0; i < next.size(); ++i) ASSERT_NEAR(next.at(i), speed.at(i), 0.002) << frame;
    speed = next;
  }
}

TEST(Timeline, FallsSmoothlyFromTheWholeSetToTheTarget) {
  const View target = place("-1.99", "0", "4e-114");
  const Timeline timeline(timed_dive(target, 60), frame_size);
  EXPECT_GT(view_of_frame(timeline, 0).radius.approximate().to_double(), 1.99 + 0.5);
  EXPECT_EQ(view_of_frame(timeline, 3599), target);
  EXPECT_EQ(count_keyframes(timeline), std::ceil(timeline.distance()) + 1);
  expect_smooth(timeline);
}

TEST(Timeline, ItsLengthFollowsTheDepthUnlessItIsGiven) {
  Film film = Film::dive_to({place("-1.99", "0", "1e-30")});
  EXPECT_NEAR(Timeline(film, frame_size).seconds(), 71, 1);
  film.stops.back().hold = 4;
  film.seconds = 10;
  EXPECT_EQ(Timeline(film, frame_size).legs()[0].seconds, 6);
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
    View held = view_of_frame(timeline, static_cast<int>(30 * timeline.legs()[i].start) - 15);
    EXPECT_EQ(std::remainder(
                  std::exchange(held.rotation, views.at(i).rotation) - views.at(i).rotation, 360),
              0);
    EXPECT_NEAR((held.radius.approximate() / views.at(i).radius.approximate()).to_double(), 1,
                1e-9);
    EXPECT_EQ(held.re, views.at(i).re);
  }
  EXPECT_EQ(view_of_frame(timeline, timeline.frames() - 1), views.back());
}

TEST(Timeline, GrowsTheStretchFromNoneAndMixesOnlyEqualStretches) {
  View target = place("-1.8", "0", "1e-9");
  target.formula = Formula::parse("burning-ship");
  target.stretch = {8, 30};
  const VideoJob job{timed_dive(target, 30), {frame_size}};
  const Timeline timeline(job.film, frame_size);
  double factor = 1;
  for (int frame = 0; frame < timeline.frames(); ++frame) {
    const FrameSources sources = sources_of(timeline, timeline.at(frame));
    const View view = view_of_frame(timeline, frame);
    ASSERT_EQ(keyframe_goal(job, timeline, sources.outer).view.stretch, view.stretch);
    ASSERT_EQ(keyframe_goal(job, timeline, sources.inner).view.stretch, view.stretch);
    ASSERT_EQ(view.formula, target.formula);
    ASSERT_GE(view.stretch.factor, factor);
    ASSERT_LT(view.stretch.factor, factor * 1.01);
    factor = view.stretch.factor;
  }
  EXPECT_EQ(factor, 8);
  EXPECT_LT(count_keyframes(timeline), timeline.frames() / 2);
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
  EXPECT_THAT(reading("place = 'home'"), refuses("at least two"));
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

std::string last_frame(StillRenderer& renderer, const VideoJob& job,
                       const std::vector<int>& wanted) {
  FilmFrames frames(renderer, job, wanted, {}, {});
  std::string bytes;
  for (size_t i = 0; i < wanted.size(); ++i)
    encode_video_frame(frames.next(), job.format.size, bytes);
  return bytes;
}

TEST(FilmFrames, ShareOneOrbitAndDoNotDependOnTheFramesBeforeThem) {
  const VideoJob job{timed_dive(place("1e-61", "1", "1e-60"), 1 / 6.0), {{16, 8}}};
  StillRenderer renderer({{native_device()}});
  const std::string in_order = last_frame(renderer, job, {0, 1, 2, 3, 4, 5, 6, 7});
  EXPECT_EQ(renderer.orbits_started(), 1);
  StillRenderer fresh({{native_device()}});
  EXPECT_EQ(in_order, last_frame(fresh, job, {7}));
}

TEST(FilmFrames, OtherColoursNeedNoIterationWhenKeyframesAreKept) {
  const ScratchFolder folder;
  VideoJob job{.film = timed_dive(place("1e-21", "1", "1e-20"), 1),
               .format = {{16, 8}},
               .keyframes = folder / "kept"};
  StillRenderer first({{native_device()}});
  const std::string before = last_frame(first, job, {40, 59});
  job.film.colouring.lighting = 1;
  job.film.colouring.distance = DistanceMethod::neighbours;
  StillRenderer second({{native_device()}});
  const std::string after = last_frame(second, job, {40, 59});
  EXPECT_EQ(second.orbits_started(), 0);
  EXPECT_NE(after, before);

  for (const auto& file : std::filesystem::directory_iterator(job.keyframes)) {
    std::filesystem::resize_file(file, file.file_size() - 1);
  }
  EXPECT_EQ(last_frame(second, job, {40, 59}), after);
}

}  // namespace
}  // namespace mscope

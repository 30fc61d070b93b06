#include <numeric>

#include "colour/looks.h"
#include "engine/cpu/paint.h"
#include "render/fit_fade.h"
#include "tests/export/film_support.h"

namespace mscope {
namespace {

std::string last_frame(StillRenderer& renderer, const VideoJob& job,
                       const std::vector<int>& wanted) {
  std::string last;
  FilmFrames(renderer, job, {}).make(wanted, [&](int, std::string_view bytes) { last = bytes; });
  return last;
}

/// The keyframes that the whole film draws, and their area in frames.
std::pair<int, double> keyframes_of(const VideoJob& job) {
  const Timeline timeline(job.film, job.format.size);
  KeyframePlan plan(job, timeline);
  std::vector<Keyframe> drawn;
  double area = 0;
  for (int frame = 0; frame < timeline.frames(); ++frame) {
    const Shot shot = plan.shots_of(frame).front();
    for (const Keyframe& keyframe : {shot.outer, shot.inner.value_or(shot.outer)}) {
      if (std::ranges::count(drawn, keyframe) > 0) continue;
      drawn.push_back(keyframe);
      area += static_cast<double>(keyframe.size.area()) / (4 * frame_size.area());
    }
  }
  return {drawn.size(), area};
}

TEST(KeyframePlan, ChoosesTheCheaperOfBlendingAndDrawingEachFrame) {
  VideoJob job{timed_dive(place("-1.99", "0", "1e-12"), 5), {frame_size}};
  job.film.stops.back().easing = Easing::linear;
  EXPECT_EQ(keyframes_of(job).first, std::ceil(Timeline(job.film, frame_size).distance()) + 1);
  job.film.seconds = 0.2;
  EXPECT_EQ(keyframes_of(job).first, 12);
}

TEST(KeyframePlan, OnlyAFastSpinNeedsLargerKeyframesAndTheyCoverEveryFrame) {
  VideoJob job{timed_dive(place("-1.99", "0", "1e-6"), 5), {frame_size}};
  const double plain = keyframes_of(job).second;
  for (const double spin : {1.0, -3.0, 20.0}) {
    job.film.stops.back().spin = spin;
    EXPECT_LT(keyframes_of(job).second, plain * (spin == 1 ? 1.01 : 2.3));
    const Timeline timeline(job.film, frame_size);
    KeyframePlan plan(job, timeline);
    for (int frame = 0; frame < timeline.frames(); ++frame) {
      const kernel::Placement outer = plan.shots_of(frame).front().mix.outer;
      for (const float x : {-47.5F, 47.5F}) {
        ASSERT_LT(std::abs(offset_across(&outer, x, 31.5F)), outer.width / 2.0) << frame;
        ASSERT_LT(std::abs(offset_down(&outer, x, 31.5F)), outer.height / 2.0) << frame;
      }
    }
  }
}

TEST(KeyframePlan, BlendsOnlyEqualStretches) {
  View target = place("-1.8", "0", "1e-9");
  target.formula = Formula::parse("burning-ship");
  target.stretch = {8, 30};
  const VideoJob job{timed_dive(target, 10), {frame_size}};
  const Timeline timeline(job.film, frame_size);
  KeyframePlan plan(job, timeline);
  for (int frame = 0; frame < timeline.frames(); ++frame) {
    const Shot shot = plan.shots_of(frame).front();
    ASSERT_EQ(shot.outer.view.stretch, shot.view.stretch);
    ASSERT_EQ(shot.inner.value_or(shot.outer).view.stretch, shot.view.stretch);
  }
  EXPECT_LT(keyframes_of(job).first, timeline.frames() / 2);
}

TEST(FilmFrames, ShareOneOrbitAndDoNotDependOnTheFramesBeforeThem) {
  VideoJob job{timed_dive(place("1e-61", "1", "1e-60"), 5), {{16, 8}}};
  job.film.stops.back().spin = 2;
  job.film.shutter = 180;
  StillRenderer renderer({{native_device()}});
  const std::string in_order = last_frame(renderer, job, {195, 196, 197, 198, 199, 200});
  EXPECT_EQ(renderer.orbits_started(), 1);
  StillRenderer fresh({{native_device()}});
  EXPECT_EQ(in_order, last_frame(fresh, job, {200}));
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
    std::filesystem::resize_file(file, file.file_size() - 3);
  }
  EXPECT_EQ(last_frame(second, job, {40, 59}), after);
}

TEST(FilmFrames, ASinksFailureEndsTheFilm) {
  StillRenderer renderer({{native_device()}});
  FilmFrames frames(renderer, {timed_dive(place("0", "1", "0.1"), 1), {{16, 8}}}, {});
  std::vector<int> wanted(60);
  std::iota(wanted.begin(), wanted.end(), 0);
  int calls = 0;
  const auto fail = [&](int, std::string_view) {
    if (++calls == 3) throw InputError("the disk is full");
  };
  EXPECT_THAT([&] { frames.make(wanted, fail); }, refuses("the disk is full"));
  EXPECT_EQ(calls, 3);
}

TEST(FilmFrames, InterpolatedCountsAndDistancesAreTheIteratedOnes) {
  StillRenderer renderer({{native_device()}});
  size_t differing = 0;
  for (const char* name : {"home", "needle", "1e14", "1e84"}) {
    Goal goal{.view = find_location(name)->location.view,
              .size = {500, 300},
              .want_pixels = false,
              .want_escape_data = true,
              .extra_traces = {.distance = name[0] != '1'}};
    const EscapeData exact = renderer.escape_data(goal);
    goal.may_interpolate = true;
    const EscapeData quick = renderer.escape_data(goal);
    size_t wrong = 0;
    for (size_t i = 0; i < exact.counts.size(); ++i) {
      const double error = std::abs(static_cast<double>(quick.counts[i] - exact.counts[i]) +
                                    quick.fractions[i] - exact.fractions[i]);
      differing += error > 0 ? 1 : 0;
      wrong += error > 0.01 ? 1 : 0;
      if (!goal.extra_traces.distance || error == 0) continue;
      ASSERT_NEAR(quick.distances_x[i], exact.distances_x[i],
                  0.01 * std::hypot(exact.distances_x[i], exact.distances_y[i]));
    }
    EXPECT_EQ(wrong, 0U) << name;
  }
  EXPECT_GT(differing, 10'000U);
}

/// How steady a zoom's pictures are, by the brightness of each, at 20 a second.
class Steadiness {
 public:
  static constexpr Size size{96, 54};
  static constexpr double doublings_per_picture = 1.5 / 20;

  void add(const std::vector<double>& picture) {
    pictures_.push_back(picture);
    const double mean = mean_of(picture, 1);
    double squares = 0;
    for (const double level : picture) squares += (level - mean) * (level - mean);
    contrasts_.push_back(std::sqrt(squares / size.area()));
    if (pictures_.size() <= 5) return;
    const double before =
        mean_of(pictures_[pictures_.size() - 6], std::exp2(-5 * doublings_per_picture));
    largest_change = std::max(largest_change, std::abs(mean - before));
  }

  double median_contrast() {
    std::ranges::sort(contrasts_);
    return contrasts_.at(contrasts_.size() / 2);
  }

  /// In the mean of one part of the plane, within a quarter of a second, out of 255.
  double largest_change = 0;

 private:
  static double mean_of(const std::vector<double>& picture, double share) {
    const auto left = static_cast<int>(std::lround(size.width * (1 - share) / 2));
    const auto top = static_cast<int>(std::lround(size.height * (1 - share) / 2));
    double sum = 0;
    for (int y = top; y < size.height - top; ++y) {
      for (int x = left; x < size.width - left; ++x) sum += picture[y * size.width + x];
    }
    return sum / ((size.width - 2 * left) * (size.height - 2 * top));
  }

  std::vector<std::vector<double>> pictures_;
  std::vector<double> contrasts_;
};

Film steady_dive(const char* name, const std::optional<View>& from = {}) {
  Film film = Film::dive_to(find_location(name)->location);
  film.stops.front().view = from;
  film.stops.back().easing = Easing::linear;
  film.fps = {20};
  film.seconds = Timeline(film, Steadiness::size).distance() / 1.5;
  return film;
}

Steadiness steadiness_of(const Film& film) {
  StillRenderer renderer({{native_device()}});
  std::vector<int> wanted(Timeline(film, Steadiness::size).frames());
  std::iota(wanted.begin(), wanted.end(), 0);
  Steadiness steadiness;
  FilmFrames(renderer, {film, {Steadiness::size}}, {})
      .make(wanted, [&](int, std::string_view bytes) {
        std::vector<double> picture;
        for (const uint8_t luma : bytes.substr(0, Steadiness::size.area()))
          picture.push_back(luma * 255.0 / 219);
        steadiness.add(picture);
      });
  return steadiness;
}

TEST(SteadyColours, ADiveNeitherFlashesNorLosesItsContrast) {
  for (const char* name : {"1e14", "1e50", "armada"}) {
    Steadiness dive = steadiness_of(steady_dive(name));
    EXPECT_LT(dive.largest_change, 12) << name;
    EXPECT_GT(dive.median_contrast(), 25) << name;
  }
}

TEST(SteadyColours, NorDoesAWayBetweenComposedStopsWhichKeepTheirOwnFits) {
  for (const char* name : {"1e14", "seahorse-1e6", "cubic-minibrot"}) {
    View start = find_location(name)->location.view;
    start.radius = Decimal::parse("0.5");
    start.iterations.reset();
    const Film film = steady_dive(name, start);
    Steadiness dive = steadiness_of(film);
    EXPECT_LT(dive.largest_change, 20) << name;
    EXPECT_GT(dive.median_contrast(), 25) << name;

    StillRenderer renderer({{native_device()}});
    FilmFrames frames(renderer, {film, {Steadiness::size}}, {});
    for (const int end : {0, 1}) {
      const Fit own = renderer.plan({*film.stops.at(end).view, {}, Steadiness::size}).fit;
      const Colouring colours = frames.colouring_at({0, end == 0 ? 1e-5 : 1 - 1e-5});
      const PaletteCurve composed(colours, own);
      const PaletteCurve shown(colours, *colours.locked_fit);
      for (const double level : {0.0, 1.0, 3.0})
        EXPECT_NEAR(std::remainder(shown(own.count_at(level)) - composed(own.count_at(level)), 1),
                    0, 0.003);
    }
  }
}

TEST(SteadyColours, TheWindowsDiveIsAsCalmAndEndsInTheViewsOwnColours) {
  for (const char* name : {"1e14", "seahorse-1e6"}) {
    const Film film = steady_dive(name);
    const Timeline timeline(film, Steadiness::size);
    StillRenderer renderer({{native_device()}});
    FitFade fade;
    Steadiness dive;
    Fit fit;
    double now = 0;
    for (int frame = 0; frame < timeline.frames(); ++frame) {
      const EscapeData data = renderer.escape_data({.view = view_of_frame(timeline, frame),
                                                    .size = Steadiness::size,
                                                    .want_pixels = false,
                                                    .want_escape_data = true});
      fit = fit_to(data);
      fade.advance(film.colouring, fit, true, now += 50, 1);
      const Shading shading = Shading::of(film.colouring, fade.shown() ? *fade.shown() : fit);
      std::vector<double> picture;
      std::array<uint32_t, Steadiness::size.width> row{};
      for (int y = 0; y < data.size.height; ++y) {
        cpu::paint_row(shading, cpu::view_of(data), y, row.data());
        for (const uint32_t rgb : row)
          picture.push_back(0.299 * (rgb & 255U) + 0.587 * (rgb >> 8U & 255U) +
                            0.114 * (rgb >> 16U & 255U));
      }
      dive.add(picture);
    }
    EXPECT_LT(dive.largest_change, 20) << name;
    EXPECT_GT(dive.median_contrast(), 25) << name;
    EXPECT_FALSE(fade.is_fading());
    for (int i = 0; i < 100; ++i)
      fade.advance(film.colouring, fit, false, now += FitFade::frame_ms, 1);
    EXPECT_EQ(fade.shown(), nullptr);
  }
}

}  // namespace
}  // namespace mscope

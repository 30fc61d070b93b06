// The planner's decisions, with an engine that only pretends to work and a clock that it advances.
#include "render/planner.h"

#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "render/live_renderer.h"

namespace mscope {
namespace {

using State = Planner::State;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Size window{640, 384};

/// What the fake devices do, and what they were asked to do.
struct World {
  double now = 0;
  double ms_per_sample = 1e-5;
  int64_t count = 10;  ///< Of every pixel.
  /// Called before each tile, and may throw.
  std::function<void(const std::string& device, const Job&)> before_tile = [](auto&&...) {};

  std::vector<Tile> tiles;
  size_t samples = 0;
  int accumulations = 0;
};

class FakeEngine final : public Engine {
 public:
  FakeEngine(DeviceFacts device, World& world) : device_(std::move(device)), world_(world) {}

  const DeviceFacts& device() const override { return device_; }
  size_t max_frame_area() const override { return window.area(); }
  void resize(Size size) override { size_ = size; }
  Size size() const override { return size_; }

  void compute(const Job& job, const Tile& tile, Layer, const std::stop_token&) override {
    world_.before_tile(device_.id, job);
    if (job.limit == 1) return;  // It is only warming the kernel up.
    const size_t samples = tile.rect.size().area() / tile.stride / tile.stride;
    world_.now += world_.ms_per_sample * static_cast<double>(samples);
    world_.samples += samples;
    world_.tiles.push_back(tile);
    limit_ = job.limit;
  }

  void read(Rect rect, int step, EscapeData& data, Layer) override {
    data.resize({divide_up(rect.width, step), divide_up(rect.height, step)});
    std::ranges::fill(data.counts, world_.count <= limit_ ? world_.count : count_at_limit);
  }

  void shift(int, int) override {}
  void write(int, int, const EscapeData&, Layer) override {}
  void accumulate(const Shading&, Layer) override { ++world_.accumulations; }
  void read_sums(Light*) override {}
  void paint(const Shading&, const RowSink&) override {}
  KernelTime take_kernel_time() override { return {}; }
  double measure_fma_rate(bool, double) override { return 0; }

 private:
  DeviceFacts device_;
  World& world_;
  Size size_;
  int64_t limit_ = 0;
};

template <Planner::Order order>
class PlannerTest : public testing::Test, public PlannerOutput {
 protected:
  struct Publication {
    double at;
    int block;
    int first_row;
    int samples;
  };

  PlannerTest() { planner.use({{{.id = "gpu"}}, {{.id = "cpu"}}}); }

  Engine& open(const Choice& choice) override {
    opened.push_back(choice.device.id);
    return engine.emplace(choice.device, world);
  }
  void close() override { engine.reset(); }
  void note_fallback(const Fallback& fallback) override { given_up.push_back(fallback.device); }
  void paint(const Shading& shading) override {
    painted_turns.push_back(
        kernel::mapped_position(&shading.parameters, &shading.tables, 18, 0, true));
  }
  void publish() override {
    const PictureState& picture = planner.picture();
    published.push_back(
        {world.now, planner.backlog().coarsest(), picture.first_row, picture.samples});
  }

  /// Draws `goal`, and returns the states that it went through. The records start afresh.
  std::vector<State> draw() {
    world.tiles.clear();
    world.samples = 0;
    published.clear();
    painted_turns.clear();
    std::vector<State> states;
    for (planner.aim(goal); planner.state() != State::done; planner.step()) {
      states.push_back(planner.state());
    }
    return states;
  }

  /// Draws another view, and returns the device that finished it.
  std::string draw_next_view() {
    goal.view = zoomed(goal.view, goal.size, {}, 1.1);
    draw();
    return planner.choice().device.id;
  }

  template <class Error>
  void fail_gpu_while(const bool& broken) {
    world.before_tile = [&broken](const std::string& device, const Job&) {
      if (broken && device == "gpu") throw Error("it failed", "", 0, device);
    };
  }

  World world;
  Goal goal{.view = {.iterations = 1000}, .size = window};
  ReferenceCache references;
  std::optional<FakeEngine> engine;
  Planner planner{order, *this, references, [this] { return world.now; }};
  std::vector<std::string> opened;
  std::vector<std::string> given_up;
  std::vector<Publication> published;
  std::vector<float> painted_turns;  ///< Where the count 18 fell in the palette.
};

using Progressive = PlannerTest<Planner::Order::progressive>;
using Bands = PlannerTest<Planner::Order::bands>;

TEST_F(Progressive, AFastDeviceDrawsFullDetailAtOnce) {
  EXPECT_THAT(draw(), ElementsAre(State::opening, State::placing, State::preparing, State::filling,
                                  State::publishing));
  EXPECT_EQ(published.at(0).block, 1);
}

TEST_F(Progressive, ASlowDeviceShowsSomethingSoonAndThenOften) {
  world.ms_per_sample = 0.02;  // Five seconds for the whole frame.
  draw();
  EXPECT_LT(published.front().at, 100);
  EXPECT_GT(published.front().block, 4);
  EXPECT_EQ(published.back().block, 1);
  for (size_t i = 1; i < published.size(); ++i) {
    EXPECT_LT(published[i].at - published[i - 1].at, 150);
    EXPECT_LE(published[i].block, published[i - 1].block);
  }
  EXPECT_LT(world.samples, 1.1 * window.area()) << "the coarse passes add little work";
}

TEST_F(Progressive, DetailArrivesFromTheFocusOutward) {
  world.ms_per_sample = 0.02;
  goal.focus = {600, 20};
  draw();
  const Rect first = std::ranges::find(world.tiles, 1, &Tile::stride)->rect;
  EXPECT_EQ(first, (Rect{576, 0, 64, 64}));
  EXPECT_EQ(world.tiles.back().rect, (Rect{0, 320, 64, 64}));
}

TEST_F(Progressive, AMovingViewIsCoarserThanARestingOne) {
  world.ms_per_sample = 0.0002;  // 49 ms for the whole frame.
  draw();
  EXPECT_EQ(published.front().block, 1);
  goal.moving = true;
  world.now += 1000;
  draw_next_view();
  EXPECT_EQ(published.front().block, 2);
}

TEST_F(Progressive, OnlyATraceThatTheFrameLacksIsComputedAgain) {
  Traces asked;
  world.before_tile = [&](const std::string&, const Job& job) { asked = job.traces; };
  const auto samples_for = [&](const Traces& traces) {
    goal.extra_traces = traces;
    draw();
    return world.samples;
  };
  const Traces stripes{.distance = true, .pattern = Pattern::stripes};
  samples_for({});
  EXPECT_EQ(samples_for(stripes), window.area());
  EXPECT_EQ(asked, stripes);
  EXPECT_EQ(samples_for({}), 0);
  EXPECT_EQ(samples_for(stripes), 0);
  EXPECT_EQ(samples_for({.distance = true, .pattern = Pattern::stripes, .stripes = 7}),
            window.area());

  goal.view = panned(goal.view, window, 10, 0);
  EXPECT_EQ(samples_for({.distance = true}), 10 * window.height);
  EXPECT_EQ(samples_for(stripes), window.area()) << "the new strip has no stripes";
}

TEST_F(Progressive, ColoursFadeToANearbyViewsFitBeforeTheyAreSmoothed) {
  goal.supersample = 2;
  draw();
  world.count = 18;
  world.before_tile = [&](const std::string&, const Job&) {
    EXPECT_TRUE(painted_turns.empty() || planner.state() != State::smoothing ||
                painted_turns.back() == 0);
  };
  draw_next_view();
  EXPECT_GT(painted_turns.size(), 10);
  for (size_t i = 1; i < painted_turns.size(); ++i)
    EXPECT_THAT(std::remainder(painted_turns[i - 1] - painted_turns[i], 1.F),
                testing::FloatNear(0.015F, 0.016F));
  EXPECT_EQ(world.samples, 4 * window.area()) << "fading computes nothing";

  world.count = 10;
  world.before_tile = [](auto&&...) {};
  goal.view = zoomed(goal.view, goal.size, {}, 1000);
  draw();
  EXPECT_THAT(painted_turns, Each(painted_turns.back())) << "a jump has no colours to keep";
}

TEST_F(Progressive, APanComputesOnlyWhatItUncovers) {
  draw();
  goal.view = panned(goal.view, window, 10, 0);
  draw();
  EXPECT_EQ(world.samples, 10 * window.height);
  EXPECT_TRUE(planner.picture().panned);
}

TEST_F(Progressive, ANewColouringComputesNothing) {
  draw();
  goal.colouring.offset = 0.5;
  draw();
  EXPECT_THAT(world.tiles, IsEmpty());
  EXPECT_EQ(published.size(), 1);
}

TEST_F(Progressive, InterruptedWorkIsTakenUpWhereItStopped) {
  world.ms_per_sample = 0.02;
  world.before_tile = [&](auto&&...) {
    if (world.now > 3000) throw Cancelled();
  };
  EXPECT_THROW(draw(), Cancelled);
  world.before_tile = [](auto&&...) {};
  draw();
  EXPECT_LT(world.samples, window.area() / 2);
  EXPECT_EQ(published.back().block, 1);
}

TEST_F(Progressive, SmoothingWaitsUntilTheViewRests) {
  goal.supersample = 3;
  goal.moving = true;
  draw();
  EXPECT_EQ(world.accumulations, 0);
  goal.moving = false;
  draw();
  EXPECT_EQ(world.samples, 8 * window.area());
  EXPECT_EQ(published.back().samples, 9);
}

TEST_F(Progressive, TheAutomaticLimitRisesAndFallsWithTheCounts) {
  goal.view.iterations.reset();
  world.count = 3000;
  draw();
  EXPECT_EQ(planner.limit().limit(), 16384);
  world.count = 5000;
  draw_next_view();
  EXPECT_EQ(planner.limit().limit(), 32768);
  world.count = 10;
  draw_next_view();
  EXPECT_EQ(planner.limit().limit(), 1024);
}

TEST_F(Bands, FindTheSameLimitAsTheWindow) {
  goal.view.iterations.reset();
  world.count = 3000;
  draw();
  EXPECT_EQ(planner.limit().limit(), 16384);
  EXPECT_EQ(planner.limit().undecided_share(), 0);
}

TEST_F(Bands, ALimitThatStopsShortIsReported) {
  goal.view.iterations.reset();
  world.count = 1'000'000'000;
  draw();
  EXPECT_NEAR(planner.limit().undecided_share(), 1, 1e-9);
}

// After a pan, the window judges a new survey without starting the search again.
TEST(LimitSearch, PixelsAtAGapStayUndecidedInTheNextSurvey) {
  const View view{.re = {}, .julia = Julia{Decimal::parse("0.25000000000001"), {}}};
  EscapeData survey;
  survey.resize({100, 1});
  std::ranges::fill(survey.counts, 10);
  std::fill_n(survey.counts.begin(), 25, count_at_limit);
  LimitSearch search;
  ReferenceCache references;
  search.start(view, window, false);
  ASSERT_TRUE(search.accept(survey, {}) && search.has_doubt());
  ASSERT_TRUE(search.look_further({view, window}, references, {}));
  EXPECT_GT(search.undecided_share(), 0);
  ASSERT_TRUE(search.accept(survey, {}));
  EXPECT_NEAR(search.undecided_share(), 0.25, 1e-9);
}

TEST_F(Progressive, AViewThatIsTooLargeIsNeverHeldAgainstADevice) {
  bool too_large = true;
  fail_gpu_while<TooLargeForDevice>(too_large);
  for (int view = 0; view < 5; ++view) EXPECT_EQ(draw_next_view(), "cpu");
  too_large = false;
  EXPECT_EQ(draw_next_view(), "gpu");
}

TEST_F(Progressive, AFailedDeviceIsTriedAgainOnTheNextRestingView) {
  bool broken = true;
  fail_gpu_while<DeviceError>(broken);
  EXPECT_EQ(draw_next_view(), "cpu");
  EXPECT_THAT(given_up, ElementsAre("gpu"));
  broken = false;
  goal.colouring.offset = 0.5;
  draw();
  goal.moving = true;
  EXPECT_EQ(draw_next_view(), "cpu");
  goal.moving = false;
  EXPECT_EQ(draw_next_view(), "gpu");
  EXPECT_THAT(opened, ElementsAre("gpu", "cpu", "gpu"));
}

TEST_F(Bands, ADeviceThatKeepsFailingIsLeftAlone) {
  const bool broken = true;
  fail_gpu_while<DeviceError>(broken);
  for (int view = 0; view < 5; ++view) draw_next_view();
  EXPECT_EQ(std::ranges::count(opened, "gpu"), DeviceOrder::max_failures);
}

TEST_F(Bands, TheLastDevicesFailureIsThrown) {
  world.before_tile = [](const std::string& device, const Job&) {
    throw DeviceError("it failed", "", 0, device);
  };
  EXPECT_THROW(draw(), DeviceError);
  EXPECT_THAT(opened, ElementsAre("gpu", "cpu"));
}

TEST_F(Bands, EachIsPublishedOnceEvenWhenTheDeviceChangesMidway) {
  goal.size = {window.width, 1000};
  goal.supersample = 2;
  world.before_tile = [&](const std::string& device, const Job&) {
    if (device == "gpu" && world.accumulations == 6) throw DeviceError("it failed", "", 0, device);
  };
  draw();
  const auto starts_at = [](int row) { return testing::Field(&Publication::first_row, row); };
  EXPECT_THAT(published, ElementsAre(starts_at(0), starts_at(334), starts_at(668)));
  EXPECT_THAT(published, Each(testing::Field(&Publication::samples, 4)));
  EXPECT_THAT(opened, ElementsAre("gpu", "cpu"));
}

TEST(Interrupting, AStreamOfViewsLetsEachPictureAppear) {
  EXPECT_FALSE(should_interrupt({.is_outdated = true}, true));
  EXPECT_TRUE(should_interrupt({.is_outdated = true, .has_published = true}, true));
  EXPECT_TRUE(should_interrupt({.is_outdated = true, .is_overdue = true}, true));
  EXPECT_TRUE(should_interrupt({.is_outdated = true}, false));
}

TEST(Interrupting, ANewColouringStopsOnlySmoothing) {
  EXPECT_FALSE(should_interrupt({.has_published = true}, false));
  EXPECT_TRUE(should_interrupt({.has_published = true, .is_smoothing = true}, false));
}

}  // namespace
}  // namespace mscope

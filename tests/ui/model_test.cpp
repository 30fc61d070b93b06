#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "app/ui/devices/device_selector.h"
#include "app/ui/inspect/axes.h"
#include "app/ui/navigation/navigation.h"
#include "app/ui/navigation/view_fields.h"
#include "app/ui/picture/placement.h"
#include "app/ui/scripting/motion_timing.h"
#include "base/error.h"
#include "base/folder.h"
#include "io/places/gallery.h"
#include "render/backlog.h"

namespace mscope {
namespace {

using namespace std::chrono_literals;

constexpr Size pane{800, 600};

View deep_view() { return find_location("4e533")->location.view; }

Point where(const View& view, const View& centred_on_it) {
  return point_at(view, pane, centre_offset(view, centred_on_it));
}

TEST(Motion, AnEasedZoomHoldsItsAnchorAndEndsExactly) {
  const View start = deep_view();
  const Point anchor{123, 456};
  const View at_anchor = moved(start, offset_of(start, pane, anchor));
  Motion motion;
  motion.zoom(3, anchor);
  View view = start;
  int frames = 0;
  for (; motion.active(); ++frames) {
    view = motion.advance(view, pane, 1 / 60.0);
    EXPECT_NEAR(where(view, at_anchor).x, anchor.x, 1e-3);
    EXPECT_NEAR(where(view, at_anchor).y, anchor.y, 1e-3);
  }
  EXPECT_GT(frames, 10);
  EXPECT_LT(frames, 60);
  EXPECT_NEAR((start.radius.approximate() / view.radius.approximate()).log2(), 3, 1e-9);
}

TEST(Motion, AFlightBlendsStretchesTheShortWayRound) {
  const View from{.stretch = {4, 170}};
  const Stretch half_way = between(from, {.stretch = {4, 10}}, 0.5).stretch;
  EXPECT_NEAR(half_way.angle, 0, 1e-9);
  EXPECT_NEAR(half_way.factor, std::pow(4, std::cos(std::numbers::pi / 9)), 1e-9);
  EXPECT_NEAR(between({}, from, 0.5).stretch.factor, 2, 1e-9);
}

TEST(Placement, FollowsAStretchButNotAnotherFormula) {
  const View stretched{.stretch = {100, 0}};
  const View aside = panned(stretched, pane, 200, 0);
  const Placement nowhere{{-1, -1}};
  EXPECT_NEAR(place(stretched, pane, aside, pane).value_or(nowhere).origin.x, -200, 1e-6);
  EXPECT_NEAR(place({}, pane, stretched, pane).value_or(nowhere).right.x, 100, 1e-6);
  EXPECT_FALSE(place({}, pane, {.formula = Formula::parse("tricorn")}, pane));
}

TEST(Motion, AFlightKeepsItsGoalInSight) {
  const View goal = deep_view();
  for (int step = 0; step <= 200; ++step) {
    EXPECT_TRUE(contains(pane, where(between({}, goal, step / 200.0), goal))) << step;
  }
  EXPECT_EQ(between({}, goal, 1), goal);
}

TEST(Placement, APicturesPointsStayOnTheirPlacesInThePlane) {
  View old_view = deep_view();
  old_view.reflected = true;
  const View view = turned(zoomed(panned(old_view, pane, 31, -17), pane, {200, 100}, 1.7), 25);
  const std::optional<Placement> placement = place(old_view, {640, 360}, view, pane);
  ASSERT_TRUE(placement);
  const Point in_pane{700, 50};
  const View by_pane = moved(view, offset_of(view, pane, in_pane));
  const View by_picture = moved(old_view, offset_of(old_view, {640, 360}, (*placement)(in_pane)));
  EXPECT_LT((centre_offset(by_pane, by_picture).abs() / pixel_size(view, pane)).to_double(), 1e-3);
  EXPECT_FALSE(place(old_view, pane, View{}, pane));
}

TEST(Navigation, ANewStepForgetsTheFutureAndABadViewChangesNothing) {
  Navigation navigation({});
  navigation.go_to(deep_view());
  navigation.back();
  EXPECT_TRUE(navigation.can_go_forward());
  EXPECT_THROW(navigation.go_to(View{.radius = Decimal()}), InputError);
  EXPECT_EQ(navigation.view(), View{});
  EXPECT_TRUE(navigation.can_go_forward());
  navigation.adjust(turned(navigation.view(), 10));
  navigation.commit();
  EXPECT_FALSE(navigation.can_go_forward());
}

TEST(MotionTiming, CountsMovingFramesAndTheAgeOfTheirPictures) {
  const Clock::time_point start = Clock::now();
  MotionTiming timing;
  // The picture is an hour old when the movement starts, but was right until then.
  timing.add({start, start + 5ms, true, start - 1h});
  timing.add({start + 20ms, start + 30ms, true, start - 1h});
  timing.add({start + 1s, start + 2s, false, std::nullopt});
  EXPECT_EQ(timing.display_ms.size(), 2);
  EXPECT_EQ(timing.display_ms.percentile(0.99), 25);
  EXPECT_EQ(timing.age_ms.percentile(0.99), 30);
}

TEST(Backlog, ListsEachUnfinishedPixelOnceThroughAnyPans) {
  static constexpr Size size{40, 30};
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(-most, most)(random); };
  Backlog backlog;
  backlog.reset(size);
  std::vector<int> unfinished(size.area(), 1);
  const auto each_pixel = [&](Rect rect, const auto& visit) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int x = rect.x; x < rect.x + rect.width; ++x) visit(x, y, y * size.width + x);
    }
  };
  for (int round = 0; round < 200; ++round) {
    backlog.divide(8, {20, 15});
    for (Backlog::Part& part : backlog.parts()) {
      if (up_to(1) == 0) continue;
      part.block = 1;
      each_pixel(part.rect, [&](int, int, int at) { unfinished[at] = 0; });
    }
    backlog.drop_finished();
    const int dx = up_to(12);
    const int dy = up_to(12);
    backlog.shift(dx, dy);
    const std::vector<int> before = unfinished;
    each_pixel(Rect::whole(size), [&](int x, int y, int at) {
      const bool kept = contains(size, {x - dx + 0.5, y - dy + 0.5});
      unfinished[at] = kept ? before[at - dy * size.width - dx] : 1;
    });
    std::vector<int> listed(size.area());
    for (const Backlog::Part& part : backlog.parts()) {
      each_pixel(part.rect, [&](int, int, int at) { ++listed[at]; });
    }
    ASSERT_EQ(listed, unfinished) << round;
  }
}

TEST(Backlog, GoesFromTheFocusOutwardInCellsOfTheLatestSize) {
  Backlog backlog;
  backlog.reset(pane);
  backlog.divide(10, {});
  backlog.divide(100, {720, 130});
  EXPECT_EQ(backlog.parts().size(), 48);
  EXPECT_EQ(backlog.parts().front().rect, (Rect{700, 100, 100, 100}));
  EXPECT_EQ(backlog.parts().back().rect, (Rect{0, 500, 100, 100}));
}

TEST(Fields, ReadWhatTheyShowAndRefuseTheRest) {
  const View view = deep_view();
  for (const char* field : {"re", "im", "iterations"}) {
    EXPECT_EQ(with_field(view, field, field_text(view, field), "It"), view);
  }
  EXPECT_EQ(with_field(view, "iterations", " Auto ", "It").iterations, std::nullopt);
  EXPECT_EQ(zoom_text(with_field(view, "zoom", "1E5000", "It")), "1e5000");
  for (const char* text : {"0", "-1", "1,5000", "nan", "1e99999999999"}) {
    EXPECT_THROW(with_field(view, "zoom", text, "It"), InputError) << text;
    EXPECT_THROW(with_field(view, "iterations", text, "It"), InputError) << text;
  }
}

TEST(Fields, ShowNumbersAsPeopleWriteThem) {
  const View view{.radius = Decimal::parse("0.00244140624999999")};
  EXPECT_EQ(field_text(view, "radius"), "0.00244141");
  for (const char* zoom : {"1.6", "819", "2,500", "200,000", "3.2e45"})
    EXPECT_EQ(field_text(with_field(view, "zoom", zoom, "It"), "zoom"), zoom);
  EXPECT_EQ(complex_text(Decimal::parse("-0.80004"), Decimal::parse("-0.156"), 3), "−0.8 − 0.156i");
  EXPECT_EQ(round_length(0.037).text, "0.02");
  EXPECT_EQ(round_length(Decimal::parse("9e-500").approximate()).text, "5e-500");
}

TEST(Panes, ShareAllOfTheirArea) {
  for (int count = 1; count <= 9; ++count) {
    size_t covered = 0;
    const std::vector<Rect> cells = grid({0, 0, 960, 720}, count, 0);
    for (const Rect& cell : cells) {
      covered += cell.size().area();
      EXPECT_EQ(cell.height, cells[0].height);
      EXPECT_EQ((cell.width - cells[0].width) % 2, 0);
    }
    EXPECT_GT(covered, 960 * 720 * 0.99) << count;
    EXPECT_LE(covered, 960 * 720) << count;
  }
}

TEST(Panes, AreReadFromAList) {
  const std::vector<DeviceSelection> expected{{{"cpu"}}, {{"cl:0.0", Route::copy}, Precision::f32}};
  EXPECT_EQ(parse_panes("cpu, cl:0.0+f32+copy"), expected);
  EXPECT_THROW(parse_panes("cpu"), InputError);
  EXPECT_THROW(parse_panes("cpu,cpu+f16"), InputError);
}

TEST(Panes, LeaveOutADriverThatIsListedTwice) {
  const auto entry = [](const char* id, DeviceType type, const char* driver, const char* uuid) {
    return DeviceEntry{{.id = id, .type = type, .driver = driver, .uuid = uuid}, true};
  };
  const std::vector<DeviceSelection> expected{{{"cpu"}}, {{"cl:0.0"}}, {{"cl:0.1"}}, {{"cl:2.0"}}};
  EXPECT_EQ(default_panes({entry("cpu", DeviceType::cpu, "", ""),
                           entry("cl:0.0", DeviceType::gpu, "CUDA", "aa"),
                           entry("cl:0.1", DeviceType::gpu, "CUDA", "bb"),
                           entry("cl:1.0", DeviceType::gpu, "CUDA", "aa"),
                           entry("cl:2.0", DeviceType::cpu, "PoCL", ""),
                           entry("cl:3.0", DeviceType::cpu, "PoCL", "")}),
            expected);
}

TEST(FileNames, GetAnEndingOnlyWhenTheyHaveNone) {
  EXPECT_EQ(with_ending("dive-1.5e30", {".png", ".exr"}), "dive-1.5e30.png");
  EXPECT_EQ(with_ending("dive.EXR", {".png", ".exr"}), "dive.EXR");
  EXPECT_THROW(with_ending("dive.jpg", {".png", ".exr"}), InputError);
}

TEST(Limits, OfAPlaceEndWhenTheViewMovesAndTheUsersStay) {
  const Size size{100, 100};
  Navigation navigation({});
  navigation.open({View{.iterations = 1500}});
  View turned = navigation.view();
  turned.rotation = 10;
  navigation.go_to(turned);
  EXPECT_EQ(navigation.view().iterations, 1500);
  navigation.go_to(zoomed(navigation.view(), size, {50, 50}, 2));
  EXPECT_FALSE(navigation.view().iterations.has_value());

  // Neither an undo nor a flight to a minibrot may leave the place's limit fixed.
  navigation.back();
  EXPECT_EQ(navigation.view().iterations, 1500);
  View minibrot = zoomed(navigation.view(), size, {20, 20}, 100);
  minibrot.iterations = 9000;
  navigation.fly_to(minibrot);
  while (navigation.has_pending_motion()) navigation.advance(size, 0.1, false);
  EXPECT_FALSE(navigation.view().iterations.has_value());

  navigation.set_limit(700);
  navigation.adjust(zoomed(navigation.view(), size, {50, 50}, 1e6));
  EXPECT_EQ(navigation.view().iterations, 700);
}

}  // namespace
}  // namespace mscope

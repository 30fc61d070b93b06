#include <gtest/gtest.h>

#include <numbers>

#include "app/ui/commands/command_search.h"
#include "app/ui/frame/layout.h"
#include "app/ui/julia/julia_path_film.h"
#include "base/text.h"
#include "export/film/path/timeline.h"
#include "io/options/options.h"

namespace mscope {
namespace {

TEST(Layout, ThePartsFillTheWindowAndLeaveAPicture) {
  for (const Size window : {Size{1, 1}, {64, 64}, {800, 600}, {1281, 721}, {3840, 2160}}) {
    for (int shown = 0; shown < 16; ++shown) {
      const Preferences preferences{
          .panel_visible = (shown & 1) != 0, .side_panel = (shown & 2) != 0, .panel_width = 500};
      const auto [toolbar, panel, picture, timeline, status_bar] = lay_out(
          window, affordable_scale(window, 2), preferences, (shown & 4) != 0, (shown & 8) != 0);
      size_t area = 0;
      for (const Rect part : {toolbar, panel, picture, timeline, status_bar})
        area += part.size().area();
      EXPECT_EQ(area, window.area());
      EXPECT_GT(picture.size().area(), 0);
      EXPECT_EQ(picture.x + picture.width, window.width);
      EXPECT_EQ(picture.y + picture.height, timeline.y);
    }
  }
}

TEST(Layout, ASmallWindowGetsASmallerScale) {
  EXPECT_EQ(affordable_scale({3840, 2160}, 2), 2);
  EXPECT_EQ(affordable_scale({800, 600}, 2), 1.25);
  EXPECT_EQ(affordable_scale({100, 100}, 2), 1);
  EXPECT_EQ(affordable_scale({100, 100}, 0.5), 0.5);
}

TEST(CommandSearch, ANameBeatsItsPartsWhichBeatTheHelp) {
  const auto rank = [](const char* query) {
    return search_rank(query, "Save picture", "File What you see");
  };
  EXPECT_LT(rank("SAVE PICTURE").value(), rank("save p").value());
  EXPECT_LT(rank("save p").value(), rank("pic sav").value());
  EXPECT_LT(rank("pic sav").value(), rank("icture").value());
  EXPECT_LT(rank("icture").value(), rank("file").value());
  EXPECT_LT(rank("file").value(), rank("pictre").value());
  EXPECT_TRUE(rank(""));
  EXPECT_FALSE(rank("save film"));
}

TEST(OptionLabels, AreTheNamesOfTheOptions) {
  const auto check = [](const auto& table) {
    for (const OptionFacts& option : table) {
      if (option.control.label == nullptr) continue;
      std::string name = option.key.substr(option.key.find('.') + 1);
      std::ranges::replace(name, '_', ' ');
      EXPECT_EQ(lower_case(option.control.label), name);
    }
  };
  check(colour_options());
  check(film_options());
  check(stop_options());
}

TEST(JuliaPathFilm, FollowsALoopAtASteadySpeed) {
  constexpr double tolerance = 0.002;
  const auto on_circle = [](double turns) {
    return std::polar(0.75, 2 * std::numbers::pi * turns);
  };
  std::vector<std::complex<double>> path;
  // The hand speeds up as it goes.
  for (int i = 0; i <= 400; ++i) path.push_back(on_circle(std::pow(i / 400.0, 2)));
  const Film film = film_along(path, tolerance, 10, {{.julia = Julia{}}});
  EXPECT_LT(film.stops.size(), 80);
  const Timeline timeline(film, {64, 48});
  EXPECT_NEAR(timeline.seconds(), 10, 0.05);
  for (int second = 0; second < 10; ++second) {
    const Julia at = timeline.view_at(timeline.at_time(second)).julia.value();
    const std::complex constant(at.re.approximate().to_double(), at.im.approximate().to_double());
    EXPECT_NEAR(std::abs(constant), 0.75, 1.1 * tolerance);
    EXPECT_LT(std::abs(constant - on_circle(second / 10.0)), 0.02);
  }
}

}  // namespace
}  // namespace mscope

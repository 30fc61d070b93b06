#include "app/ui/timeline/film_draft.h"

#include <gmock/gmock.h>

namespace mscope {
namespace {

Location zoomed_to(const char* radius) { return {{.radius = Decimal::parse(radius)}}; }
Timeline timeline_of(const FilmDraft& draft) { return {draft.film, {16, 9}}; }

TEST(FilmDraft, EndsOnTheWindowsViewUntilItHasTwoStops) {
  FilmDraft draft;
  EXPECT_EQ(draft.ending_at(zoomed_to("0.1")).stops.back().view, zoomed_to("0.1").view);
  draft.add_stop(0, zoomed_to("0.2"));
  EXPECT_EQ(draft.ending_at(zoomed_to("0.1")), draft.film);
  EXPECT_EQ(draft.remove_stop(0), 0U);
  EXPECT_EQ(draft.remove_stop(0), 0U);
  EXPECT_EQ(draft.film, FilmDraft().film);
}

TEST(FilmDraft, ADraggedStopLeavesTheOthersAndAWholeDragIsOneUndoStep) {
  FilmDraft draft;
  draft.add_stop(draft.add_stop(0, zoomed_to("0.1")), zoomed_to("0.001"));
  draft.commit();
  const Film before = draft.film;
  const double length = timeline_of(draft).seconds();
  for (const double time : {-5.0, 1e9, 2.03}) {
    draft.move_stop(timeline_of(draft), 1, time);
    EXPECT_NEAR(timeline_of(draft).seconds(), length, 1e-6);
  }
  draft.commit();
  EXPECT_EQ(arrival_at(timeline_of(draft), 1), 2);
  draft.move_hold(timeline_of(draft), 1, 3.5);
  EXPECT_EQ(draft.film.stops[1].hold, 1.5);
  EXPECT_NEAR(timeline_of(draft).seconds(), length + 1.5, 1e-6);
  const Film after = draft.film;

  draft.undo();
  draft.undo();
  EXPECT_EQ(draft.film, before);
  draft.redo();
  draft.redo();
  EXPECT_EQ(draft.film, after);
  EXPECT_FALSE(draft.can_redo());
}

TEST(FilmDraft, ALoopSurvivesItsFile) {
  FilmDraft draft;
  draft.add_stop(0, {zoomed_to("0.1").view, {.palette = *find_palette("ember"), .lighting = 0.5F}});
  draft.close_loop(timeline_of(draft));
  const Film read = film_from_text(film_to_text(draft.film), "a", {});
  EXPECT_EQ(read, draft.film);
  EXPECT_TRUE(Timeline(read, {9, 16}).loops());
}

TEST(FilmDraft, AnOfferedShaderIsNeitherRunNorStoredUntilItIsAccepted) {
  const UserShader shader{"a.glsl", "vec3 colour() { return vec3(1); }"};
  FilmDraft draft;
  draft.add_stop(0, {});
  draft.film.stops[1].offered_shader = shader;
  draft.film.accept_shader("another");
  EXPECT_FALSE(draft.has_shader());
  EXPECT_THAT(film_to_text(draft.film), testing::Not(testing::HasSubstr("vec3")));
  draft.film.accept_shader(shader.source);
  EXPECT_TRUE(draft.has_shader());
}

}  // namespace
}  // namespace mscope

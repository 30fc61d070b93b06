#include "explore/surprise.h"

#include <gtest/gtest.h>

#include <set>

#include "explore/expedition.h"
#include "render/still_renderer.h"

namespace mscope {
namespace {

TEST(Surprise, ASeedGivesOnePlaceWhichAFileKeeps) {
  const Location location = surprise(7);
  EXPECT_EQ(surprise(7), location);
  EXPECT_NE(surprise(8).view, location.view);
  EXPECT_EQ(location_from_text(location_to_text(location), "text").location.view, location.view);
}

// It is judged as `render` draws it, with the automatic limit and at another size than the
// search's.
TEST(Surprise, IsNeverFlatOrBlack) {
  StillRenderer renderer({{native_device()}});
  for (uint32_t seed = 100; seed < 108; ++seed) {
    SCOPED_TRACE(seed);
    const auto [view, colouring] = surprise(seed);
    const EscapeData data = renderer.escape_data(
        {.view = view, .colouring = colouring, .size = {80, 60}, .want_escape_data = true});
    EXPECT_EQ(classify(data), PictureContent::detail);
    EXPECT_LT(std::ranges::count(data.counts, -1), std::ssize(data.counts) / 5);
    std::set<uint32_t> colours;
    for (const uint32_t pixel : painted(data, colouring).pixels) colours.insert(pixel & 0xf0f0f0);
    EXPECT_GT(colours.size(), 30);
  }
}

TEST(Surprise, FindsEveryMotif) {
  Surveyor surveyor({});
  for (const Motif motif : std::set(motifs_by_share.begin(), motifs_by_share.end())) {
    Dice dice(1);
    int tries = 0;
    while (tries < 30 && !find_motif(motif, dice, surveyor)) ++tries;
    EXPECT_LT(tries, 30) << static_cast<int>(motif);
  }
}

TEST(Surprise, CanBeCancelled) {
  std::stop_source source;
  source.request_stop();
  EXPECT_THROW(surprise(1, source.get_token()), Cancelled);
}

}  // namespace
}  // namespace mscope

#include "explore/suiting_colours.h"

#include "colour/looks.h"

namespace mscope {

namespace {

constexpr Size proof_size{128, 72};
constexpr int proof_block = 4;

struct Candidate {
  const char* look;
  double most_lace;  ///< Lines and shadows clog a picture that has a larger share of it.
  bool takes_any_palette;
};

/// Each is listed as often as it should turn up.
constexpr std::array<Candidate, 17> candidates{{{"classic", 1, true},
                                                {"classic", 1, true},
                                                {"classic", 1, true},
                                                {"relief", 0.35, true},
                                                {"relief", 0.35, true},
                                                {"relief", 0.35, true},
                                                {"gilt", 0.3, false},
                                                {"furnace", 1, true},
                                                {"furnace", 1, true},
                                                {"frost", 0.3, true},
                                                {"frost", 0.3, true},
                                                {"velvet", 0.4, true},
                                                {"velvet", 0.4, true},
                                                {"enamel", 0.2, true},
                                                {"delft", 0.3, false},
                                                {"filament", 0.25, false},
                                                {"carnival", 0.3, false}}};

constexpr std::array rich_palettes{"harbour", "orchid", "ember",    "ember", "glacier",
                                   "orchid",  "lagoon", "lagoon",   "dusk",  "dusk",
                                   "moss",    "brass",  "porcelain"};

/// A picture's lightness, from 0 to 1.
struct Tones {
  double mean = 0;
  double contrast = 0;    ///< Between blocks of pixels, which is what shows from afar.
  double grain = 0;       ///< Within those blocks.
  double separation = 0;  ///< Between the lace and its ground.

  double colourfulness = 0;  ///< How much the hue and its strength vary.

  double lace_mean = 0;

  /// Dark lace hides its own detail.
  bool is_clear() const { return lace_mean > 0.22 && mean > 0.16 && mean < 0.8 && contrast > 0.09; }
  double merit() const {
    return std::min(contrast, 0.22) + 0.35 * separation - 0.5 * grain + 0.4 * colourfulness +
           0.3 * std::min(lace_mean, 0.55) - 0.6 * std::abs(mean - 0.45);
  }
};

Tones tones_of(const Survey& survey, const Colouring& colouring) {
  const Image image = painted(survey, colouring);
  const int columns = proof_size.width / proof_block;
  const auto pixels = static_cast<double>(image.pixels.size());
  std::vector<double> blocks(image.pixels.size() / proof_block / proof_block);
  double squares = 0;
  double of_lace = 0;
  std::complex<double> mean_chroma;
  double chroma_squares = 0;
  Tones tones;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    const uint32_t pixel = image.pixels[i];
    const auto channel = [&](int index) { return (pixel >> 8 * index & 0xff) / 255.0; };
    const double light = 0.3 * channel(0) + 0.59 * channel(1) + 0.11 * channel(2);
    const std::complex chroma(channel(0) - light, channel(2) - light);
    mean_chroma += chroma / pixels;
    chroma_squares += std::norm(chroma) / pixels;
    const auto [y, x] = std::div(static_cast<int>(i), proof_size.width);
    blocks[y / proof_block * columns + x / proof_block] += light / (proof_block * proof_block);
    tones.mean += light / pixels;
    squares += light * light / pixels;
    if (survey.is_lace(i)) of_lace += light / pixels;
  }
  double block_squares = 0;
  for (const double block : blocks)
    block_squares += block * block / static_cast<double>(blocks.size());
  tones.contrast = std::sqrt(std::max(block_squares - tones.mean * tones.mean, 0.0));
  tones.grain = std::sqrt(std::max(squares - block_squares, 0.0));
  tones.colourfulness = std::sqrt(std::max(chroma_squares - std::norm(mean_chroma), 0.0));
  const double lace = survey.lace_share();
  tones.lace_mean = of_lace / lace;
  tones.separation = std::abs(tones.lace_mean - (tones.mean - of_lace) / (1 - lace));
  return tones;
}

float hundredths(double value) { return static_cast<float>(std::round(100 * value) / 100); }

}  // namespace

std::optional<Colouring> suiting_colours(const View& view, Dice& dice, Surveyor& surveyor) {
  Survey survey = surveyor.survey(view, proof_size);
  const double lace = survey.lace_share();
  if (lace < 0.1 || lace > 0.58 || survey.black_share() > 0.12) return std::nullopt;

  Candidate candidate = dice.one_of(candidates);
  while (lace > candidate.most_lace) candidate = dice.one_of(candidates);
  Colouring look = find_look(candidate.look).colouring;
  if (candidate.takes_any_palette && dice.chance(0.75)) {
    look.palette = *find_palette(dice.one_of(rich_palettes));
  }
  if (!survey.traces.covers(traces_for(look)))
    survey = surveyor.survey(view, proof_size, traces_for(look));

  std::optional<Colouring> best;
  double best_merit = -HUGE_VAL;
  for (int tries = 0; tries < 16; ++tries) {
    Colouring tuned = look;
    if (tries > 0) {
      tuned.density = hundredths(look.density * dice.log_between(0.8, 2));
      tuned.offset = hundredths(dice.between(0, 1));
    }
    const Tones tones = tones_of(survey, tuned);
    if (!tones.is_clear() || tones.merit() <= best_merit) continue;
    best_merit = tones.merit();
    best = tuned;
  }
  return best;
}

}  // namespace mscope

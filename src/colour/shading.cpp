#include "colour/shading.h"

#include <algorithm>
#include <cstddef>
#include <numbers>
#include <stdexcept>
#include <utility>

namespace mscope {

namespace {

static_assert(Fit::bins * Fit::bend_steps == HISTOGRAM_BINS && count_inside == COUNT_INSIDE &&
              count_at_limit == COUNT_AT_LIMIT && count_pending == COUNT_PENDING);

static_assert(KallesColouring::max_waves == MAX_WAVES);
static_assert(offsetof(kernel::ShadeParameters, padding) + sizeof(uint32_t) ==
              sizeof(kernel::ShadeParameters));

/// Makes the seed odd, since the kernel takes 0 to mean that there is no test pattern.
uint32_t pattern_seed(uint32_t seed) { return 2 * seed + 1; }

/// Deep pictures often have no rare high counts, and would use only the palette's darkest part.
/// This stretches them until their highest fifth lies about half way round.
float stretch_for(const Fit& fit) {
  constexpr float from = 0.8F;
  constexpr float to = 0.99F;
  if (fit.share_below.back() < to) return 1;
  float level = 0;
  for (int bin = 0; bin < Fit::bins; ++bin) {
    const float share =
        std::clamp(fit.share_below[bin + 1], from, to) - std::clamp(fit.share_below[bin], from, to);
    level += share / (to - from) * (Fit::first_level + (bin + 0.5F) / Fit::bins_per_level);
  }
  return std::max(2.4F / std::max(level, 1.F), 1.F);
}

/// Sampling a palette takes a large share of a GPU's frame time, so the last result is cached.
const kernel::ShadeTables& tables_for(const Palette& palette) {
  thread_local kernel::ShadeTables tables{};
  thread_local std::optional<Palette> sampled;
  if (sampled == palette) return tables;
  const auto bits = [](double value) {
    return static_cast<uint32_t>(std::lround(value * PALETTE_WHITE / 255));
  };
  const auto entry = [&](int index) -> uint64_t {
    const auto [r, g, b] = palette.unrounded_at(static_cast<double>(index) / PALETTE_SIZE);
    return bits(r) | bits(g) << 10U | bits(b) << 20U;
  };
  uint64_t next = entry(0);
  for (int i = 0; i < PALETTE_SIZE; ++i) {
    const uint64_t own = next;
    next = entry(i + 1);
    tables.palette[i] = own | next << 32U;
  }
  sampled = palette;
  return tables;
}

/// The phase of a wave that repeats every `period` entries of Kalles Fraktaler's palette.
kernel::Cycle kalles_cycle(const Colouring& colouring, const Fit& fit, int64_t low, double period) {
  const KallesColouring& kalles = colouring.kalles;
  double rate = colouring.density / (kalles.divisor * period);
  double origin = 0;
  if (kalles.method == 4) {
    rate *= PALETTE_SIZE / std::max(fit.most - fit.least, 1.0);
    origin = fit.least + kalles.count_shift;
  }
  const double offset = static_cast<double>(colouring.offset) * PALETTE_SIZE / period;
  const auto wrapped = [](double turns) { return static_cast<float>(turns - std::floor(turns)); };
  return {static_cast<float>(rate), wrapped(offset),
          wrapped(offset + rate * (static_cast<double>(low) - origin))};
}

void add_kalles_waves(const Colouring& colouring, const Fit& fit, Shading& shading) {
  const std::vector<KallesWave>& waves = colouring.kalles.waves;
  kernel::KallesParameters& k = shading.parameters.kalles;
  if (!waves.empty()) k.wave_share = colouring.kalles.blend_waves ? 0.5F : 1;
  for (const auto& [period, channel] : waves) {
    const float share =
        1 / static_cast<float>(std::ranges::count(waves, channel, &KallesWave::channel));
    const auto part = [&, own = channel](int of) { return of == own ? share : 0; };
    if (period > 0) {
      shading.tables.waves[k.waves++] = {
          kalles_cycle(colouring, fit, shading.parameters.low, 2.0 * period),
          {part(0), part(1), part(2)}};
      continue;
    }
    const float level = std::min(static_cast<float>(-period) / 100, 1.F);
    k.wave_base = {k.wave_base.r + level * part(0), k.wave_base.g + level * part(1),
                   k.wave_base.b + level * part(2)};
  }
}

void use_kalles(const Colouring& colouring, const Fit& fit, Size picture, Shading& shading) {
  const KallesColouring& kalles = colouring.kalles;
  kernel::ShadeParameters& p = shading.parameters;
  const float angle = kalles.slope_angle * std::numbers::pi_v<float> / 180;
  p.kalles = {.method = kalles.method,
              .differences = kalles.differences,
              .flat = kalles.flat ? 1 : 0,
              .count_shift = static_cast<float>(kalles.count_shift),
              .low_count = static_cast<float>(p.low),
              .divisor = static_cast<float>(kalles.divisor),
              .cycle = kalles_cycle(colouring, fit, p.low, PALETTE_SIZE),
              .slope_x = kalles.slope_power * std::cos(angle),
              .slope_y = kalles.slope_power * std::sin(angle),
              .slope_ratio = std::clamp(kalles.slope_ratio / 100, 0.F, 1.F),
              .slope_scale = static_cast<float>(picture.width) / 640,
              .log_degree = std::log2(static_cast<float>(kalles.degree))};
  p.steps |= STEP_KALLES | (p.kalles.slope_ratio > 0 ? STEP_KALLES_SHADING : 0);
  if (kalles.goes_by_slope()) {
    p.steps |= colouring.has_analytic_slope() ? STEP_ANALYTIC_SLOPE : STEP_NEIGHBOUR_SLOPE;
  }
  p.blend = kalles.smooth ? 1 : 0;
  // That program gives a pixel inside the set the limit as its count.
  p.inside_rise = static_cast<float>(std::clamp<int64_t>(p.limit - p.low, 8, 1'000'000'000));
  add_kalles_waves(colouring, fit, shading);
}

void use_fractint(const Colouring& colouring, Shading& shading) {
  kernel::ShadeParameters& p = shading.parameters;
  p.fractint = fractint_parameters(colouring.fractint, shading.tables.ranges);
  p.fractint.turns_per_colour = colouring.density / 256;
  p.steps |= STEP_FRACTINT | (shading.traces.numbering ? STEP_NUMBERS : 0) |
             (colouring.fractint.fill_colour > 0 ? STEP_OUTLINES : 0);
}

/// The histogram's table also takes the bend, since both go by a count's level.
void fill_histogram(const Fit& fit, Shading& shading) {
  if (shading.parameters.histogram_weight == 0 && fit.bend == Fit().bend) return;
  const float weight = std::exchange(shading.parameters.histogram_weight, 1.F);
  for (int i = 0; i <= HISTOGRAM_BINS + 1; ++i) {
    const int step = std::min(i, HISTOGRAM_BINS);
    const int bin = std::min(step / Fit::bend_steps, Fit::bins - 1);
    const float share =
        std::lerp(fit.share_below[bin], fit.share_below[bin + 1],
                  static_cast<float>(step - bin * Fit::bend_steps) / Fit::bend_steps);
    shading.tables.histogram[i] = weight * share + fit.bend[step];
  }
}

kernel::Colour levels_of(Rgb colour) {
  const auto level = [](uint8_t byte) { return static_cast<float>(byte) / 255; };
  return {level(colour.r), level(colour.g), level(colour.b)};
}

void add_relief(const Colouring& colouring, Size picture, kernel::ShadeParameters& p) {
  p.edges = std::clamp(colouring.edges, 0.F, 1.F);
  p.edge_scale =
      colouring.edge_width * static_cast<float>(picture.height) / Colouring::edge_reference_height;
  p.lighting = std::clamp(colouring.lighting, 0.F, 1.F);
  p.light_x = std::cos(colouring.light_angle * std::numbers::pi_v<float> / 180);
  p.light_y = std::sin(colouring.light_angle * std::numbers::pi_v<float> / 180);
  p.edge_colour = levels_of(colouring.edge_colour);
  p.traced.pixel_size = Colouring::edge_reference_height / static_cast<float>(picture.height);
  p.traced.edge_sharpness = 1 / (colouring.edge_width * colouring.edge_width);
  p.traced.gloss = colouring.gloss;
  if (colouring.has_analytic_relief()) {
    p.steps |= STEP_ANALYTIC_RELIEF;
  } else if (p.edges > 0 || p.lighting > 0) {
    p.steps |= STEP_NEIGHBOUR_RELIEF;
  }
}

void add_textures(const Colouring& colouring, kernel::ShadeParameters& p) {
  p.traced.pattern_middle = colouring.pattern == Pattern::stripes ? 0.5F : 0;
  p.traced.pattern_shift = colouring.pattern_shift;
  p.traced.pattern_contrast = colouring.pattern_contrast;
  p.traced.angle_shift = colouring.angle_shift;
  p.traced.tiles = colouring.tiles;
  p.traced.period_tint = colouring.period_tint;
  if (colouring.pattern != Pattern::none) p.steps |= STEP_PATTERN;
  if (colouring.angle_shift != 0) p.steps |= STEP_ANGLE;
  if (colouring.tiles > 0) p.steps |= STEP_TILES;
  if (colouring.period_tint > 0) p.steps |= STEP_PERIOD;
}

}  // namespace

Shading Shading::of(const Colouring& colouring, const Fit& fit, int64_t limit, Size picture) {
  Shading shading{.parameters = {.blend = 1, .inside_rise = 8},
                  .tables = tables_for(colouring.palette),
                  .traces = traces_for(colouring)};

  kernel::ShadeParameters& p = shading.parameters;
  const double low = std::clamp(fit.low, 0.0, static_cast<double>(max_iterations));
  p.low = static_cast<int64_t>(low);
  p.low_fraction = static_cast<float>(low - std::floor(low));
  p.inverse_spread = static_cast<float>(1 / fit.spread);
  p.limit = limit;
  p.offset = colouring.offset - std::floor(colouring.offset);
  p.first_level = Fit::first_level;
  p.bins_per_level = Fit::bins_per_level * Fit::bend_steps;
  // At density 1, the middle of a picture's counts falls about a fifth of the way round.
  switch (colouring.mapping) {
    case Mapping::smooth:
      p.smooth_weight = 0.12F * colouring.density;
      break;
    case Mapping::log:
      p.log_weight = 0.21F * stretch_for(fit) * colouring.density;
      break;
    case Mapping::histogram:
      // The logarithm keeps some colour in the rare high counts, which the histogram would flatten.
      p.histogram_weight = 0.5F * colouring.density;
      p.log_weight = 0.08F * colouring.density;
      break;
    case Mapping::kalles:
      use_kalles(colouring, fit, picture, shading);
      break;
    case Mapping::fractint:
      use_fractint(colouring, shading);
      break;
  }
  fill_histogram(fit, shading);
  p.interior = levels_of(colouring.interior);
  add_relief(colouring, picture, p);
  add_textures(colouring, p);
  return shading;
}

Shading Shading::magnified(double factor) const {
  Shading result = *this;
  result.parameters.edge_scale *= static_cast<float>(factor);
  result.parameters.traced.pixel_size /= static_cast<float>(factor);
  result.parameters.kalles.slope_scale *= static_cast<float>(factor);
  return result;
}

void Shading::require_channels(const Traces& of_frame) const {
  if (!of_frame.covers(traces))
    throw std::logic_error("the frame lacks a channel that its colours need");
}

kernel::Colour Shading::colour_at(const EscapeData& data, int x, int y) const {
  require_channels(data.traces);
#define AS_POINTER(type, name, pending) , data.name.data()
  return kernel::shade(&parameters, &tables FOR_EACH_CHANNEL(AS_POINTER), x, y, data.size.width,
                       data.size.height);
#undef AS_POINTER
}

kernel::Colour Shading::flat_colour(int64_t count, float fraction) const {
  EscapeData pixel;
  pixel.resize({1, 1}, traces);
  pixel.counts[0] = count;
  pixel.fractions[0] = fraction;
  std::ranges::fill(pixel.colour_numbers, NUMBER_OF_COUNT);
  return colour_at(pixel, 0, 0);
}

Shading Shading::test_pattern(uint32_t seed) {
  Shading shading;
  shading.parameters.pattern = pattern_seed(seed);
  return shading;
}

uint32_t pattern_pixel(int x, int y, uint32_t seed) {
  return kernel::pattern_colour(x, y, pattern_seed(seed));
}

}  // namespace mscope

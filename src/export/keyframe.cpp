#include "export/keyframe.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace mscope {

namespace {

// A level is the leading bits of the float 1 + |count - low| / spread: 2048 steps to each doubling,
// for 8 doublings below low and 24 above.
constexpr int dropped_bits = 12;
constexpr int zero_level = 8 << (23 - dropped_bits);
constexpr int32_t bits_of_one = std::bit_cast<int32_t>(1.0F);
constexpr float inside_value = std::numeric_limits<float>::infinity();

uint16_t level_of(float distance) {
  const int32_t bits = std::bit_cast<int32_t>(1 + std::abs(distance)) - bits_of_one;
  const int steps = (bits + (1 << (dropped_bits - 1))) >> dropped_bits;
  const int level = std::clamp(zero_level + (distance < 0 ? -steps : steps), 0, Texel::inside - 1);
  return distance == inside_value ? Texel::inside : static_cast<uint16_t>(level);
}

}  // namespace

double Keyframe::count_of(uint16_t level) const {
  const int steps = level - zero_level;
  const float distance = std::bit_cast<float>(bits_of_one + (std::abs(steps) << dropped_bits)) - 1;
  return fits[0].low + fits[0].spread * (steps < 0 ? -distance : distance);
}

KeyframeMaker::KeyframeMaker(StillRenderer& renderer, StillRequest request, int density)
    : renderer_(renderer),
      request_(std::move(request)),
      density_(static_cast<float>(density)),
      values_(request_.size.area()) {
  request_.want_pixels = false;
  request_.want_escape_data = true;
}

Keyframe KeyframeMaker::make(const View& view, const std::stop_token& stop) {
  const Size size = request_.size;
  request_.view = view;
  base_.reset();
  renderer_.render(request_, {.band = [this](const Band& band) { keep(band); }}, {}, stop);

  Keyframe keyframe{size, std::make_unique_for_overwrite<Texel[]>(size.area())};
  pool_.for_each(Keyframe::fit_steps, [&](size_t i, int) {
    keyframe.fits[i] = fit_of_middle(std::exp2(-static_cast<double>(i) / Keyframe::fit_steps));
  });
  const kernel::ShadeParameters relief = Shading::of(request_.colouring, {}).parameters;
  keyframe.has_relief = relief.relief != 0;
  std::vector<LevelRange> used(size.height);
  pool_.for_each(size.height,
                 [&](size_t y, int) { used[y] = fill_row(keyframe, static_cast<int>(y), relief); });
  keyframe.used = {std::ranges::min(used, {}, &LevelRange::begin).begin,
                   std::ranges::max(used, {}, &LevelRange::end).end};
  return keyframe;
}

void KeyframeMaker::keep(const Band& band) {
  if (!base_) {
    const auto escaped = std::ranges::find_if(band.counts, [](int64_t n) { return n >= 0; });
    if (escaped != band.counts.end()) base_ = *escaped;
  }
  const size_t width = request_.size.width;
  pool_.for_each(band.rows, [&, base = base_.value_or(0)](size_t row, int) {
    const int64_t* counts = &band.counts[row * width];
    const float* fractions = &band.fractions[row * width];
    float* values = &values_[(band.first_row + row) * width];
    for (size_t x = 0; x < width; ++x) {
      values[x] =
          counts[x] < 0 ? inside_value : static_cast<float>(counts[x] - base) + fractions[x];
    }
  });
}

Fit KeyframeMaker::fit_of_middle(double share) const {
  constexpr int side = 160;
  const auto place = [&](int i, int length) {
    return static_cast<size_t>(length * (0.5 + share * ((i + 0.5) / side - 0.5)));
  };
  const auto [width, height] = request_.size;
  EscapeData samples;
  for (int i = 0; i < side * side; ++i) {
    const float value = values_[place(i / side, height) * width + place(i % side, width)];
    if (value == inside_value) continue;
    const float whole = std::floor(value);
    samples.counts.push_back(std::max<int64_t>(base_.value_or(0) + std::llround(whole), 0));
    samples.fractions.push_back(value - whole);
  }
  return fit_to(samples);
}

LevelRange KeyframeMaker::fill_row(Keyframe& keyframe, int y,
                                   const kernel::ShadeParameters& relief) const {
  const int width = keyframe.size.width;
  const auto row_at = [&](int row) {
    return &values_[static_cast<size_t>(std::clamp(row, 0, request_.size.height - 1)) *
                    request_.size.width];
  };
  const float* row = row_at(y);
  Texel* texels = &keyframe.texels[static_cast<size_t>(y) * width];
  const auto inverse_spread = static_cast<float>(1 / keyframe.fits[0].spread);
  const auto low =
      static_cast<float>(keyframe.fits[0].low - static_cast<double>(base_.value_or(0)));
  LevelRange used{Texel::inside, 0};
  for (int x = 0; x < width; ++x) {
    const uint16_t level = level_of((row[x] - low) * inverse_spread);
    texels[x] = {level, 0, 255};
    used.begin = std::min(used.begin, level);
    used.end = std::max(used.end, static_cast<uint16_t>(level + 1));  // Inside wraps to 0.
  }
  if (!keyframe.has_relief) return used;

  const float* above = row_at(y - 1);
  const float* below = row_at(y + 1);
  for (int x = 0; x < width; ++x) {
    if (row[x] == inside_value) continue;
    const auto rise = [&](float other) {
      return other == inside_value ? kernel::rise_to(&relief, 0, 0, count_inside, 0)
                                   : (other - row[x]) * density_;
    };
    // Relief scales and lifts each channel alike, so a black and a white channel tell all of it.
    const uint32_t shaded =
        kernel::with_relief(&relief, 0xff00, 0, rise(row[std::max(x - 1, 0)]),
                            rise(row[std::min(x + 1, width - 1)]), rise(above[x]), rise(below[x]));
    texels[x].black = static_cast<uint8_t>(shaded);
    texels[x].white = static_cast<uint8_t>(shaded >> 8);
  }
  return used;
}

}  // namespace mscope

#include "export/frame_mixer.h"

#include <algorithm>

namespace mscope {

namespace {

/// From 0 at the inner keyframe's edge to 1 further in, so that the edge leaves no seam. The slope
/// narrows as that edge nears the frame's, and is gone when they meet.
float fade_at(int pixel, int pixels, double height) {
  const double edge = std::exp2(-height);
  const double within = edge - std::abs(2 * (pixel + 0.5) / pixels - 1);
  return static_cast<float>(std::clamp(within / std::max(0.25 * (1 - edge), 1e-12), 0.0, 1.0));
}

char to_byte(float value) { return static_cast<char>(std::lrint(value)); }

}  // namespace

FrameMixer::FrameMixer(Size size)
    : size_(size),
      outer_(size),
      inner_(size),
      fade_across_(size.width),
      frame_(size.area() * 3 / 2, '\0') {
  const std::vector<Light> row(size.width);
  scratch_.assign(pool_.size(), {{}, row, {row, row}});
}

std::string_view FrameMixer::mix(const Keyframe& outer, const Keyframe& inner, double height) {
  outer_.place(outer, std::exp2(1 - height));
  inner_.place(inner, std::exp2(-height));
  for (int x = 0; x < size_.width; ++x) fade_across_[x] = fade_at(x, size_.width, height);

  // Neighbouring rows read the same texels, so each thread takes several.
  constexpr size_t pairs_per_item = 4;
  const size_t pairs = size_.height / 2;
  pool_.for_each(divide_up(pairs, pairs_per_item), [&](size_t item, int thread) {
    Scratch& scratch = scratch_[thread];
    for (size_t pair = item * pairs_per_item; pair < std::min((item + 1) * pairs_per_item, pairs);
         ++pair) {
      for (int i = 0; i < 2; ++i)
        mix_row(static_cast<int>(2 * pair) + i, height, scratch, scratch.rows[i]);
      store_rows(pair, scratch.rows);
    }
  });
  return frame_;
}

// The inner keyframe fades in as the zoom nears it, so that its finer detail does not pop up.
void FrameMixer::mix_row(int y, double height, Scratch& scratch, std::vector<Light>& row) const {
  outer_.row(y, 0, size_.width, scratch.columns, row.data());
  const float strength = static_cast<float>(1 - height) * fade_at(y, size_.height, height);
  if (strength == 0) return;
  const auto margin =
      static_cast<int>(std::ranges::find_if(fade_across_, [](float fade) { return fade > 0; }) -
                       fade_across_.begin());
  inner_.row(y, margin, size_.width - margin, scratch.columns, scratch.inner.data());
  for (int x = margin; x < size_.width - margin; ++x) {
    const float weight = strength * fade_across_[x];
    Light sum;
    sum.add(row[x], 1 - weight);
    sum.add(scratch.inner[x], weight);
    row[x] = sum;
  }
}

void FrameMixer::store_rows(size_t pair, const std::array<std::vector<Light>, 2>& rows) {
  constexpr float red_share = 0.2126F;
  constexpr float blue_share = 0.0722F;
  const auto luma_of = [](const Light& colour) {
    const auto [red, green, blue, unused] = colour.lanes;
    return red_share * red + (1 - red_share - blue_share) * green + blue_share * blue;
  };
  const size_t width = size_.width;
  char* luma = &frame_[2 * pair * width];
  char* blue = &frame_[size_.area() + pair * width / 2];
  char* red = blue + size_.area() / 4;
  const std::array<const Light*, 2> sources{rows[0].data(), rows[1].data()};
  for (size_t block = 0; block < width / 2; ++block) {
    Light mean;
    for (size_t i = 0; i < 4; ++i) {
      const size_t x = 2 * block + i % 2;
      Light colour = sources[i / 2][x];
      for (float& lane : colour.lanes) lane = std::sqrt(lane);
      luma[i / 2 * width + x] = to_byte(16 + 219 * luma_of(colour));
      mean.add(colour, 0.25F);
    }
    blue[block] = to_byte(128 + 112 / (1 - blue_share) * (mean.lanes[2] - luma_of(mean)));
    red[block] = to_byte(128 + 112 / (1 - red_share) * (mean.lanes[0] - luma_of(mean)));
  }
}

}  // namespace mscope

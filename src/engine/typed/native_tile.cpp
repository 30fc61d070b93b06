#include "engine/typed/native_tile.h"

#include "engine/typed/interpreter.h"

namespace mscope::cpu {

std::vector<Sample> interpret_block(const Job& job, const Tile& block, const Frame& frame,
                                    const std::stop_token& stop) {
  const Rect& rect = block.rect;
  std::vector<Sample> samples;
  samples.reserve(
      Size{divide_up(rect.width, block.stride), divide_up(rect.height, block.stride)}.area());
  for (int y = 0; y < rect.height; y += block.stride) {
    for (int x = 0; x < rect.width; x += block.stride) samples.push_back({rect.x + x, rect.y + y});
  }
  interpret(job, samples, stop);
  store_samples(samples, block, frame);
  std::vector<Sample> lost;
  std::ranges::copy_if(samples, std::back_inserter(lost),
                       [](const Sample& sample) { return sample.counts == count_pending; });
  return lost;
}

void store_samples(std::span<const Sample> samples, const Tile& tile, const Frame& frame) {
  const auto level = static_cast<float>(std::countr_zero(static_cast<unsigned>(tile.stride)));
  for (Sample sample : samples) {
    sample.fractions += level;
    const int right = std::min(sample.x + tile.stride, tile.rect.x + tile.rect.width);
    const int bottom = std::min(sample.y + tile.stride, tile.rect.y + tile.rect.height);
    for (int y = sample.y; y < bottom; ++y) {
      for (int x = sample.x; x < right; ++x) {
        const size_t pixel = Size{frame.size.width, y}.area() + x;
        for_each_channel([&](auto* channel, auto value) { channel[pixel] = value; }, frame, sample);
      }
    }
  }
}

}  // namespace mscope::cpu

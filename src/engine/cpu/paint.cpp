// Plain loops over kernels/shade.h, which the compiler vectorises once for each instruction set.
#include "engine/cpu/paint.h"

#include "engine/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/paint.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

using namespace kernel;

template <bool with_histogram>
void flat_row(const ShadeParameters p, const ShadeTables* HWY_RESTRICT tables,
              const int64_t* HWY_RESTRICT counts, const float* HWY_RESTRICT fractions, int width,
              uint32_t* HWY_RESTRICT pixels) {
  for (int x = 0; x < width; ++x) {
    pixels[x] = with_alpha(mapped_colour(&p, tables, counts[x], fractions[x], with_histogram),
                           counts[x], fractions[x]);
  }
}

/// For pixels at level 0 that have all four neighbours.
void add_relief(const ShadeParameters p, const int64_t* HWY_RESTRICT counts,
                const float* HWY_RESTRICT fractions, int width, uint32_t* HWY_RESTRICT pixels) {
  for (int x = 1; x < width - 1; ++x) {
    const int64_t count = counts[x];
    const float stored = fractions[x];
    const uint32_t colour =
        with_relief(&p, pixels[x] & 0xffffff, count,
                    rise_to(&p, count, stored, counts[x - 1], fractions[x - 1]),
                    rise_to(&p, count, stored, counts[x + 1], fractions[x + 1]),
                    rise_to(&p, count, stored, counts[x - width], fractions[x - width]),
                    rise_to(&p, count, stored, counts[x + width], fractions[x + width]));
    pixels[x] = colour | (pixels[x] & 0xff000000);
  }
}

void shade_row(const Shading& shading, const Frame& frame, int y, uint32_t* pixels) {
  const auto [width, height] = frame.size;
  const int64_t* counts = frame.counts + static_cast<size_t>(y) * width;
  const float* fractions = frame.fractions + static_cast<size_t>(y) * width;
  const auto flat = shading.parameters.histogram_weight == 0 ? flat_row<false> : flat_row<true>;
  flat(shading.parameters, &shading.tables, counts, fractions, width, pixels);
  if (shading.parameters.relief == 0) return;

  const bool inner_row = y > 0 && y < height - 1;
  if (inner_row) add_relief(shading.parameters, counts, fractions, width, pixels);
  for (int x = 0; x < width; ++x) {
    if (inner_row && x > 0 && x < width - 1 && fractions[x] < 1) continue;
    pixels[x] = shade(&shading.parameters, &shading.tables, frame.counts, frame.fractions, x, y,
                      width, height);
  }
}

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope::cpu {

HWY_EXPORT(shade_row);

void shade_row(const Shading& shading, const Frame& frame, int y, uint32_t* pixels) {
  HWY_DYNAMIC_DISPATCH(shade_row)(shading, frame, y, pixels);
}

void add_light(const Shading& shading, const uint32_t* pixels, int count, bool first,
               uint64_t* sums) {
  for (int x = 0; x < count; ++x) {
    sums[x] = (first ? 0 : sums[x]) + kernel::to_light(&shading.tables, pixels[x]);
  }
}

void mean_colours(const Shading& shading, const uint64_t* sums, int count, uint32_t* pixels) {
  const kernel::ShadeParameters parameters = shading.parameters;
  for (int x = 0; x < count; ++x)
    pixels[x] = kernel::mean_colour(&parameters, &shading.tables, sums[x]);
}

}  // namespace mscope::cpu
#endif

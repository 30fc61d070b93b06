#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "fractal/job.h"

namespace mscope::cpu {

/// The nanoseconds that one thread takes for a pixel of each row of the picture. They come from the
/// work that is counted on a fixed sample of the pixels, so they are the same in every run.
///
/// Absent if the mean is above `most`, which bounds the time that this takes. Throws Cancelled.
std::optional<std::vector<double>> weigh_rows(const Job& job, Size size, double most,
                                              const std::stop_token& stop);

/// How many pixels weigh_rows() computes.
size_t weighed_pixels(Size size);

/// The speed of this processor's vectors, as a share of AVX-512's.
double vector_speed();

}  // namespace mscope::cpu

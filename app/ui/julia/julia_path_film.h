#pragma once

#include <complex>
#include <vector>

#include "io/places/film.h"

namespace mscope {

/// A film in which the constant of a Julia set follows a path at a steady speed. Its stops are the
/// path's corners, so that it never strays further than `tolerance` from the path, or further than
/// it must to keep within a hundred stops. The path needs two different points.
Film film_along(const std::vector<std::complex<double>>& path, double tolerance, double seconds,
                const Location& location);

}  // namespace mscope

#pragma once

#include <optional>

#include "fractal/escape_data.h"

namespace mscope {

enum class PictureContent { detail, sparse, computing, inside, out_of_iterations, empty };

/// What a picture holds, from a grid of its samples.
PictureContent classify(const EscapeData& survey);

/// The sample that is most likely to show more detail on zooming in, preferring samples close to
/// `near`. Both points are in the survey's coordinates. Absent when the picture is featureless.
std::optional<Point> most_detailed_sample(const EscapeData& survey, Point near);

}  // namespace mscope

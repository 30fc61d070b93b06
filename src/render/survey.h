#pragma once

#include "fractal/escape_data.h"
#include "fractal/job.h"

namespace mscope {

/// A survey is every so-many-th pixel of a picture, a few thousand in all. The palette's fit and
/// the automatic limit come from it. The step is a power of two.
int survey_step(Size size);

/// Makes a survey look as if it had been computed with `limit`, and at full detail.
void trim_survey(EscapeData& survey, int64_t limit);

constexpr int64_t least_automatic_limit = 1024;

/// The automatic limit stops here, where a view that is all inside has cost a few seconds.
int64_t most_automatic_limit(const Job& job);

/// The lowest power of two, up to `limit`, past which hardly a sample escapes. A result above
/// `limit` asks for a survey with that limit.
int64_t automatic_limit(const EscapeData& survey, int64_t limit, int64_t most);

/// Where anti-aliasing takes sample `index` of side x side, from the pixel's middle. The first is
/// the middle itself, and no two share a row or a column.
Point sample_offset(int index, int side);

}  // namespace mscope

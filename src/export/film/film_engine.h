#pragma once

#include "export/film/video.h"

namespace mscope {

/// For a renderer with a Handover: settles whether the native engine or a GPU makes the film. Its
/// shard and its range play no part, so that the pieces of a film agree. Throws Cancelled.
void choose_engine(StillRenderer& renderer, VideoJob job, const Progress& progress,
                   const std::stop_token& stop);

}  // namespace mscope

#pragma once

#include "engine/cpu/frame.h"
#include "engine/engine.h"

namespace mscope::cpu {

/// Computes a small tile of a typed formula on this thread. Returns the samples that were lost.
std::vector<kernel::Sample> interpret_block(const Job& job, const Tile& block, const Frame& frame,
                                            const std::stop_token& stop);

/// Each sample fills its square of the tile.
void store_samples(std::span<const kernel::Sample> samples, const Tile& tile, const Frame& frame);

}  // namespace mscope::cpu

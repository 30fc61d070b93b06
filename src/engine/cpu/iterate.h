#pragma once

#include <stop_token>

#include "engine/cpu/frame.h"
#include "engine/engine.h"

namespace mscope::cpu {

/// The most samples that one call takes: few enough that their state stays in the core's cache.
constexpr int block_columns = 64;
constexpr int block_rows = 32;
constexpr int block_samples = block_columns * block_rows;

/// Computes a small tile with the widest vectors that the processor has. Throws Cancelled.
void iterate_block(const Job& job, const Tile& block, const Frame& frame,
                   const std::stop_token& stop);

/// Does nothing but fused multiply-adds, and returns how many.
double run_multiply_adds(bool doubles, int rounds);

/// Such as "AVX2".
const char* instruction_set();

}  // namespace mscope::cpu

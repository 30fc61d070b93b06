#pragma once

#include "engine/typed/interpreter.h"

namespace mscope {

/// Computes samples that a deep job has lost: in doubles if it was in floats, and then from
/// references among them, until none is lost. Throws Cancelled.
void repair(const Job& job, std::span<Sample> lost, const std::stop_token& stop);

/// The job with its reference at the middle one of the samples, which it moves to the front.
Job referred_to_middle(const Job& job, std::span<Sample> samples, const std::stop_token& stop);

}  // namespace mscope

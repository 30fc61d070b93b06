#pragma once

#include "fractal/notation/reading.h"

namespace mscope::typed {

/// Reads one step in ordinary notation, and finds where z starts and when a pixel ends. `start` may
/// be empty. Throws InputError, starting with `what`.
void read_one_line(std::string_view text, std::string_view start, std::string_view what,
                   Reading& reading);

/// The same for named formulas and operation words.
void read_phases(std::span<const Phase> phases, std::string_view start, Reading& reading);

/// The named formula that the recurrence is, if it is one. Those have engines that are tuned by
/// hand.
std::optional<Phase> recognised_phase(const Recurrence& written);

}  // namespace mscope::typed

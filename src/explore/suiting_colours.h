#pragma once

#include "colour/colouring.h"
#include "explore/dice.h"
#include "explore/surveyor.h"

namespace mscope {

/// A look, perhaps with another palette, that is tuned to a view with a limit. Absent when the view
/// is too bare, too crowded or too black, or when no colours bring it out.
std::optional<Colouring> suiting_colours(const View& view, Dice& dice, Surveyor& surveyor);

}  // namespace mscope

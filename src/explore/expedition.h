#pragma once

#include <array>
#include <optional>

#include "explore/dice.h"
#include "explore/surveyor.h"

namespace mscope {

enum class Motif {
  spiral,          ///< The eye of a spiral or a star, in a valley of the set or of a minibrot.
  minibrot,        ///< A small copy of the set, in its halo.
  embedded_julia,  ///< The small Julia set that lies on the way to a minibrot.
  folded_julia,    ///< One whose shape was doubled by passing beside it, once or more.
  julia,           ///< A Julia set itself, whole or in part.
};

/// Each is listed as often as it should turn up.
inline constexpr std::array motifs_by_share{
    Motif::spiral,         Motif::spiral,       Motif::spiral,         Motif::spiral,
    Motif::minibrot,       Motif::minibrot,     Motif::embedded_julia, Motif::embedded_julia,
    Motif::embedded_julia, Motif::folded_julia, Motif::folded_julia,   Motif::folded_julia,
    Motif::julia};

/// One try, by a random way down. The view has a limit that is enough for a survey.
std::optional<View> find_motif(Motif motif, Dice& dice, Surveyor& surveyor);

}  // namespace mscope

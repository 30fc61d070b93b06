#pragma once

// The value of Kalles Fraktaler's key HybridFormula:
//
//   formula = loop_start/stanza/stanza...
//   stanza  = repeats|line|line...
//   line    = term;term;mode         (0 adds, 1 subtracts, 2 multiplies, 3 divides)
//   term    = absx,absy,negx,negy,power,re,im
//
// A term is (re + i im) times a power of the folded z. A stanza's lines apply in turn, and then c
// is added. After the last stanza comes number loop_start.

#include "fractal/formula/formula.h"

namespace mscope {

/// Throws InputError, which starts with `what` and names what operations cannot express.
Formula parse_kalles_hybrid(std::string_view text, const std::string& what);

/// Throws InputError, which names what a hybrid cannot express.
std::string kalles_hybrid_text(const Formula& formula);

}  // namespace mscope

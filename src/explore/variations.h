#pragma once

#include "explore/dice.h"
#include "io/location.h"

namespace mscope {

enum class Trait { colours, light, formula };
enum class Boldness { a_little, a_lot };

struct Variation {
  Location location;
  std::string changes;  ///< A line for each, such as "Density 1.4".
};

/// A sentence, or nothing when the trait can be varied.
std::string why_cannot_vary(const Location& location, Trait trait);

/// Up to `count` locations that differ from this one and from each other, in that trait alone.
std::vector<Variation> vary(const Location& location, Trait trait, Boldness boldness, size_t count,
                            Dice& dice);

}  // namespace mscope

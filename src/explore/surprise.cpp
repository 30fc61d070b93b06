#include "explore/surprise.h"

#include "explore/expedition.h"
#include "explore/suiting_colours.h"

namespace mscope {

Location surprise(uint32_t seed, const std::stop_token& stop) {
  Dice dice(seed);
  Surveyor surveyor(stop);
  // A motif that is hard to find gets several tries, or the easy ones would crowd it out.
  for (;;) {
    const Motif motif = dice.one_of(motifs_by_share);
    for (int tries = 0; tries < 4; ++tries) {
      std::optional<View> view = find_motif(motif, dice, surveyor);
      if (!view) continue;
      if (const std::optional<Colouring> colouring = suiting_colours(*view, dice, surveyor)) {
        view->iterations.reset();
        return {*view, *colouring};
      }
    }
  }
}

}  // namespace mscope

#include "app/ui/find/surprise_finder.h"

#include <random>

#include "explore/surprise.h"

namespace mscope {

void SurpriseFinder::search() {
  // Six digits are few enough to copy by hand.
  const uint32_t seed = std::random_device()() % 1'000'000;
  navigation_.stop();
  job.start([this, seed](const Progress& progress,
                         const std::stop_token& stop) -> BackgroundJob::Finish {
    progress("searching", unknown_share);
    return [this, seed, stop, location = surprise(seed, stop)] {
      if (stop.stop_requested()) return;
      navigation_.open(location);
      notices_.tell(fmt::format("This is surprise {0}. To find it again: --surprise {0}", seed));
    };
  });
}

}  // namespace mscope

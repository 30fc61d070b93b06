#pragma once

#include "app/ui/explorer.h"
#include "app/ui/model/scribe.h"

namespace mscope {

/// Keeps the settings file within a moment of the window's state, so that a kill loses nothing.
class Memory {
 public:
  /// What the command line set is for this run only: `stored` stands in the file for each setting
  /// that still has its value from `initial`.
  Memory(Settings stored, Settings initial);

  void update(const Explorer& explorer);
  /// Writes the last state, for the destructor to wait for.
  void close(const Explorer& explorer);

 private:
  Settings gather(const Explorer& explorer) const;
  void write(Settings settings);

  Settings stored_;
  Settings initial_;
  std::optional<Settings> written_;
  Clock::time_point next_write_;
  Location last_drawn_;
  std::optional<Clock::time_point> waiting_since_;
  Scribe scribe_;
};

}  // namespace mscope

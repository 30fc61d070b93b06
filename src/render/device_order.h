#pragma once

#include <vector>

#include "device/choice.h"

namespace mscope {

/// Which of the ranked choices of device and route is in use.
class DeviceOrder {
 public:
  /// A choice that fails on this many views in a row is not tried again.
  static constexpr int max_failures = 2;

  explicit DeviceOrder(std::vector<Choice> choices = {})
      : choices_(std::move(choices)), failures_(choices_.size()) {}

  const Choice& current() const { return choices_.at(current_); }

  /// Moves to the next choice. Returns false, and stays, if there is none. A failure that
  /// concerns only this view is not held against the device.
  bool give_up(bool only_this_view) {
    if (!only_this_view) ++failures_[current_];
    return move_to_first_usable(current_ + 1, choices_.size());
  }

  /// Moves back to the best choice that is worth another try. Returns false if there is none.
  bool retry_better() { return move_to_first_usable(0, current_); }

  void note_success() { failures_[current_] = 0; }

 private:
  bool move_to_first_usable(size_t first, size_t end) {
    for (size_t index = first; index < end; ++index) {
      // The last choice is never ruled out, since nothing could take its place.
      if (failures_[index] >= max_failures && index + 1 < choices_.size()) continue;
      current_ = index;
      return true;
    }
    return false;
  }

  std::vector<Choice> choices_;
  std::vector<int> failures_;
  size_t current_ = 0;
};

}  // namespace mscope

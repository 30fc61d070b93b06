#pragma once

#include "app/ui/model/notices.h"
#include "app/ui/model/task.h"
#include "fractal/newton.h"

namespace mscope {

/// Looks for the minibrot nearest to a point of the picture, in the background.
class Finder {
 public:
  Finder(Notices& notices, std::function<void()> wake) : task(std::move(wake)), notices_(notices) {}

  /// `limit` is the iteration limit in use.
  void search(const View& view, Size size, Point point, int64_t limit);

  /// Where the minibrot lies in a picture; absent when there is none, or it is outside.
  std::optional<Point> marker(const View& view, Size size) const;

  Task task;
  bool armed = false;  ///< The next click searches.
  std::optional<Minibrot> found;

 private:
  Notices& notices_;
};

}  // namespace mscope

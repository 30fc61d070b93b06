#pragma once

#include <memory>

#include "base/geometry.h"

namespace mscope {

struct Explorer;
class Navigator;

/// All that is drawn over the picture, and what it must remember between frames.
class Panels {
 public:
  Panels();
  ~Panels();

  /// The whole window, less the panel when that would cover one of several panes.
  static Rect picture_area(const Explorer& explorer);

  void draw(Explorer& explorer, const Navigator& navigator, bool with_notices);

 private:
  struct Parts;
  void draw_side_panel(Explorer& explorer);
  void draw_dialog(Explorer& explorer);

  std::unique_ptr<Parts> parts_;
};

}  // namespace mscope

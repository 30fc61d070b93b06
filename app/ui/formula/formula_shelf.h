#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/thumbnails.h"
#include "app/ui/widgets/notices.h"

namespace mscope {

/// Thumbnails to choose a formula from: the library, and the named formulas with their power.
class FormulaShelf {
 public:
  FormulaShelf(Navigation& navigation, Notices& notices)
      : navigation_(navigation), notices_(notices) {}

  /// Fills the rest of the window.
  void draw(bool keep_place);

  /// Call once a frame. Thumbnails are rendered only while `has_time`.
  void update(bool has_time);
  void go_to(const Formula& formula);

 private:
  const Texture* thumbnail_of(const std::string& key, std::function<Location()> make_location);
  void draw_library();
  void draw_families();
  void draw_power();
  /// Goes to the first `kept` of the current phases, followed by `phase`. Throws InputError.
  void go_to_phases(size_t kept, const std::string& phase);

  Navigation& navigation_;
  Notices& notices_;
  Thumbnails thumbnails_;
  bool has_time_ = false;
  bool keep_place_ = false;
  bool shows_library_ = true;
  int power_ = 2;
};

}  // namespace mscope

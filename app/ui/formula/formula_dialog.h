#pragma once

#include "app/ui/navigation/view_fields.h"
#include "app/ui/picture/thumbnails.h"
#include "app/ui/widgets/notices.h"

namespace mscope {

/// The named formulas as thumbnails, their power, and an editor for the current formula's phases.
class FormulaDialog {
 public:
  FormulaDialog(Navigation& navigation, Notices& notices)
      : navigation_(navigation), notices_(notices) {}

  /// Returns false when the user has closed the dialog.
  bool draw();

  Thumbnails thumbnails;

 private:
  void draw_power();
  void draw_families();
  void draw_phases();
  /// Goes to the formula with `phases` in place of those from `first` to `end`. Throws InputError.
  void replace_phases(size_t first, size_t end, std::vector<std::string> phases);

  Navigation& navigation_;
  Notices& notices_;
  std::optional<Formula> shown_;
  std::vector<std::string> phases_;  ///< The texts of `shown_`.
  std::vector<TextEntry> entries_;
  int power_ = 2;
  bool keep_place_ = false;
};

}  // namespace mscope

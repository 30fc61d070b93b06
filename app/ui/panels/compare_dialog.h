#pragma once

#include "app/ui/panels/parts.h"

namespace mscope {

/// The verdict on the machine's devices, the figures behind it, and the ways to measure again.
class CompareDialog {
 public:
  /// Returns false when the user has closed it.
  bool draw(Explorer& explorer);

 private:
  enum class Scope { quick, current, standard };

  void draw_controls(Explorer& explorer);
  void draw_report(const BenchReport& report);
  void draw_exports(Explorer& explorer, const BenchReport& report);

  Scope scope_ = Scope::quick;
  bool every_step_ = false;
  bool baseline_ = false;
  bool rows_open_ = false;
  bool transfers_open_ = false;
  std::string changes_;  ///< Against an earlier report.
};

}  // namespace mscope

#pragma once

#include "app/ui/navigation/view_fields.h"

namespace mscope {

/// How far from 0 a slider must reach to hold the value with room to spare: a power of two.
double slider_reach(double largest_part);

/// A dragged number, with the digits that a control of that reach can tell apart.
std::string dragged_text(double number, double reach);

/// The controls for one parameter: a list for a function, and for a number its exact text, a slider
/// and, if it is complex, a pad.
class ParameterControl {
 public:
  /// Returns the new value, if the user has changed it.
  std::optional<std::string> draw(FormulaParameter parameter);

 private:
  void draw_number(FormulaParameter& parameter);
  void draw_slider(const std::string& name, std::string& part, float width);
  void draw_pad(const std::string& name, std::string& re, std::string& im, float side);

  TextEntry entry_;
  std::string shown_;
  double reach_ = 2;
  bool has_pad_ = false;
  bool is_dragged_ = false;
};

}  // namespace mscope

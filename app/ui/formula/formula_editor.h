#pragma once

#include "app/ui/formula/formula_draft.h"
#include "app/ui/formula/parameter_control.h"
#include "app/ui/window/background_job.h"

namespace mscope {

/// The fields and sliders of the current formula. Each change is parsed in the background, and the
/// view takes every draft that is right.
class FormulaEditor {
 public:
  explicit FormulaEditor(Navigation& navigation) : navigation_(navigation) {}

  /// Call once a frame, whether or not it is drawn, and before the panes are asked for the view.
  void update();
  void draw();

  /// Whether an edit is under way, all of which is to be one undo step.
  bool is_in_use() const { return was_active_ || is_reading(); }
  bool is_dragged() const { return was_dragged_; }
  /// Whether the view has yet to follow the draft.
  bool is_reading() const { return job_.running() || draft_ != read_; }

  bool keep_place = false;

 private:
  void follow_the_view();
  void read_any_change();
  void take(const FormulaDraft& draft, const DraftReading& reading);
  void draw_start();
  void draw_message();
  void draw_parameters();
  std::optional<size_t> fault_place(bool in_start) const;

  Navigation& navigation_;
  Formula formula_ = navigation_.view().formula;  ///< The last that the editor gave or was given.
  FormulaDraft draft_ = FormulaDraft::of(formula_);
  FormulaDraft read_ = draft_;  ///< The last one that went to be parsed.
  std::optional<DraftFault> fault_;
  std::map<std::string, ParameterControl> controls_;
  // What draw() has found in this frame, and what it found in the one before.
  bool active_ = false, dragged_ = false;
  bool was_active_ = false, was_dragged_ = false;
  BackgroundJob job_;
};

}  // namespace mscope

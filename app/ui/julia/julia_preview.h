#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/pane_grid.h"

namespace mscope {

/// A small pane with the Julia set of the point under the pointer, and the way into that set and
/// back out.
class JuliaPreview {
 public:
  JuliaPreview(Navigation& navigation, const PaneGrid& panes, RendererPool& renderers)
      : navigation_(navigation), panes_(panes), renderers_(renderers) {}

  /// Shows or hides the preview. In a Julia set, returns to the place that it was opened from.
  void toggle();
  /// Goes into the previewed set. Returns false when there is no preview.
  bool open();
  /// Goes to a view of a whole Julia set, as part of the next undo step, and remembers the way
  /// back.
  void enter(const View& julia);
  /// Returns whether the preview was shown.
  bool close();

  /// `pointer` is in the pane's pixels, and absent when it is not over the picture.
  void update(std::optional<Point> pointer);

  /// Null while the preview is hidden.
  const Pane* pane() const { return pane_.get(); }

 private:
  Navigation& navigation_;
  const PaneGrid& panes_;
  RendererPool& renderers_;
  std::unique_ptr<Pane> pane_;
  std::optional<View> opened_from_;
};

}  // namespace mscope

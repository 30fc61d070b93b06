#pragma once

#include "app/ui/navigation/navigation.h"
#include "app/ui/picture/thumbnails.h"

namespace mscope {

/// The built-in looks, as thumbnails of the current view.
class LooksDialog {
 public:
  explicit LooksDialog(Navigation& navigation) : navigation_(navigation) {}

  /// Returns false when the user has closed the dialog.
  bool draw();
  /// Call while the dialog is closed.
  void stop();

 private:
  void start_thumbnails();

  Navigation& navigation_;
  std::optional<View> pictured_;
  std::vector<std::unique_ptr<Texture>> thumbnails_;
  std::string problem_;
  BackgroundJob job_;
};

}  // namespace mscope

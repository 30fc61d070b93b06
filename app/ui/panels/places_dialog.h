#pragma once

#include "app/ui/panels/parts.h"

namespace mscope {

/// The bookmarks and the gallery, as thumbnails.
class PlacesDialog {
 public:
  /// Returns false when the user has closed it, or gone somewhere.
  bool draw(Explorer& explorer);

 private:
  const Location* draw_bookmarks(Explorer& explorer);

  std::optional<size_t> renaming_;
  std::string new_name_;
};

}  // namespace mscope

#pragma once

#include "app/ui/colour/palette_shelf.h"
#include "app/ui/files/file_chooser.h"
#include "app/ui/navigation/view_fields.h"

namespace mscope {

class GradientEditor {
 public:
  GradientEditor(Navigation& navigation, PaletteShelf& shelf, FileChooser& chooser,
                 Notices& notices)
      : navigation_(navigation), shelf_(shelf), chooser_(chooser), notices_(notices) {}

  /// Returns false when the user has closed it.
  bool draw();

 private:
  /// Returns whether the user asked to keep the palette.
  bool draw_file_buttons(const Palette& palette);
  void draw_bar(Palette& palette);
  void draw_stop(Palette& palette);

  Navigation& navigation_;
  PaletteShelf& shelf_;
  FileChooser& chooser_;
  Notices& notices_;
  TextEntry name_;
  size_t selected_ = 0;
  float grab_offset_ = 0;  ///< The dragged stop's position less the pointer's.
};

}  // namespace mscope

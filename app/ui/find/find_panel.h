#pragma once

#include "app/ui/find/julia_preview.h"
#include "app/ui/find/minibrot_finder.h"
#include "app/ui/find/places_dialog.h"
#include "app/ui/navigation/mouse_gestures.h"
#include "app/ui/picture/blank_picture_hint.h"
#include "app/ui/widgets/dialogs.h"
#include "app/ui/widgets/shortcuts.h"

namespace mscope {

/// The Find section and its keys, with the tools that they start.
class FindPanel {
 public:
  FindPanel(Navigation& navigation, PaneGrid& panes, RendererPool& renderers,
            const MouseGestures& gestures, Dialogs& dialogs, Notices& notices);

  ShortcutGroup shortcuts();
  /// Gives a click on the picture to the tool that waits for one. Returns whether there is one.
  bool take_click(Point point);
  /// Puts the tools away. Returns whether any was in use.
  bool cancel();

  /// Call once a frame, after the panes' update.
  void update();
  void draw();
  /// A few of the gallery's places, for the top of the panel.
  void draw_gallery_strip() { places_.draw_strip(); }
  /// Says when the picture is of a Julia set or is mirrored, and offers the way back.
  void draw_badges(float top);
  void toggle_places();
  bool drawing_thumbnails() const { return places_.thumbnails.job.running(); }
  void draw_markers() const;
  /// Says what the tool in use expects or, when there is none, why the picture is blank.
  void draw_cards(ui::CardColumn& cards, bool with_hints, bool explain_blank);

  const MinibrotFinder& minibrots() const { return minibrots_; }
  const Pane* julia_preview() const { return julia_.pane(); }
  PictureContent picture_content() const { return blank_hint_.content(); }

 private:
  Navigation& navigation_;
  const MouseGestures& gestures_;
  Dialogs& dialogs_;
  Notices& notices_;
  MinibrotFinder minibrots_;
  JuliaPreview julia_;
  BlankPictureHint blank_hint_;
  PlacesDialog places_;
  const Dialog places_dialog_{"places", [this] { return places_.draw(); }};
};

}  // namespace mscope

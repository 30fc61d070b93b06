#pragma once

#include "app/ui/find/minibrot_finder.h"
#include "app/ui/find/places_dialog.h"
#include "app/ui/find/surprise_finder.h"
#include "app/ui/julia/julia_preview.h"
#include "app/ui/navigation/mouse_gestures.h"
#include "app/ui/picture/blank_picture_hint.h"
#include "app/ui/widgets/dialogs.h"

namespace mscope {

/// The tools that find a place: the gallery, surprises, minibrots, the Julia preview and the way
/// back to detail.
class FindPanel {
 public:
  FindPanel(Navigation& navigation, PaneGrid& panes, RendererPool& renderers,
            const MouseGestures& gestures, Dialogs& dialogs, Notices& notices);

  /// Gives a click on the picture to the tool that waits for one. Returns whether there is one.
  bool take_click(Point point);
  /// Puts the tools away. Returns whether any was in use.
  bool cancel();

  /// Call once a frame, after the panes' update.
  void update();
  void toggle_gallery();
  void go_to_what_was_found();
  void back_to_detail() { blank_hint_.back_to_detail(); }
  bool drawing_thumbnails() const { return places_.thumbnails.job.running(); }
  void draw_markers() const;
  /// Says what the tool in use expects or, when there is none, why the picture is blank.
  void draw_cards(ui::CardColumn& cards, bool with_hints, bool explain_blank);

  PlacesDialog& places() { return places_; }
  SurpriseFinder& surprises() { return surprises_; }
  JuliaPreview& julia() { return julia_; }
  MinibrotFinder& minibrots() { return minibrots_; }
  const MinibrotFinder& minibrots() const { return minibrots_; }
  const Pane* julia_preview() const { return julia_.pane(); }
  PictureContent picture_content() const { return blank_hint_.content(); }

 private:
  Navigation& navigation_;
  const MouseGestures& gestures_;
  Dialogs& dialogs_;
  Notices& notices_;
  MinibrotFinder minibrots_;
  SurpriseFinder surprises_{navigation_, notices_};
  JuliaPreview julia_;
  BlankPictureHint blank_hint_;
  PlacesDialog places_;
  const Dialog places_dialog_{"places", [this] { return places_.draw(); }};
};

}  // namespace mscope

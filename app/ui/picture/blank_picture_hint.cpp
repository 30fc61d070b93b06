#include "app/ui/picture/blank_picture_hint.h"

#include <fmt/format.h>

#include "app/ui/picture/status_line.h"
#include "app/ui/widgets/number_text.h"
#include "app/ui/window/frame_pacer.h"

namespace mscope {

void BlankPictureHint::update() {
  const Pane& pane = panes_.first();
  if (const LivePicture& picture = pane.picture(); picture.texture) {
    const PictureContent seen = classify(*picture.survey);
    if (seen == PictureContent::detail) last_detail_ = picture.view;
    // A coarse picture can prove that there is detail, but not that there is none.
    const bool sure = pane.up_to_date() && (picture.complete || seen <= PictureContent::sparse);
    content_ = sure ? seen : PictureContent::computing;
  }
  if (navigation_.moving() || content_ != PictureContent::computing) {
    waiting_since_.reset();
  } else if (!waiting_since_) {
    waiting_since_ = Clock::now();
  }
}

void BlankPictureHint::draw(ui::CardColumn& cards) {
  if (navigation_.moving()) return;
  const Pane& pane = panes_.first();
  const LiveStatus& status = pane.status();
  const auto offer_way_back = [&] {
    if (ui::button("Back to detail (U)", "The last view that had something to see")) {
      notices_.attempt([&] { back_to_detail(); });
    }
  };
  if (status.phase == LivePhase::stopped && !(pane.picture().complete && pane.up_to_date())) {
    cards.add("stopped", "Stopped before the picture was finished.", theme::text, [&] {
      if (ui::button("Carry on (Space)")) panes_.resume();
    });
  } else if (content_ == PictureContent::inside) {
    cards.add("inside", "All of this is inside the set. The detail is on its edge.", theme::text,
              offer_way_back);
  } else if (content_ == PictureContent::empty) {
    cards.add("empty", "All of this is outside the set, with no detail near.", theme::text,
              offer_way_back);
  } else if (content_ == PictureContent::out_of_iterations) {
    const std::string words =
        fmt::format("Nothing here escapes within {} iterations.", count_text(status.limit));
    cards.add("limit", words, theme::text, [&] {
      if (ui::button("Try 8 times as many", "I doubles the limit")) {
        navigation_.scale_limit(8, status.limit);
        notices_.tell(limit_text(navigation_.view()));
      }
      ImGui::SameLine();
      offer_way_back();
    });
  } else if (waiting_since_ && status.phase < LivePhase::smoothing) {
    // Most pictures arrive within a second, and a card for those would only flicker.
    const Clock::time_point due = *waiting_since_ + std::chrono::seconds(1);
    if (Clock::now() < due) {
      redraw_at(due);
    } else {
      cards.add("computing", fmt::format("Still at work: {}. Esc stops it.", work_text(pane)),
                theme::text, offer_way_back);
    }
  }
}

}  // namespace mscope

#include "app/ui/picture/blank_picture_hint.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/ui/frame/status_bar.h"
#include "app/ui/widgets/number_text.h"
#include "app/ui/window/frame_pacer.h"
#include "render/depth_warning.h"

namespace mscope {

namespace {

/// Pixels that reach the limit may simply be inside the set. They are taken to lack iterations only
/// when many others escape just before the limit.
double starved_share(const EscapeData& survey, int64_t limit) {
  const auto share = [&](const auto& test) {
    return static_cast<double>(std::ranges::count_if(survey.counts, test)) /
           static_cast<double>(survey.counts.size());
  };
  const double black = share([](int64_t count) { return count == count_at_limit; });
  const double late = share([&](int64_t count) { return count > limit / 2; });
  return black >= 0.03 && late >= black / 10 ? black : 0;
}

}  // namespace

void BlankPictureHint::update() {
  const Pane& pane = panes_.first();
  if (const LivePicture& picture = pane.picture(); picture.texture) {
    const bool by_counts = !navigation_.colouring().shows_more_than_counts();
    const PictureContent seen = by_counts ? classify(*picture.survey) : PictureContent::detail;
    if (seen == PictureContent::detail) last_detail_ = picture.view;
    // A coarse picture can prove that there is detail, but not that there is none.
    const bool sure = pane.up_to_date() && (picture.complete || seen <= PictureContent::sparse);
    content_ = sure ? seen : PictureContent::computing;
    const std::optional<int64_t> limit = picture.view.iterations;
    starved_share_ = sure && by_counts && limit && limit != accepted_limit_
                         ? starved_share(*picture.survey, *limit)
                         : 0;
  }
  if (navigation_.moving() || content_ != PictureContent::computing) {
    waiting_since_.reset();
  } else if (!waiting_since_) {
    waiting_since_ = Clock::now();
  }
}

void BlankPictureHint::draw_limit_buttons() {
  if (navigation_.view().iterations) {
    if (ui::lit_button("Make it automatic", true, "The limit then follows the picture"))
      navigation_.set_limit({});
    ImGui::SameLine();
  }
  if (ui::button("Try 8 times as many", "I doubles the limit")) {
    navigation_.scale_limit(8, panes_.first().status().limit);
    notices_.tell(limit_text(navigation_.view()));
  }
  ImGui::SameLine();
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
  // An orbit of a typed formula may end by converging, or by failing any test.
  const bool is_typed = navigation_.view().formula.is_typed();
  if (const auto warning = depth_warning(pane.request().view, pane.request().size)) {
    cards.add("depth", as_sentence(*warning), theme::amber);
  } else if (status.phase == LivePhase::stopped &&
             !(pane.picture().complete && pane.up_to_date())) {
    cards.add("stopped", "Stopped before the picture was finished.", theme::text, [&] {
      if (ui::button("Carry on (Space)")) panes_.resume();
    });
  } else if (content_ == PictureContent::inside) {
    cards.add("inside",
              is_typed ? "No orbit here ever ends, so all of it is black."
                       : "All of this is inside the set. The detail is on its edge.",
              theme::text, offer_way_back);
  } else if (content_ == PictureContent::empty) {
    cards.add("empty",
              is_typed ? "Every orbit here ends alike, with no detail near."
                       : "All of this is outside the set, with no detail near.",
              theme::text, offer_way_back);
  } else if (content_ == PictureContent::out_of_iterations) {
    const std::string words = fmt::format("This is black because {} within {} iterations.",
                                          is_typed ? "no orbit here ends" : "nothing here escapes",
                                          count_text(status.limit));
    cards.add("limit", words, theme::text, [&] {
      draw_limit_buttons();
      offer_way_back();
    });
  } else if (starved_share_ > 0) {
    const std::string words = fmt::format(
        "{:.0f}% of this picture is black because {} iterations are too few to decide it.",
        100 * starved_share_, count_text(status.limit));
    cards.add("starved", words, theme::text, [&] {
      draw_limit_buttons();
      if (ui::button("Keep the limit")) accepted_limit_ = navigation_.view().iterations;
    });
  } else if (waiting_since_ && status.phase < LivePhase::smoothing) {
    // Most pictures arrive within a second, and a card for those would only flicker.
    const Clock::time_point due = *waiting_since_ + std::chrono::seconds(1);
    if (Clock::now() < due) {
      redraw_at(due);
    } else {
      cards.add(
          "computing",
          fmt::format("Still at work: {}. Esc stops it.", work_text(pane, status.time.frame_ms)),
          theme::text, offer_way_back);
    }
  }
}

}  // namespace mscope

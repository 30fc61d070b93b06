#include <imgui_internal.h>

#include <algorithm>

#include "app/ui/panels/parts.h"
#include "app/ui/redraw.h"

namespace mscope {

namespace {

/// Cards that stack upward from a point.
class Column {
 public:
  Column(ImVec2 foot, float width)
      : foot_(foot), width_(std::clamp(width - ui::em(2), ui::em(6), ui::em(32))) {}

  /// A sentence, and whatever `controls` adds to it.
  void card(std::string_view id, std::string_view words, ImU32 colour,
            const std::function<void()>& controls = {}) {
    ui::begin_overlay(fmt::format("card {}", id).c_str(), foot_, {0.5F, 1},
                      controls ? ImGuiWindowFlags_NoScrollbar : ImGuiWindowFlags_NoInputs);
    if (in_front) ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width_);
    ui::text(words, colour);
    ImGui::PopTextWrapPos();
    ui::mark(fmt::format("card {}", id));
    if (controls) controls();
    foot_.y -= ImGui::GetWindowHeight() + ui::em(0.4F);
    ImGui::End();
  }

  void progress(std::string_view id, std::string_view words, Task& task, const char* cancel_label) {
    card(id, words, ink::text,
         [&] { ui::progress(task, cancel_label, std::min(width_, ui::em(22))); });
  }

  bool in_front = false;  ///< Of dialogs too.

 private:
  ImVec2 foot_;
  float width_;
};

void draw_finder(Explorer& explorer, Column& column) {
  Finder& finder = explorer.finder;
  if (finder.armed) {
    column.card("armed", "Click where you want a minibrot.", ink::text);
  } else if (finder.task.running()) {
    column.progress("search", "Looking for a minibrot", finder.task, "Cancel search");
  } else if (finder.marker(explorer.view(), explorer.pane_size())) {
    const std::string words =
        fmt::format("A minibrot of period {}, at zoom {}.", count_text(finder.found->period),
                    zoom_text(view_of(*finder.found, explorer.view())));
    column.card("minibrot", words, ink::text, [&] {
      const auto fly = [](double share) {
        return [=](Explorer& e) { act::fly_to_minibrot(e, share); };
      };
      action_button(explorer, "Fly there", "Enter", fly(1), 0, true);
      ImGui::SameLine();
      action_button(explorer, "Half way", "Where the pattern around you doubles", fly(0.5));
      ImGui::SameLine();
      action_button(explorer, "Three quarters", "Where it doubles again", fly(0.75));
      ImGui::SameLine();
      if (ui::button("Forget it")) finder.found.reset();
    });
  }
}

void draw_hint(Explorer& explorer, Column& column) {
  const Pane& pane = explorer.stage.first();
  const auto offer_way_back = [&] {
    action_button(explorer, "Back to detail (U)", "The last view that had something to see",
                  act::back_to_detail);
  };
  if (explorer.autopilot) {
    column.card("autopilot", "Autopilot. Move or press A to take over.", ink::dim);
  } else if (explorer.julia_preview) {
    column.card("julia", "Click to open this Julia set. J closes the preview.", ink::dim);
  } else if (explorer.moving() || explorer.measurer.task.running()) {
    return;
  } else if (pane.status().phase == Phase::stopped &&
             !(pane.picture().complete && pane.up_to_date())) {
    column.card("stopped", "Stopped before the picture was finished.", ink::text, [&] {
      action_button(explorer, "Carry on (Space)", {}, [](Explorer& e) { e.stage.resume(); });
    });
  } else if (explorer.scenery == Scenery::inside) {
    column.card("inside", "All of this is inside the set. The detail is on its edge.", ink::text,
                offer_way_back);
  } else if (explorer.scenery == Scenery::empty) {
    column.card("empty", "All of this is outside the set, with no detail near.", ink::text,
                offer_way_back);
  } else if (explorer.scenery == Scenery::out_of_iterations) {
    const std::string words =
        fmt::format("Nothing here escapes within {} iterations.", count_text(pane.status().limit));
    column.card("limit", words, ink::text, [&] {
      action_button(explorer, "Try 8 times as many", "I doubles the limit",
                    [](Explorer& e) { act::scale_limit(e, 8); });
      ImGui::SameLine();
      offer_way_back();
    });
  } else if (explorer.blank_since && pane.status().phase < Phase::smoothing) {
    // Most pictures arrive before anyone could wonder.
    const Clock::time_point due = *explorer.blank_since + std::chrono::seconds(1);
    if (Clock::now() < due) {
      redraw_at(due);
    } else {
      column.card("computing", fmt::format("Still at work: {}. Esc stops it.", work_text(pane)),
                  ink::text, offer_way_back);
    }
  }
}

void draw_notices(Notices& notices, Column& column) {
  for (size_t i = notices.all().size(); i-- > 0;) {
    const Notice notice = notices.all()[i];
    if (notice.expires) redraw_at(*notice.expires);
    bool accepted = false;
    bool dismissed = false;
    const std::function<void()> buttons = [&] {
      if (notice.action) accepted = ui::lit_button(notice.button.c_str(), true);
      if (notice.action && notice.problem) ImGui::SameLine();
      if (notice.problem) dismissed = ui::button("Dismiss", "Esc");
    };
    column.card(fmt::format("notice {}", i), notice.text, notice.problem ? ink::amber : ink::text,
                notice.action || notice.problem ? buttons : nullptr);
    if (!accepted && !dismissed) continue;
    notices.dismiss(i);
    if (accepted) notices.attempt(notice.action);
    return;
  }
}

}  // namespace

void draw_messages(Explorer& explorer, ImVec2 foot, float width, bool with_hint) {
  Column column(foot, width);
  int number = 0;
  for (Exports::Job& job : explorer.exports.jobs) {
    column.progress(fmt::format("export {}", number++), job.output.filename().string(), job.task,
                    "Cancel export");
  }
  draw_finder(explorer, column);
  if (with_hint) draw_hint(explorer, column);
  column.in_front = true;
  draw_notices(explorer.notices, column);
}

}  // namespace mscope

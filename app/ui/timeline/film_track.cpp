#include "app/ui/timeline/film_track.h"

#include <algorithm>

#include "app/ui/timeline/film_draft.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

namespace {

// The rows, from the top.
float ruler_height() { return std::round(ui::em(1.5F)); }
float stop_height() { return std::round(ui::em(1.5F)); }
float hold_height() { return std::round(ui::em(0.9F)); }

/// A round number of seconds that is at least `least`.
double round_interval(double least) {
  for (const double seconds : {0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0}) {
    if (seconds >= least) return seconds;
  }
  return 60 * std::ceil(least / 60);
}

/// The keyboard has Edit stop and the Step commands in place of these.
void drag_area(const std::string& name, ImVec2 corner, ImVec2 size) {
  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton(name.c_str(), size);
  ui::mark_area(name);
}

}  // namespace

float FilmTrack::height() { return ruler_height() + stop_height() + hold_height(); }

float FilmTrack::x_of(double time) const {
  return left_ + static_cast<float>(time / span_) * width_;
}

double FilmTrack::time_under_pointer() const {
  return (ImGui::GetIO().MousePos.x - left_) / width_ * span_;
}

void FilmTrack::draw_ruler(float top, double seconds) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float bottom = top + ruler_height() - ui::em(0.15F);
  list.AddRectFilled({left_, top}, {x_of(seconds), bottom}, theme::field, ui::em(0.2F));
  const double interval = round_interval(span_ * ui::em(4) / width_);
  for (int i = 0; i * interval <= seconds + 1e-9; ++i) {
    const double time = i * interval;
    const float x = std::round(x_of(time));
    list.AddLine({x, top + ui::em(0.5F)}, {x, bottom}, theme::dim);
    list.AddText({x + ui::em(0.25F), top + ui::em(0.1F)}, theme::dim,
                 fmt::format("{:g} s", time).c_str());
  }
}

void FilmTrack::draw_stop(const Timeline& timeline, size_t index, bool is_chosen, float top,
                          Gesture& gesture) {
  const double arrival = arrival_at(timeline, index);
  const double departure =
      index < timeline.legs().size() ? timeline.legs()[index].start() : timeline.seconds();
  const auto follow_drag = [&](Gesture::Kind kind, double own_time) {
    in_use_ |= ImGui::IsItemActive();
    if (ImGui::IsItemActivated()) grabbed_at_ = time_under_pointer() - own_time;
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0))
      gesture = {kind, index, time_under_pointer() - grabbed_at_};
    return ImGui::IsItemHovered() || ImGui::IsItemActive();
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float below = top + stop_height();
  const float grip = ui::em(0.45F);
  drag_area(fmt::format("hold {}", index + 1), {x_of(departure) - grip, below},
            {2 * grip, hold_height()});
  ui::tip(fmt::format("It stands here for {:.3g} s. Drag to change that.", departure - arrival));
  const ImU32 hold_colour =
      follow_drag(Gesture::Kind::move_hold, departure) ? theme::text : theme::amber;
  const float middle = below + hold_height() / 2;
  list.AddLine({x_of(arrival), middle}, {x_of(departure), middle}, theme::amber, ui::em(0.25F));
  list.AddCircleFilled({x_of(departure), middle}, ui::em(0.3F), hold_colour);

  const std::string number = std::to_string(index + 1);
  const ImVec2 text = ImGui::CalcTextSize(number.c_str());
  const ImVec2 size{text.x + ui::em(0.8F), stop_height()};
  const ImVec2 corner{std::round(x_of(arrival) - size.x / 2), top};
  ImGui::SetCursorScreenPos(corner);
  if (ui::picture_button(number.c_str(), size))
    gesture = {Gesture::Kind::choose_stop, index, arrival};
  ui::mark("stop " + number);
  ui::tip(fmt::format("Zoom {}, at {:.4g} s. Click to go there{}.",
                      zoom_text(timeline.stop(index).view), arrival,
                      index == 0 ? "" : ", or drag to change its time"));
  const bool is_hot = follow_drag(Gesture::Kind::move_stop, arrival);
  const ImVec2 opposite{corner.x + size.x, corner.y + size.y};
  list.AddRectFilled(corner, opposite, is_chosen ? theme::primary : theme::surface, ui::em(0.25F));
  list.AddRect(corner, opposite, is_hot || is_chosen ? theme::text : theme::dim, ui::em(0.25F));
  list.AddText({corner.x + (size.x - text.x) / 2, top + (size.y - text.y) / 2},
               is_chosen ? theme::on_primary : theme::text, number.c_str());
}

FilmTrack::Gesture FilmTrack::draw(const Timeline& timeline, size_t chosen, double playhead) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  left_ = corner.x + ui::em(0.8F);
  width_ = std::max(ImGui::GetContentRegionAvail().x - ui::em(1.6F), 1.F);
  // There is room to drag the last stop further.
  if (!std::exchange(in_use_, false)) span_ = std::max(timeline.seconds() * 1.12, 1.0);

  Gesture gesture;
  draw_ruler(corner.y, timeline.seconds());
  drag_area("ruler", {left_, corner.y},
            {std::max(x_of(timeline.seconds()) - left_, 1.F), ruler_height()});
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(0))
    gesture = {Gesture::Kind::scrub, 0, std::clamp(time_under_pointer(), 0.0, timeline.seconds())};

  const float top = corner.y + ruler_height();
  for (const Leg& leg : timeline.legs()) {
    ui::draw_gradient(leg.end(1).location.colouring.palette,
                      {x_of(leg.start()), top + ui::em(0.45F)},
                      {x_of(leg.start() + leg.seconds()) - x_of(leg.start()), ui::em(0.6F)});
  }
  const float x = std::round(x_of(playhead));
  ImGui::GetWindowDrawList()->AddLine({x, corner.y}, {x, corner.y + height()}, theme::accent, 2);
  for (size_t i = 0; i <= timeline.legs().size(); ++i)
    draw_stop(timeline, i, i == chosen, top, gesture);
  return gesture;
}

}  // namespace mscope

#include "app/ui/explorer.h"

#include "app/ui/redraw.h"

namespace mscope {

Explorer::Explorer(GlContext& context, Renderers& renderers, GlApi api, const Settings& settings)
    : window(context.window()),
      preferences(settings.preferences),
      journey(settings.location),
      stage(renderers, notices, api),
      finder(notices, wake_window),
      measurer(context, stage),
      library(notices),
      exports(stage, notices),
      renderers_(renderers) {
  stage.selection = from_setting(settings.device);
  for (const DeviceSetting& pane : settings.panes) {
    if (stage.side_by_side.size() < max_panes) stage.side_by_side.push_back(from_setting(pane));
  }
}

Location Explorer::shown() const {
  Location location = journey.location();
  if (cycle) {
    const double offset = location.colouring.offset + *cycle;
    location.colouring.offset = static_cast<float>(offset - std::floor(offset));
  }
  return location;
}

void Explorer::set_cycling(bool on) {
  if (on == cycle.has_value()) return;
  journey.recolour(shown().colouring);
  cycle = on ? std::optional(0.0) : std::nullopt;
}

void Explorer::update(double seconds, std::optional<Point> pointer, bool dragging) {
  pointer_ = pointer;
  if (autopilot) autopilot->steer(journey.motion, view(), pane_size(), seconds);
  journey.advance(pane_size(), seconds);
  moving_ = dragging || autopilot || journey.motion.active();
  // Colours stand still under a picture that is being computed, which each change would interrupt.
  if (cycle && (moving_ || stage.first().picture().complete)) *cycle += cycle_speed * seconds;

  const Location location = shown();
  const auto target = autopilot ? autopilot->target(view(), pane_size()) : std::nullopt;
  const bool flying = journey.motion.flying();
  stage.update({.view = location.view,
                .colouring = location.colouring,
                .focus = flying ? middle_of(pane_size()) : target.value_or(focus()),
                .supersample = cycle ? 1 : preferences.supersample,
                .moving = moving_});
  read_survey();
  if (moving_ || scenery != Scenery::computing) {
    blank_since.reset();
  } else if (!blank_since) {
    blank_since = Clock::now();
  }

  notices.attempt([&] { update_julia_preview(); });
  notices.attempt([&] { measurer.update(); });
  notices.attempt([&] { finder.task.poll(); });
  notices.attempt([&] { library.task.poll(); });
  exports.update();
  notices.expire(Clock::now());
}

bool Explorer::done() const {
  const LiveRequest& request = stage.first().request();
  return stage.done() && !cycle && !journey.motion.active() && request.view == view() &&
         request.colouring == journey.colouring() && request.supersample == preferences.supersample;
}

void Explorer::shut_down() {
  for (Task* task : {&finder.task, &measurer.task, &library.task}) task->cancel();
  exports.cancel_all();
  julia_preview.reset();
  stage.shut_down();
}

void Explorer::read_survey() {
  const Pane& pane = stage.first();
  const LivePicture& picture = pane.picture();
  if (!picture.texture) return;
  const Scenery seen = classify(*picture.survey);
  if (seen == Scenery::detail) last_detail = picture.view;
  // Only a complete picture is evidence that there is nothing to see.
  const bool sure = pane.up_to_date() && (picture.complete || seen <= Scenery::sparse);
  scenery = sure ? seen : Scenery::computing;
  if (autopilot && (pane.has_new_picture() || !autopilot->target(view(), pane_size()))) {
    autopilot->look({*picture.survey, picture.survey_step, picture.view, picture.texture->size()});
  }
}

void Explorer::update_julia_preview() {
  if (!julia_wanted || view().julia) {
    julia_preview.reset();
    return;
  }
  LiveRequest request;
  if (julia_preview) {
    request = julia_preview->request();
  } else {
    julia_wanted = false;  // Stays so if the pane cannot be made.
    julia_preview.emplace(renderers_).use({}, stage.machine().rank({"cpu"}));
    julia_wanted = true;
  }
  if (pointer_ || !request.view.julia) {
    const View at = moved(view(), offset_of(view(), pane_size(), focus()));
    request.view = {.re = Decimal(), .iterations = 1000, .julia = Julia{at.re, at.im}};
  }
  const Rect last = stage.panes().back()->rect;
  const int height = std::max(last.height * 3 / 10, 1);
  const int margin = last.height / 60;
  request.size = {height * 4 / 3, height};
  request.focus = middle_of(request.size);
  request.colouring = shown().colouring;
  request.colouring.locked_fit.reset();
  request.supersample = 2;
  julia_preview->rect = {last.x + last.width - request.size.width - margin, last.y + margin,
                         request.size.width, height};
  julia_preview->update(request);
}

}  // namespace mscope

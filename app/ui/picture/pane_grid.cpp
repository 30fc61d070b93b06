#include "app/ui/picture/pane_grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/ui/window/frame_pacer.h"

namespace mscope {

namespace {

std::string device_topic(size_t pane) { return fmt::format("device of pane {}", pane); }

/// The middle of a picture's counts, as they would be under `limit`.
EscapeData cropped(const EscapeData& data, int width, int64_t limit) {
  EscapeData part;
  part.size = {width, data.size.height};
  for (auto row = data.counts.begin(); row != data.counts.end(); row += data.size.width) {
    const auto start = row + (data.size.width - width) / 2;
    part.counts.insert(part.counts.end(), start, start + width);
  }
  std::ranges::replace_if(
      part.counts, [&](int64_t count) { return count > limit; }, count_at_limit);
  return part;
}

}  // namespace

void PaneGrid::assign_devices() {
  // Starting a driver takes a while, so the switch to it waits up to half a second for the native
  // engine's first picture.
  const bool awaiting_first =
      panes_.empty() || (!first().picture().texture && Clock::now() < head_start_ends_);
  if (awaiting_first) redraw_at(head_start_ends_);
  const bool probed = !awaiting_first && devices_.finish_probe();
  devices_.update();

  const std::vector<DeviceSelection> wanted = devices_.selections();
  for (; panes_.size() > wanted.size(); panes_.pop_back())
    notices_.clear(device_topic(panes_.size() - 1));
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (i < panes_.size() && panes_[i]->selection() == wanted[i] && !probed) continue;
    Ranking ranking =
        devices_.machine().rank(devices_.probing() ? DeviceRequest{"cpu"} : wanted[i].request);
    notices_.clear(device_topic(i));
    if (!ranking.request_granted && !ranking.fallbacks.empty())
      notices_.warn_about(device_topic(i),
                          devices_.describe(ranking.fallbacks.front(), ranking.choices.front()));
    if (i < panes_.size()) {
      panes_[i]->use(wanted[i], std::move(ranking));
    } else {
      auto pane = std::make_unique<Pane>(renderers_);
      pane->use(wanted[i], std::move(ranking));
      panes_.push_back(std::move(pane));
    }
  }
}

void PaneGrid::arrange() {
  // Only a pane that cannot be made fails here, and then those that exist carry on.
  if (!notices_.attempt([&] { assign_devices(); })) {
    if (panes_.empty()) throw std::runtime_error("no renderer could be started");
    devices_.side_by_side.clear();
    panes_.resize(1);
    devices_.selection = first().selection();
  }
  const bool with_difference = show_difference && panes_.size() > 1;
  const std::vector<Rect> cells = grid(area_, std::ssize(panes_) + (with_difference ? 1 : 0), gap_);
  for (size_t i = 0; i < panes_.size(); ++i) panes_[i]->rect = cells[i];
  difference_rect_ = with_difference ? std::optional(cells.back()) : std::nullopt;
}

void PaneGrid::update(Goal request) {
  request.want_escape_data = difference_rect_.has_value();
  const Point focus = request.focus;
  for (size_t i = 0; i < panes_.size(); ++i) {
    Pane& pane = *panes_[i];
    const size_t known_fallbacks = pane.status().fallbacks.size();
    const bool had_failed = pane.status().phase == LivePhase::failed;
    request.size = pane.rect.size();
    request.focus = {focus.x + origin_of(pane.rect).x - pane.rect.x, focus.y};
    // A wider pane would fit the palette to its own picture, and look unlike the others.
    if (request.size != pane_size() && !request.colouring.locked_fit)
      request.colouring.locked_fit = first().status().fit;
    pane.update(request);
    const LiveStatus& status = pane.status();
    // The renderer forgets its fallbacks when it goes back to the first device.
    if (status.fallbacks.size() < known_fallbacks && pane.request_granted())
      notices_.let_expire(device_topic(i));
    if (status.fallbacks.size() > known_fallbacks)
      notices_.warn_about(device_topic(i),
                          devices_.describe(status.fallbacks.back(), status.choice));
    const bool has_failed = status.phase == LivePhase::failed;
    if (has_failed && !had_failed) notices_.warn_about("picture", status.problem);
    if (had_failed && !has_failed) notices_.clear("picture");
  }
  update_difference();
}

void PaneGrid::update_difference() {
  if (difference_with >= panes_.size()) difference_with = 1;
  const auto counts = [&](size_t index) -> std::shared_ptr<const EscapeData> {
    if (!difference_rect_) return nullptr;
    const Pane& pane = *panes_[index];
    const LivePhase phase = pane.status().phase;
    const bool ready =
        pane.up_to_date() && (phase == LivePhase::smoothing || phase == LivePhase::done);
    return ready ? pane.status().escape_data : nullptr;
  };
  const std::array latest{counts(0), counts(difference_with)};
  if (latest == compared_) return;
  compared_ = latest;
  difference_.reset();
  if (!latest[0] || !latest[1] || latest[0]->size.height != latest[1]->size.height ||
      latest[0]->size.width > latest[1]->size.width) {
    return;
  }
  // A wider pane shows more, so its automatic limit may be another.
  const int64_t limit = std::min(first().status().limit, panes_[difference_with]->status().limit);
  const int width = latest[0]->size.width;
  difference_ =
      compare_counts(cropped(*latest[0], width, limit), cropped(*latest[1], width, limit));
  difference_texture_ = std::make_unique<Texture>(difference_->size);
  difference_texture_->upload(0, difference_->size.height, difference_->pixels.data());
}

void PaneGrid::draw(PicturePainter& painter) const {
  for (const auto& pane : panes_) pane->draw(painter);
  if (difference_rect_ && difference_texture_) {
    const Placement placement = fill(difference_texture_->size(), difference_rect_->size());
    painter.draw(*difference_rect_, {*difference_texture_, placement}, nullptr,
                 difference_ ? 1 : 0.3F);
  }
}

bool PaneGrid::stop() {
  bool stopped = false;
  for (const auto& pane : panes_) stopped |= pane->stop();
  return stopped;
}

void PaneGrid::resume() {
  for (const auto& pane : panes_) pane->resume();
}

void PaneGrid::follow_timings() {
  for (const auto& pane : panes_) {
    Ranking ranking = devices_.machine().rank(pane->selection().request);
    const Choice& best = ranking.choices.front();
    const Choice& before = pane->first_choice();
    if (best.device.id == before.device.id && best.route == before.route) continue;
    notices_.tell(
        fmt::format("{} is now drawing, because {}.", title_of(best.device), best.reason));
    pane->use(pane->selection(), std::move(ranking));
  }
}

Point PaneGrid::within_pane(Point point) const {
  // Cells are in row order, so the last one in the point's column that starts above it contains it.
  Rect cell = first().rect;
  const auto consider = [&](Rect rect) {
    if (point.x >= rect.x && point.y >= rect.y && point.x < rect.x + rect.width) cell = rect;
  };
  for (const auto& pane : panes_) consider(pane->rect);
  if (difference_rect_) consider(*difference_rect_);
  const Point origin = origin_of(cell);
  return {point.x - origin.x, point.y - origin.y};
}

Point PaneGrid::origin_of(Rect cell) const {
  return {cell.x + (cell.width - first().rect.width) / 2.0, static_cast<double>(cell.y)};
}

bool PaneGrid::done() const {
  const auto chosen = [](const auto& pane) { return pane->selection(); };
  if (devices_.awaits_all() || !std::ranges::equal(panes_, devices_.selections(), {}, chosen))
    return false;
  if (panes_.size() > 1 && show_difference != difference_.has_value()) return false;
  return std::ranges::all_of(panes_, [&](const auto& pane) {
    return pane->done() && (!devices_.probing() || pane->selection().request.device == "cpu");
  });
}

}  // namespace mscope

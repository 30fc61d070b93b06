#include "app/ui/picture/thumbnail_set.h"

#include <algorithm>

#include "explore/surveyor.h"
#include "render/still_renderer.h"

namespace mscope {

namespace {

constexpr size_t max_kept_frames = 8;

}  // namespace

const Texture* ThumbnailSet::at(size_t index) const {
  return index < tiles_.size() ? tiles_[index].texture.get() : nullptr;
}

void ThumbnailSet::update(const std::vector<Location>& locations, const Pane& pane) {
  job_.poll();
  if (const std::pair fit(pane.request().view, pane.status().fit);
      pane.up_to_date() && pane.picture().complete && fit != fit_ && !job_.running()) {
    fit_ = fit;
    for (Tile& tile : tiles_) tile.is_done &= tile.location.view != fit.first;
  }
  if (!std::ranges::equal(tiles_, locations, {}, &Tile::location)) {
    std::vector<Tile> tiles;
    for (const Location& location : locations) {
      const auto same = std::ranges::find(tiles_, location, &Tile::location);
      Tile& tile = tiles.emplace_back(same != tiles_.end() ? *same : Tile{location});
      const size_t i = tiles.size() - 1;
      if (!tile.texture && i < tiles_.size() && tiles_[i].location.colouring == location.colouring)
        tile.texture = tiles_[i].texture;
    }
    tiles_ = std::move(tiles);
    problem_.clear();
    job_.cancel();
  }
  const auto next = std::ranges::find(tiles_, false, &Tile::is_done);
  if (next != tiles_.end() && !job_.running()) start(next->location);
}

void ThumbnailSet::start(const Location& location) {
  const Traces needed = traces_for(location.colouring);
  const auto kept = std::ranges::find_if(frames_, [&](const Frame& frame) {
    return frame.view == location.view && frame.data->traces.covers(needed);
  });
  std::vector<Location> waiting;
  Traces others;
  for (const Tile& tile : tiles_) {
    if (tile.is_done || tile.location.view != location.view) continue;
    waiting.push_back(tile.location);
    others = others.with(traces_for(tile.location.colouring));
  }
  // Fractint's numbers would take every other look off the tuned engine.
  others.numbering.reset();
  const Goal goal{.view = location.view,
                  .size = {2 * thumbnail_size.width, 2 * thumbnail_size.height},
                  .want_pixels = false,
                  .want_escape_data = true,
                  .extra_traces = needed.with(others)};
  std::optional<Fit> fit;
  if (fit_ && fit_->first == location.view) fit = fit_->second;
  job_.start(
      [this, goal, fit, location, waiting, known = kept != frames_.end() ? kept->data : nullptr](
          const Progress&, const std::stop_token& stop) -> BackgroundJob::Finish {
        std::vector<std::pair<Location, Image>> images;
        std::shared_ptr<const EscapeData> data = known;
        std::string problem;
        try {
          if (!data) {
            data = std::make_shared<EscapeData>(
                StillRenderer({{native_device()}}).escape_data(goal, stop));
          }
          for (const Location& each : waiting) {
            if (each != location && !data->traces.covers(traces_for(each.colouring))) continue;
            Colouring colouring = each.colouring;
            if (!colouring.locked_fit) colouring.locked_fit = fit;
            images.emplace_back(each, painted(*data, colouring));
          }
        } catch (const std::exception& failure) {
          throw_if_stopped(stop);
          problem = failure.what();
          images = {{location, {}}};
        }
        return [this, images, problem, frame = Frame{goal.view, data != known ? data : nullptr}] {
          if (!problem.empty()) problem_ = problem;
          if (frame.data) frames_.push_back(frame);
          if (frames_.size() > max_kept_frames) frames_.erase(frames_.begin());
          for (const auto& [drawn, image] : images) {
            for (Tile& tile : tiles_) {
              if (tile.location == drawn) tile = {drawn, to_texture(image), true};
            }
          }
        };
      });
}

}  // namespace mscope

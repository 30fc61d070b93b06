#pragma once

#include "app/ui/picture/pane.h"
#include "app/ui/picture/thumbnails.h"
#include "fractal/escape_data.h"

namespace mscope {

/// Thumbnails of locations that mostly share a view. It keeps that view's escape data, so that new
/// colours are only painted. Shaders are left out.
class ThumbnailSet {
 public:
  /// Call it in each frame in which they are shown. Those of the pane's view take its fit, so that
  /// they have the colours that the pane would, whatever its shape.
  void update(const std::vector<Location>& locations, const Pane& pane);
  void stop() { job_.cancel(); }

  /// Null until it is drawn. After a move, the last view's stays until then.
  const Texture* at(size_t index) const;
  /// Why the last one that failed did so.
  const std::string& problem() const { return problem_; }

 private:
  struct Tile {
    Location location;
    std::shared_ptr<Texture> texture;
    bool is_done = false;
  };
  struct Frame {
    View view;
    std::shared_ptr<const EscapeData> data;
  };

  void start(const Location& location);

  std::vector<Tile> tiles_;
  std::vector<Frame> frames_;
  std::optional<std::pair<View, Fit>> fit_;
  std::string problem_;
  BackgroundJob job_;
};

}  // namespace mscope
